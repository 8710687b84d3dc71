import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { strFromU8, unzipSync } from 'fflate'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../../tests/support/core.ts'
import { deckOf, SLIDE_FORMS } from '../../../../tests/support/deck.ts'
import { convert, NO_LIBREOFFICE } from '../../../../tests/support/office.ts'
import { readDocument, renderPages } from '../../documents.ts'
import { type Materials, NO_MATERIALS } from '../../materials.ts'
import { all, child, type Element, parseXml, textIn } from '../../read/xml.ts'
import { createCanvas } from '../../render/canvas.ts'
import { openPackage } from '../office/package.ts'
import { writePptx } from './pptx.ts'

const EVERY_FORM = deckOf(1 + Object.keys(SLIDE_FORMS).length)

async function write(markdown: string, materials: Partial<Materials> = {}) {
  const written = await writePptx(markdown, 'deck.pptx', { ...NO_MATERIALS, ...materials })
  const file = openPackage(written.bytes)
  const linked = (from: string, type: string) => file.links(from, type).map(({ target }) => target)
  const slides = linked('/ppt/presentation.xml', 'slide').map((path) => {
    const tree = parseXml(file.text(path))
    const [layout, notes] = ['slideLayout', 'notesSlide'].map((type) =>
      parseXml(file.text(linked(path, type)[0] ?? '')),
    )
    const holders = all(tree, 'sp').flatMap((shape) =>
      all(shape, 'ph').map(({ attributes }) => [attributes.type ?? `body ${attributes.idx}`, textIn(shape)]),
    )
    return {
      tree,
      text: textIn(tree),
      layout: layout!.attributes.type,
      notes: textIn(notes),
      holders: Object.fromEntries(holders),
    }
  })
  return { ...written, file, slides }
}

test('each heading starts a slide, on a real layout with its placeholders', async () => {
  const { slides, pages } = await write(
    `---\ntitle: Review\nsubtitle: For the board\n---\n# Findings\n\n## One\n\n${SLIDE_FORMS.bullets}\n\n## Two\n\n${SLIDE_FORMS.columns}\n\n## Three\n\n${SLIDE_FORMS.table}`,
  )
  expect(pages).toBe(5)
  expect(slides.map(({ layout }) => layout)).toEqual(['title', 'secHead', 'obj', 'twoObj', 'titleOnly'])
  expect(slides[0]!.holders).toEqual({ ctrTitle: 'Review', subTitle: 'For the board' })
  expect(slides[2]!.holders).toMatchObject({
    title: 'One',
    'body 1': expect.stringContaining('Prices & costs <rise>'),
    sldNum: '3',
    ftr: 'Review',
  })
  expect(slides[2]!.notes).toBe('Pause here.')
  expect(slides[2]!.text).not.toContain('Pause')
  expect(slides[3]!.holders).toMatchObject({ 'body 1': 'Left side', 'body 2': 'Right side, with a link' })
  expect(all(slides[4]!.tree, 'tc').map((cell) => textIn(cell))).toContain('1,250.50')
})

test('a chart is native, keeps its decimals and its figures, and stands beside its takeaways', async () => {
  const { slides, file, bytes } = await write(`## Margin\n\n${SLIDE_FORMS.takeaways}`)
  expect(file.text('/ppt/charts/chart1.xml')).toContain('formatCode="#,##0.0&quot;%&quot;"')
  const figures = join(tempFolder(), 'figures.xlsx')
  writeFileSync(figures, unzipSync(bytes)['ppt/embeddings/figures1.xlsx']!)
  expect((await readDocument(figures)).text).toContain('North | 0.4')
  const [plot, panel] = [
    all(slides[0]!.tree, 'graphicFrame')[0],
    all(slides[0]!.tree, 'sp').find((shape) => textIn(shape).startsWith('The west')),
  ].map((shape) => boxOf(shape!)!)
  expect(panel!.left).toBeGreaterThan(plot!.right)
  expect(slides[0]!.text).toContain('1. Before tax.')
})

test('a roadmap has equal periods, and it and a waterfall read back as they are seen', async () => {
  const { slides, bytes, file } = await write(`## Plan

| Work | Jan | Feb | Mar | Apr |
|-|-|-|-|-|
| Build | == Design | == Pilot in two stores | == | |
| Sell | | == | == | ◆ The board decides on the launch |

## Bridge

\`\`\`chart
{"type":"waterfall","axis":"Step","labels":["Was","Rent","Is"],"series":[{"values":[9,-2,7],"color":"amber"}]}
\`\`\``)
  const periods = all(slides[0]!.tree, 'gridCol').slice(1)
  expect(new Set(periods.map(({ attributes }) => attributes.w)).size).toBe(1)
  expect(file.text('/ppt/charts/chart1.xml')).toMatch(/E08A2E.*Link 1.*<a:t>Step</s)
  const path = join(tempFolder(), 'deck.pptx')
  writeFileSync(path, bytes)
  const { text } = await readDocument(path)
  expect(text).toMatch(/Pilot in two stores.*across 2 columns.*Feb – Mar.*◆.*Rent \| −2/s)
  expect(text).not.toContain('Above zero')
})

test('a picture keeps its shape, and the look gives colours, font and logo', async () => {
  const png = createCanvas(400, 100).toBuffer('image/png')
  const { slides, file } = await write('## Site\n\n![The yard](yard.png)', {
    files: new Map([['yard.png', png]]),
    style: { accent: '#b3202c', font: 'Verdana' },
    logo: { name: 'logo.png', bytes: png },
  })
  const { left, right, top, bottom } = boxOf(all(slides[0]!.tree, 'pic')[0]!)!
  expect((right - left) / (bottom - top)).toBeCloseTo(4)
  expect(file.text('/ppt/theme/theme1.xml')).toMatch(/accent1><a:srgbClr val="B3202C".*typeface="Verdana"/)
  expect(file.text('/ppt/slideMasters/slideMaster1.xml')).toContain('name="Logo"')
})

test('what does not fit is named, and none of it is lost', async () => {
  const rows = Array.from({ length: 40 }, (_, index) => `| Depot ${index} | ${index} |`)
  const long = await write(
    `## Fine\n\n${SLIDE_FORMS.summary}\n\n## Depots\n\n| Name | Staff |\n|-|-|\n${rows.join('\n')}`,
  )
  expect(long).toMatchObject({ overflows: true, remarks: [expect.stringContaining('Slide 2 ("Depots") does not fit')] })
  for (const { text } of long.slides.slice(1)) expect(text).toContain('NameStaff')
  expect(long.slides.flatMap(({ text }) => text.match(/Depot \d/g) ?? [])).toHaveLength(40)

  await expect(write(`## Essay\n\n${'Words and more words. '.repeat(400)}`)).rejects.toThrow(
    'Slide 1 ("Essay") does not fit',
  )
  await expect(write(`## ${'A long title '.repeat(60)}\n\n- Point`)).rejects.toThrow('its title is too long')
  await expect(write('## Slide\n\n'.repeat(301))).rejects.toThrow('more than 300 slides')
  expect((await write('## Thin\n\n- One point')).remarks).toEqual([expect.stringContaining('half empty')])
})

test('text is fitted by its width, and not by its count of letters', async () => {
  const sizeOf = async (word: string) => {
    const { slides } = await write(`## Title\n\n${`${word} `.repeat(200)}`)
    return Number(all(slides[0]!.tree, 'rPr').find(({ attributes }) => attributes.sz)!.attributes.sz)
  }
  expect(await sizeOf('WMWMWM')).toBeLessThan(await sizeOf('ililil'))
})

test("a template gives its size, masters and layouts, and none of its slides' content", async () => {
  const { file } = await write(
    '# Secret cover\n\n## Secret\n\n- Secret point\n\n::: notes\nSecret note\n:::'.replace(
      '# Secret cover',
      '---\nfooter: Acme Ltd\n---\n# Secret cover',
    ),
    { style: { accent: '#006644' } },
  )
  const main = '/ppt/presentation.xml'
  file.put(main, { markup: file.text(main).replace('cx="12192000"', 'cx="12500000"') })
  const made = await write(EVERY_FORM, { template: file.zip(), style: { accent: '#ff0000' } })
  const master = '/ppt/slideMasters/slideMaster1.xml'
  expect(made.file.text(master)).toBe(file.text(master))
  expect(made.file.text(main)).toContain('cx="12500000"')
  expect(made.file.text('/ppt/charts/chart1.xml')).toContain('006644')
  expect(made.slides[1]!.holders.ftr).toBe('Acme Ltd')
  expect(
    Object.values(unzipSync(made.bytes))
      .map((part) => strFromU8(part))
      .join(''),
  ).not.toContain('Secret')
  await expect(write('# Deck', { template: Buffer.from('text') })).rejects.toThrow(
    'The template is not a PowerPoint file',
  )
})

function boxOf(shape: Element) {
  const frame = all(shape, 'xfrm')[0]
  const [{ x, y }, { cx, cy }] = [child(frame, 'off')?.attributes ?? {}, child(frame, 'ext')?.attributes ?? {}]
  return frame && { left: Number(x), top: Number(y), right: Number(x) + Number(cx), bottom: Number(y) + Number(cy) }
}

test('whatever a slide holds lies between its title and its footer, and no two texts overlap', async () => {
  const words = fc.lorem({ maxCount: 30 })
  const { diagram: _slow, ...forms } = SLIDE_FORMS
  const block = fc.oneof(
    fc.constantFrom(...Object.values(forms)),
    words,
    words.map((text) => `### ${text.slice(0, 30)}`),
    fc.array(words, { minLength: 1, maxLength: 12 }).map((items) => items.map((item) => `- ${item}`).join('\n')),
  )
  const property = fc.asyncProperty(fc.array(block, { minLength: 1, maxLength: 4 }), async (blocks) => {
    for (const { tree } of (await write(`## Title\n\n${blocks.join('\n\n')}`)).slides) {
      const shapes = [...all(tree, 'sp'), ...all(tree, 'graphicFrame')].filter(boxOf)
      for (const { left, top, right, bottom } of shapes.map((shape) => boxOf(shape)!))
        expect(left >= 609_000 && right <= 11_583_000 && top >= 1_422_000 && bottom <= 6_300_000 && bottom >= top).toBe(
          true,
        )
      // An arrow's point reaches into the notch of the next.
      const texts = shapes
        .filter((shape) => shape.name === 'graphicFrame' || (textIn(shape) && all(shape, 'gd').length === 0))
        .map((shape) => boxOf(shape)!)
      const overlapping = texts.filter((one, index) =>
        texts
          .slice(0, index)
          .some(
            (other) =>
              Math.min(one.right, other.right) - Math.max(one.left, other.left) > 10 &&
              Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 10,
          ),
      )
      expect(overlapping).toEqual([])
    }
  })
  await fc.assert(property, { seed: 17, numRuns: 30 })
})

/** The sequences of the schemas, for the elements whose children are put together by code. */
const ORDER: Record<string, string> = {
  presentation: 'sldMasterIdLst notesMasterIdLst sldIdLst sldSz notesSz defaultTextStyle',
  sldMaster: 'cSld clrMap sldLayoutIdLst txStyles',
  cSld: 'bg spTree',
  sp: 'nvSpPr spPr txBody',
  spPr: 'xfrm custGeom prstGeom noFill solidFill ln',
  ln: 'noFill solidFill prstDash round tailEnd',
  txBody: 'bodyPr lstStyle p',
  pPr: 'lnSpc spcBef spcAft buClr buFont buNone buAutoNum buChar defRPr',
  rPr: 'solidFill latin hlinkClick',
  tbl: 'tblPr tblGrid tr',
  tcPr: 'lnL lnR lnT lnB noFill solidFill',
  chartSpace: 'roundedCorners chart spPr txPr externalData',
  plotArea: 'layout barChart lineChart pieChart doughnutChart catAx valAx spPr',
  barChart: 'barDir grouping varyColors ser gapWidth overlap axId',
  ser: 'idx order tx spPr invertIfNegative marker dPt dLbls cat val smooth',
  dLbls:
    'dLbl numFmt spPr txPr dLblPos showLegendKey showVal showCatName showSerName showPercent showBubbleSize separator',
  valAx:
    'axId scaling delete axPos majorGridlines numFmt majorTickMark minorTickMark tickLblPos spPr txPr crossAx crosses crossBetween',
}

test("every part follows its schema's order, and every link and content type is there", async () => {
  const { bytes, file } = await write(EVERY_FORM)
  const paths = Object.keys(unzipSync(bytes)).map((path) => `/${path}`)
  const check = ({ name, children }: Element): void => {
    const [order, names] = [ORDER[name]?.split(' '), children.map((one) => one.name)]
    if (order) expect(names, name).toEqual(order.flatMap((allowed) => names.filter((one) => one === allowed)))
    children.forEach(check)
  }
  for (const path of paths.filter((path) => /^\/ppt\/.*\.xml$/.test(path))) {
    const [text, links] = [file.text(path), file.links(path)]
    check(parseXml(text))
    expect(text).not.toMatch(/NaN|Infinity|undefined|="-?\d+\.\d+"(?<!version="1.0")/)
    expect(file.text('/[Content_Types].xml')).toContain(`PartName="${path}" ContentType="application/`)
    for (const [, id] of text.matchAll(/r:(?:id|embed)="(\w+)"/g)) expect(links.map((link) => link.id)).toContain(id)
    for (const { target, external } of links) expect(external || paths.includes(target)).toBe(true)
    const ids = all(parseXml(text), 'cNvPr').map(({ attributes }) => attributes.id)
    expect(new Set(ids).size).toBe(ids.length)
  }
})

test.skipIf(NO_LIBREOFFICE)(
  'LibreOffice opens a deck, and counts the slides that Muster counts',
  { timeout: 60_000 },
  async () => {
    const { bytes, pages } = await write(EVERY_FORM)
    const folder = tempFolder()
    writeFileSync(join(folder, 'deck.pptx'), bytes)
    const [pdf] = await convert(folder, 'pdf', [join(folder, 'deck.pptx')])
    expect([(await renderPages(pdf!)).count, (await renderPages(join(folder, 'deck.pptx'))).count]).toEqual([
      pages,
      pages,
    ])
    expect((await readDocument(pdf!)).text).toContain('0.4%')
  },
)
