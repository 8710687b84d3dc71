import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PDFDocument } from '@cantoo/pdf-lib'
import * as Word from 'docx'
import * as fc from 'fast-check'
import { strFromU8, unzipSync } from 'fflate'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { schemaFaults } from '../../../tests/support/office-schema.ts'
import { convert, NO_LIBREOFFICE } from '../../../tests/support/office.ts'
import { formatOf } from '../formats.ts'
import { NO_MATERIALS } from '../materials.ts'
import { readBytes } from '../read/read.ts'
import { writePptx } from '../write/slides/pptx.ts'
import { reviseBytes } from './revise.ts'
import type { Revision } from './revision.ts'

const revise = async (bytes: Uint8Array, name: string, revision: Revision) =>
  Buffer.from((await reviseBytes(Buffer.from(bytes), name, { isUsers: true, ...revision }, NO_MATERIALS)).bytes)
const read = async (bytes: Uint8Array, name: string) => (await readBytes(Buffer.from(bytes), name, formatOf(name))).text
const accepted = async (bytes: Uint8Array) => (await read(bytes, 'a.docx')).replaceAll(/^> .*\n+/gm, '').trim()
const part = (bytes: Uint8Array, path = 'word/document.xml') => strFromU8(unzipSync(bytes)[path]!)
const changedParts = (before: Uint8Array, after: Uint8Array) => {
  const [old, now] = [unzipSync(before), unzipSync(after)]
  return Object.keys({ ...old, ...now }).filter(
    (path) => !old[path] || !now[path] || Buffer.compare(old[path], now[path]),
  )
}
/** The paragraphs' text once Muster's changes are rejected. */
const rejected = (bytes: Uint8Array) =>
  part(bytes)
    .replaceAll(/<w:ins [^>]*"Muster"[^>]*[^/]>.*?<\/w:ins>/g, '')
    .split('</w:p>')
    .map((one) => one.replaceAll(/<[^>]*>/g, '') + (/<w:ins [^>]*\/>/.test(one) ? '' : '\n'))
    .join('')

const clause = (...children: Word.ParagraphChild[]) =>
  new Word.Paragraph({ numbering: { reference: 'n', level: 0 }, children })
const run = (text: string, more: object = {}) => new Word.TextRun({ text, font: 'Georgia', ...more })
const row = (...cells: string[]) =>
  new Word.TableRow({ children: cells.map((text) => new Word.TableCell({ children: [new Word.Paragraph(text)] })) })
const LEASE = await Word.Packer.toBuffer(
  new Word.Document({
    numbering: { config: [{ reference: 'n', levels: [{ level: 0, format: 'decimal', text: '%1.' }] }] },
    footnotes: { 1: { children: [new Word.Paragraph('Working days.')] } },
    sections: [
      {
        headers: { default: new Word.Header({ children: [new Word.Paragraph('Draft of May')] }) },
        children: [
          new Word.Paragraph({ text: 'Terms', heading: 'Heading1' }),
          clause(
            run('The Tenant’s rent is '),
            run('1,2', { bold: true }),
            run('00 euros', { bold: true }),
            run(' a month.'),
          ),
          clause(run('Repairs take 10 days'), new Word.FootnoteReferenceRun(1), run(' at most.')),
          clause(
            run('Pets are '),
            new Word.InsertedTextRun({ text: 'not ever allowed', id: 7, author: 'Bo', date: '2030-01-01T00:00:00Z' }),
          ),
          new Word.Table({ rows: [row('Item', 'Cost'), row('Keys', ''), row('Garage', '80')] }),
          new Word.Paragraph('Signed in Graz.'),
        ],
      },
    ],
  }),
)

const EDITS: [old: string, fresh: string, shown: string][] = [
  ["Tenant's rent is 1,200 euros", "Tenant's rent is 1,350 euros", 'The Tenant’s rent is **1,350 euros** a month.'],
  ['1. The Tenant’s rent is **1,200 euros**', '1. The rent is **900 euros**', '1. The rent is **900 euros** a month.'],
  ['10 days[^1] at most', '30 days[^1] at most', 'Repairs take 30 days[^1] at most.'],
  ['a month.', 'a month.\n**Deposit.** See file_a_b & <c>.', '2. **Deposit.** See file_a_b & <c>.\n\n3. Repairs'],
  ['Repairs take', '2. Heat is included.\nRepairs take', '2. Heat is included.\n\n3. Repairs take'],
  ['Repairs take 10 days at most.', '', 'a month.\n\n2. Pets'],
  ['Repairs take', '3.5 Repairs take', '2. 3.5 Repairs take'],
  ['ever', 'usually', 'Pets are not usually allowed'],
  ['in Graz.', 'in Graz.\n# Annex\nNothing yet.', 'Graz.\n\n# Annex\n\nNothing yet.'],
  ['| Keys | |', '| Keys | 15 |\n| Cellar | 20 |', '| Keys | 15 |\n| Cellar | 20 |\n| Garage | 80 |'],
  ['| Keys | |\n| Garage | 80 |', '| Garage | 85 |', '| - | - |\n| Garage | 85 |'],
  ['May', 'June', 'Draft of June'],
  ['Working', 'Calendar', '[^1]: Calendar days.'],
]

test.for(EDITS)('in Word, %j becomes %j, tracked or not', async ([old, fresh, shown]) => {
  for (const track of [true, false]) {
    const bytes = await revise(LEASE, 'a.docx', { edits: [{ old, new: fresh }], track })
    expect(await accepted(bytes)).toContain(shown)
    expect(schemaFaults(bytes)).toEqual(schemaFaults(LEASE))
    if (!track) expect(part(bytes)).not.toContain('Muster')
    else expect(rejected(bytes)).toBe(rejected(LEASE))
  }
})

test('only the words that differ are marked, with a comment on them, and all else keeps its bytes', async () => {
  const edit = { old: 'rent is 1,200 euros', new: 'rent is 1,350 euros', comment: 'As agreed.' }
  const bytes = await revise(LEASE, 'a.docx', { edits: [edit] })
  expect((await read(bytes, 'a.docx')).match(/^> .*Muster.*/gm)).toEqual([
    '> Tracked change by Muster: deleted "1,200"',
    '> Tracked change by Muster: inserted "1,350"',
    expect.stringMatching(/rent is 1,350 euros.*As agreed/),
  ])
  expect(part(bytes)).toMatch(/<w:ins [^>]*><w:r><w:rPr><w:rFonts w:ascii="Georgia"[^>]*><w:b\/>/)
  expect(changedParts(LEASE, bytes).sort()).toEqual([
    '[Content_Types].xml',
    'word/_rels/document.xml.rels',
    'word/comments.xml',
    'word/document.xml',
  ])
  const others = (file: Uint8Array) => part(file).split('</w:p>').toSpliced(1, 1)
  expect(others(bytes)).toEqual(others(LEASE))
})

test('every edit that cannot be made is named', async () => {
  const edits = [
    { old: 'Vienna', new: 'x' },
    { old: 'Graz', new: 'Linz' },
    { old: ' a', new: 'x' },
    { old: 'Garage 80', new: 'x' },
  ]
  await expect(revise(LEASE, 'a.docx', { edits })).rejects.toThrow(
    /Edit 1.*not in the file.*\nEdit 3.*4 times.*\nEdit 4.*cells/,
  )
  await expect(revise(LEASE, 'a.docx', { values: [{ at: 'A1', value: 1 }] })).rejects.toThrow('takes edits')
})

test('after any series of tracked edits, accepting gives the new text and rejecting the original', async () => {
  const words = fc.array(fc.constantFrom('in', 'Graz', 'Signed', 'new', '&', '日本', '\n'), { maxLength: 5 })
  const property = fc.asyncProperty(fc.array(words, { minLength: 1, maxLength: 3 }), async (series) => {
    let [bytes, old]: [Uint8Array, string] = [LEASE, 'Signed in Graz.']
    for (const middle of series) {
      const fresh = `Signed ${middle.join(' ')} Graz.`.replaceAll(/\s*\n\s*/g, '\n').replaceAll(/ +/g, ' ')
      bytes = await revise(bytes, 'a.docx', { edits: [{ old, new: fresh }] })
      old = fresh
    }
    expect(await accepted(bytes)).toContain(`|\n\n${old.replaceAll('\n', '\n\n')}\n\n[^1]`)
    expect(rejected(bytes)).toBe(rejected(LEASE))
  })
  await fc.assert(property, { seed: 17, numRuns: 40 })
})

const CHART = '```chart\n{"type":"bar","title":"Sales","labels":["a","b"],"series":[{"name":"n","values":[1,2]}]}\n```'
const DECK = (
  await writePptx(
    `# Plan 2030\n\n## Goals\n\n- Grow **fast** in 2030\n- Hire\n\nNotes: Say hello\n\n## Sales\n\n${CHART}\n\n## Costs\n\n| Item | Cost |\n|-|-|\n| Rent | 5 |`,
    'a.pptx',
    NO_MATERIALS,
  )
).bytes

test("a deck's text, notes and tables change, and its other slides keep their bytes", async () => {
  const edits = [
    { old: 'in 2030', new: 'in 2031', slide: 2 },
    { old: '- Hire', new: '- Hire\n- Train' },
    { old: 'hello', new: 'goodbye' },
    { old: '| Rent | 5 |', new: '| Rent | 6 |\n| Heat | 2 |' },
  ]
  const bytes = await revise(DECK, 'a.pptx', { edits })
  expect(await read(bytes, 'a.pptx')).toMatch(
    /Plan 2030.*- Grow \*\*fast\*\* in 2031\n- Hire\n- Train.*goodbye.*Rent \| 6 \|\n\| Heat \| 2/s,
  )
  expect(changedParts(DECK, bytes).sort()).toEqual([
    expect.stringContaining('notesSlide'),
    'ppt/slides/slide2.xml',
    'ppt/slides/slide4.xml',
  ])
  expect(schemaFaults(bytes)).toEqual([])
})

test('slides are copied, moved and removed', async () => {
  const bytes = await revise(DECK, 'a.pptx', {
    slides: [1, 3, 3, 2, 2],
    edits: [{ old: 'hello', new: 'more', slide: 5 }],
  })
  expect((await read(bytes, 'a.pptx')).match(/^# .*|Say \w+/gm)?.join()).toBe(
    '# Plan 2030,# Sales,# Sales,# Goals,Say hello,# Goals,Say more',
  )
  const paths = Object.keys(unzipSync(bytes))
  expect(paths.filter((path) => /charts\/chart\d+.xml$/.test(path))).toHaveLength(2)
  expect(paths).not.toContain('ppt/slides/slide4.xml')
  expect(schemaFaults(bytes)).toEqual([])
})

test.skipIf(NO_LIBREOFFICE)('LibreOffice opens the edited files, and sees the tracked changes', async () => {
  const folder = tempFolder()
  const files = [join(folder, 'a.docx'), join(folder, 'b.pptx')]
  const edits = [3, 5, 7, 9].map((index) => ({ old: EDITS[index]![0], new: EDITS[index]![1], comment: 'Agreed' }))
  writeFileSync(files[0]!, await revise(LEASE, 'a.docx', { edits }))
  writeFileSync(files[1]!, await revise(DECK, 'a.pptx', { slides: [3, 3, 2], edits: [{ old: 'Hire', new: 'Train' }] }))
  const [lease, deck] = await Promise.all(
    (await convert(folder, 'pdf', files)).map((file) => read(readFileSync(file), 'a.pdf')),
  )
  expect(lease).toMatch(/Deposit.*Repairs take.*ever.*usually.*Cellar/s)
  expect(deck).toMatch(/\[Page 3\].*Train/s)
})

async function form() {
  const pdf = await PDFDocument.create()
  const [page, fields] = [pdf.addPage(), pdf.getForm()]
  const at = (label: string, y: number, width = 200) => {
    page.drawText(label, { x: 50, y: y + 4, size: 10 })
    return { x: 150, y, width, height: 16 }
  }
  fields.createTextField('f1_01').addToPage(page, at('Full name', 700))
  fields.createTextField('City').addToPage(page, at('City', 670, 40))
  fields.createCheckBox('c1').addToPage(page, at('I agree', 640, 16))
  const plan = fields.createRadioGroup('Plan')
  plan.addOptionToPage('Monthly', page, at('Monthly', 610, 16))
  plan.addOptionToPage('Yearly', page, at('Yearly', 580, 16))
  const size = fields.createDropdown('Size')
  size.addOptions(['Small', 'Large'])
  size.addToPage(page, at('Size', 550))
  return Buffer.from(await pdf.save())
}

test("a form's fields are shown with their labels, and filled in after the original's bytes", async () => {
  const blank = await form()
  expect(await read(blank, 'a.pdf')).toContain('does not show: f1_01 ["Full name"]')
  const values = Object.entries({
    f1_01: 'Łucja Żak',
    City: 'Santa Cruz de la Sierra',
    c1: true,
    Plan: 'yearly',
    Size: 'Large',
  })
  const revision = { values: values.map(([at, value]) => ({ at, value })) }
  const { bytes, remarks } = await reviseBytes(blank, 'a.pdf', revision, NO_MATERIALS)
  expect(await read(bytes, 'a.pdf')).toMatch(
    /I agree +☑\nMonthly +☐\nYearly +☑.*: Łucja Żak\).*one of Small \/ Large\]: Large/s,
  )
  expect(remarks).toEqual([expect.stringContaining('too long for "City"')])
  expect(blank.equals(bytes.subarray(0, blank.length))).toBe(true)
  const flat = await PDFDocument.load(bytes)
  flat.getForm().flatten({ updateFieldAppearances: false })
  expect(await read(await flat.save({ updateFieldAppearances: false }), 'a.pdf')).toContain('Łucja Żak')
  const wrong = [
    { at: 'Name', value: 'x' },
    { at: 'Size', value: 'Huge' },
  ]
  await expect(revise(blank, 'a.pdf', { values: wrong })).rejects.toThrow(
    /no such field.*\n"Size": Give one of Small, Large/,
  )
})

test('a line break in a cell is edited as it is read', async () => {
  let bytes: Uint8Array = LEASE
  for (const [old, fresh, shown] of [
    ['80', '80 <br> a month', '| Garage | 80 <br> a month |'],
    ['80 <br> a month', '90 <br> a month', '| Garage | 90 <br> a month |'],
    ['| Garage | 90 <br> a month |', '| Garage | 95 <br> a year |', '| Garage | 95 <br> a year |'],
  ] as const) {
    bytes = await revise(bytes, 'a.docx', { edits: [{ old, new: fresh }] })
    expect(await accepted(bytes)).toContain(shown)
  }
})
