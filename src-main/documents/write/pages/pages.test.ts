import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PDFDocument } from '@cantoo/pdf-lib'
import * as fc from 'fast-check'
import { strFromU8, unzipSync, zipSync } from 'fflate'
import { extractText } from 'unpdf'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../../tests/support/core.ts'
import { deckOf } from '../../../../tests/support/deck.ts'
import { PAGE_FORMS, prose, reportOf } from '../../../../tests/support/handout.ts'
import { schemaFaults } from '../../../../tests/support/office-schema.ts'
import { convert, NO_LIBREOFFICE } from '../../../../tests/support/office.ts'
import { type Materials, NO_MATERIALS } from '../../materials.ts'
import { writeDocx } from '../docx.ts'
import { layoutFlow } from '../flow-layout.ts'
import { paperOf } from '../look.ts'
import { parseFlow } from '../markdown/flow.ts'
import { openPackage } from '../office/package.ts'
import { writePdf } from '../pdf.ts'
import { writePptx } from '../slides/pptx.ts'

const A4 = { ...NO_MATERIALS, style: { paper: 'a4' } } as const
const word = (markdown: string, more: Partial<Materials> = {}) => writeDocx(markdown, 'a.docx', { ...A4, ...more })
const pdf = (markdown: string) => writePdf(markdown, 'a.pdf', A4)
const pagesOf = async (bytes: Uint8Array) => (await extractText(new Uint8Array(bytes))).text
const pageWith = (pages: string[], words: string) => pages.findLastIndex((page) => page.includes(words)) + 1
const bodyOf = (bytes: Uint8Array) => openPackage(bytes).text('/word/document.xml')

function edited(bytes: Uint8Array, changes: Record<string, (xml: string) => string>) {
  const entries = unzipSync(bytes)
  for (const [path, change] of Object.entries(changes)) entries[path] = Buffer.from(change(strFromU8(entries[path]!)))
  return zipSync(entries)
}

function expectWholeReport(pages: string[]) {
  const text = pages.join('\n')
  for (const kept of [
    'Review: all of it',
    'from $5 to $10',
    'Mind the gap',
    '48.2m',
    '0.25',
    '$1,204,511',
    '$1,204,522',
    'Draft',
  ])
    expect(text).toContain(kept)
  expect(pages[0]).not.toContain('Draft')
  expect(pages.at(-1)).toContain(`${pages.length} / ${pages.length}`)
  const listed = /The wide[. ]+(\d+)/.exec(pages[1]!)?.[1]
  expect(Math.abs(Number(listed) - pageWith(pages, 'The wide'))).toBeLessThanOrEqual(1)
}

test('a PDF holds every form, turns the page for a wide table, and can be filled in', async () => {
  const { bytes, pages, remarks } = await pdf(reportOf(1))
  const texts = await pagesOf(bytes)
  expect([pages, remarks]).toEqual([texts.length, []])
  expectWholeReport(texts)
  expect(texts.join('')).toContain('Is it safe?')
  const file = await PDFDocument.load(bytes)
  const turned = file.getPages().flatMap((page, index) => (page.getWidth() > page.getHeight() ? index + 1 : []))
  expect(turned).toEqual([pageWith(texts, '$1,204,511')])
  const fields = file.getForm().getFields()
  expect(fields.map((field) => field.getName())).toEqual(
    expect.arrayContaining([
      'Why is that?',
      'This',
      'Full name',
      'Address',
      'Reach me by Phone',
      'Today 10',
      'How far?',
      'Signature',
      'Date',
    ]),
  )
})

test("a Word file follows the schemas, and its parts are Word's own", async () => {
  const { bytes } = await word(reportOf(1))
  expect(schemaFaults(bytes)).toEqual([])
  for (const part of [
    'TOC \\o',
    '<m:f>',
    '<w14:checkbox>',
    '<wpc:wpc>',
    '<c:chart',
    'w:orient="landscape"',
    '<w:numPr>',
  ])
    expect(bodyOf(bytes)).toContain(part)
})

test.skipIf(NO_LIBREOFFICE)('LibreOffice shows the same, on as many pages to within one', async () => {
  const { bytes, pages } = await word(reportOf(4))
  const folder = tempFolder()
  writeFileSync(join(folder, 'a.docx'), bytes)
  const [converted] = await convert(folder, 'pdf', [join(folder, 'a.docx')])
  const texts = await pagesOf(readFileSync(converted!))
  expect(Math.abs(texts.length - pages!)).toBeLessThanOrEqual(1)
  expectWholeReport(texts)
})

test('the schema check finds what is out of order, and passes a deck', async () => {
  const spoilt = edited((await word('- Hi')).bytes, {
    'word/document.xml': (xml) => xml.replace('<w:pPr>', '<w:pPr><w:jc w:val="left"/>').replace(/w:left="\d+/, '$&.5'),
  })
  expect(schemaFaults(spoilt)).toEqual([
    expect.stringContaining('w:left="360.5"'),
    expect.stringContaining('w:pPr may not'),
  ])
  expect(schemaFaults((await writePptx(deckOf(20), 'a.pptx', A4)).bytes)).toEqual([])
})

test('a question stays with its answer lines wherever the page ends', async () => {
  const questions = Array.from(
    { length: 16 },
    (_, index) => `${index + 1}. Question ${index}\n[lines: ${2 + (index % 5)}]`,
  )
  const { bytes } = await pdf(questions.join('\n'))
  const [texts, file] = [await pagesOf(bytes), await PDFDocument.load(bytes)]
  for (const field of file.getForm().getFields()) {
    const page = file.getPages().findIndex(({ ref }) => ref === field.acroField.getWidgets()[0]!.P())
    expect(texts[page]).toMatch(new RegExp(`${field.getName().split(':')[0]}\\b`))
  }
  expect(texts.length).toBeGreaterThan(2)
  expect(bodyOf((await word(questions[0]!)).bytes).match(/<w:keepNext\/>/g)).toHaveLength(2)
})

test('a table too wide for any page is cut into several, and no figure breaks', async () => {
  const figures = Array.from({ length: 30 }, (_, index) => `1 204 5${index + 10}.50`)
  const [text] = await pagesOf(
    (await pdf(`|Line|${figures.map((_, at) => at).join('|')}|\n${'|-'.repeat(31)}|\n|Sales|${figures.join('|')}|`))
      .bytes,
  )
  for (const figure of figures) expect(text).toContain(figure)
  expect(text!.match(/Sales/g)!.length).toBeGreaterThan(1)
})

test('a few lines are not left on a page of their own, but a page break holds', async () => {
  expect((await pdf(`---\nfontsize: 11\n---\n${prose(11)}One\n\nTwo`)).pages).toBe(2)
  for (const write of [pdf, word]) {
    expect((await write(`${prose(11)}One\n\nTwo`)).pages).toBe(1)
    expect((await write('\\newpage\nOne\n\\newpage\n\\newpage\n| Two |\n|-|\n\\newpage')).pages).toBe(2)
  }
})

test('a template gives its styles, page, header and colour, and none of its text', async () => {
  const original = await word(
    '---\nheader: Acme Ltd\naccent: 7a2e3b\npaper: legal\n---\n## Secret plan\n\n1. Old[^a]\n\n[^a]: Hidden',
  )
  // Word in another language gives its styles other ids.
  const template = edited(original.bytes, { 'word/styles.xml': (xml) => xml.replaceAll('"Heading1"', '"berschrift1"') })
  const { bytes } = await word(`## New\n\n1. One\n\n${PAGE_FORMS.table}`, { template })
  expect(schemaFaults(bytes)).toEqual([])
  const all = Object.values(unzipSync(bytes)).map((part) => strFromU8(part))
  expect(all.join('')).toContain('Acme Ltd')
  expect(all.join('')).not.toMatch(/Hidden|Old/)
  expect(bodyOf(bytes)).toMatch(/w:val="berschrift1".*<w:numId w:val="4"\/>.*w:fill="7A2E3B".*w:h="20160"/)
})

test("a letterhead gets page numbers, and its colour in the place of Word's stock blue", async () => {
  const file = openPackage((await word('---\naccent: 1e5c45\n---\nHi')).bytes)
  const footers = file.links('/word/document.xml', 'footer').map(({ target }) => target.slice(1))
  const template = edited(file.zip(), {
    'word/styles.xml': (xml) => xml.replace(/("Subtitle".*?w:color w:val=)"\w+"/s, '$1"4F81BD" w:themeColor="accent1"'),
    ...Object.fromEntries(footers.map((path) => [path, (xml: string) => xml.replaceAll('PAGE', 'DATE')])),
  })
  const { bytes } = await word('One\n\\newpage\nTwo', { template })
  expect(schemaFaults(bytes)).toEqual([])
  expect(openPackage(bytes).text('/word/styles.xml')).not.toContain('4F81BD')
  expect(
    openPackage(bytes)
      .text(`/${footers[0]}`)
      .match(/\bPAGE\b/g),
  ).toHaveLength(1)
})

test('a procedure runs straight down, with its ways out beside it', async () => {
  const flow = parseFlow('flowchart TD\nA --> B\nB -->|No| S[Ask]:::stop\nB -->|Yes| C\nC -->|No| S\nC --> D:::done')
  const { boxes, arrows } = await layoutFlow(flow, { width: 480, height: 600, font: 'Calibri', fontSize: 10 })
  const steps = boxes.filter(({ shape, tone }) => shape === 'box' && tone !== 'stop')
  expect(steps.map(({ x, tone }) => [x, tone])).toEqual([
    [2, undefined],
    [2, undefined],
    [2, undefined],
    [2, 'done'],
  ])
  expect(arrows.map(({ points }) => points.length)).toEqual([2, 2, 2, 2, 2])
})

test('a column has the width that its header gives', async () => {
  const body = bodyOf((await word('| A {width=75%} | B |\n|-|-|\n| a | b |')).bytes)
  const [first, second] = Array.from(body.matchAll(/gridCol w:w="(\d+)/g), ([, width]) => Number(width))
  expect(first! / second!).toBeCloseTo(3, 1)
  expect(body).not.toContain('width=')
})

test('an equation that is not LaTeX is refused by name, and none can run code', async () => {
  await expect(word(String.raw`$$\frac{1}{$$`)).rejects.toThrow(String.raw`The equation \frac{1}{ cannot be set`)
  const [text] = await pagesOf((await pdf(String.raw`$$\text{") \#panic() ("}$$`)).bytes)
  expect(text).toContain('#panic()')
})

test.for([
  ['en-US', 'America/Chicago', 'letter'],
  ['en-US', 'Europe/Berlin', 'a4'],
  ['pt-BR', 'America/Sao_Paulo', 'a4'],
  ['fr-CA', 'UTC', 'letter'],
  ['en-GB', 'Etc/UTC', 'a4'],
])('%s in %s has %s paper', ([locale, timeZone, paper]) => {
  expect(paperOf({ locale: locale!, timeZone: timeZone! })).toBe(paper)
})

test('any nesting of the forms gives sound files', async () => {
  const fences = ['columns', 'cards', 'column', 'keep', 'note', 'steps', 'landscape', ''].map((role) => `::: ${role}`)
  const piece = fc.constantFrom(
    ...Object.values(PAGE_FORMS).filter((form) => !form.includes('mermaid')),
    ...fences,
    ...fences,
    '\\newpage',
    '[toc]',
    '[lines: 2]',
    '-',
    '# A',
  )
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 8, size: 'max' }), async (pieces) => {
    const markdown = `---\nfontsize: 11\n---\n${pieces.join('\n\n')}`
    expect(schemaFaults((await word(markdown)).bytes)).toEqual([])
    expect((await pdf(markdown)).pages).toBeGreaterThan(0)
  })
  await fc.assert(property, { seed: 17, numRuns: 8 })
})

test('ways that skip to one step share a line beside the main path', async () => {
  const flow = parseFlow('flowchart TD\nA --> B --> C --> D --> E\nA -->|No| D\nB -->|No| D')
  const { boxes, arrows } = await layoutFlow(flow, { width: 480, height: 600, font: 'Calibri', fontSize: 10 })
  expect(new Set(boxes.filter(({ shape }) => shape === 'box').map(({ x }) => x)).size).toBe(1)
  expect(arrows.at(-1)!.points.slice(2)).toEqual(arrows.at(-2)!.points.slice(2))
})

test('a chart takes the height that it is given', async () => {
  const chart = (height: number) =>
    `\`\`\`chart\n{"type":"bar","height":${height},"labels":["a"],"series":[{"values":[1]}]}\n\`\`\`\n`
  const write = (height: number) => word(`---\nfontsize: 11\n---\n${chart(50)}${chart(height)}`)
  expect(await write(40)).toMatchObject({ pages: 1 })
  expect(await write(60)).toMatchObject({ pages: 2 })
})

test('a source directly under a table is no row of it', async () => {
  const body = bodyOf((await word('| A | B |\n|-|-|\n| a | b |\nSource: Accounts')).bytes)
  expect(body.split('</w:tbl>')[1]).toContain('Source: Accounts')
})

test('a target is a dashed line', async () => {
  const chart = { type: 'bar', labels: ['a', 'b'], series: [{ values: [1, 3] }], target: { values: [2, 2] } }
  const { bytes } = await word(`\`\`\`chart\n${JSON.stringify(chart)}\n\`\`\``)
  expect(schemaFaults(bytes)).toEqual([])
  expect(openPackage(bytes).text('/word/charts/chart1.xml')).toMatch(/<c:lineChart>.*Target.*prstDash/s)
})
