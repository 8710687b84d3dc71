import { randomBytes } from 'node:crypto'
import { truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { strFromU8, unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { tempFolder } from '../../tests/support/core.ts'
import { describeRange, previewDocument, readDocument, readTablesJson, renderDocument } from './documents.ts'
import { unshare } from './shared-text.ts'

function save(name: string, content: string | Uint8Array) {
  const file = join(tempFolder(), name)
  writeFileSync(file, content)
  return file
}
const roundTrip = async (name: string, markdown: string) =>
  readDocument(save(name, (await renderDocument(name, markdown)).bytes))
const part = (bytes: Uint8Array, name: string) => strFromU8(unzipSync(bytes)[name]!)

/** A PDF with one page per content stream. Its font is a Japanese one that is named and not embedded. */
function pdfOf(...streams: string[]) {
  const font = `<</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>/FontDescriptor<</Type/FontDescriptor/FontName/HeiseiMin-W3/Flags 6>>>>]>>`
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${streams.length}/Kids[${streams.map((_, page) => `${3 + 2 * page} 0 R`).join(' ')}]>>`,
    ...streams.flatMap((stream, page) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Resources<</Font<</F ${font}>>>>/Contents ${4 + 2 * page} 0 R>>`,
      `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
    ]),
  ]
  return `%PDF-1.4\n${objects.map((body, index) => `${index + 1} 0 obj\n${body}\nendobj\n`).join('')}trailer<</Root 1 0 R>>`
}
const PICTURE = '0 0 100 100 re f'

const REPORT = `# Market

Demand **grew** in Ελλάδα.[^a] Again.[^a] <script>alert(1)</script> #read("x") [Go](javascript:alert(1)) ![Logo](https://example.org/a.png)

| Country | Units |
|---|---|
| Sweden | 215,300 |

\`\`\`chart
{"type":"bar","title":"Sold","labels":["A & B","<C>"],"series":[{"values":[41,-3]}]}
\`\`\`

[^a]: q3.pdf, p. 4: "it grew"
`

test('a PDF is read with page marks, also where its font is only named', async () => {
  const document = await readDocument(save('a.PDF', pdfOf('BT /F 12 Tf 20 100 Td <65e5672c> Tj ET', PICTURE)))
  expect(document.text).toMatch(/^\[Page 1\]\n日本\n\n\[Page 2\]\n\(This page has no text/)
  const second = document.parts[1]!.start
  expect([describeRange(document, 0, second), describeRange(document, 3, second + 1)]).toEqual(['page 1', 'pages 1-2'])
})

test('a file is parsed once, until it changes', async () => {
  const file = save('a.csv', 'a,b\n1,2')
  const [first, second] = await Promise.all([readDocument(file), readDocument(file)])
  expect(second).toBe(first)
  expect(await readDocument(file)).toBe(first)
  writeFileSync(file, 'a,b\n1,23')
  expect((await readDocument(file)).text).toContain('1 | 23')
})

test('HTML is read as its text, and previewed as it stands', async () => {
  const html =
    '<style>p{}</style><h1>Hi</h1><script>run()</script><table><tr><th>A<tr><td>1</table><img src="data:x" alt="Map">'
  const file = save('a.html', html)
  expect((await readDocument(file)).text).toBe('# Hi\n\n| A |\n| - |\n| 1 |\n\n(Picture: Map)\n')
  expect(await previewDocument(file)).toEqual({ kind: 'html', text: html, cut: false })
})

test('a file that cannot be read is named with its cause', async () => {
  const declaresTooMuch = Buffer.from(zipSync({ 'a.xml': randomBytes(2e6) }))
  declaresTooMuch.writeUInt32LE(2 ** 30, declaresTooMuch.lastIndexOf('PK\x01\x02') + 24)
  const compound = Buffer.from('d0cf11e0', 'hex')
  const huge = save('huge.txt', '')
  truncateSync(huge, 201 * 2 ** 20)
  for (const [file, message] of [
    [save('bad.pdf', '%PDF-1.4 nothing'), 'bad.pdf is damaged or is not in PDF format.'],
    [
      save('cut.docx', (await renderDocument('a.docx', 'Hi')).bytes.slice(0, 2000)),
      'cut.docx is damaged or is not in DOCX format.',
    ],
    [save('none.xlsx', ''), 'none.xlsx is empty.'],
    [
      save('locked.xlsx', Buffer.concat([compound, Buffer.from('EncryptedPackage', 'utf16le')])),
      'locked.xlsx is password-protected.',
    ],
    [save('old.docx', compound), 'old.docx is in the old Office format.'],
    [save('big.xlsx', declaresTooMuch), 'big.xlsx unpacks to more than 400 MB.'],
    [
      save('program.bin', Buffer.from('\x7fELF\x02\x01\x01'.padEnd(200, '\0'))),
      'program.bin is not text, nor in a format',
    ],
    [save('deck.pages', compound), 'deck.pages is in a format that Muster does not read.'],
    [save('cells.csv', '1,2\n'.repeat(5_000_001)), 'cells.csv has more than 10,000,000 cells,'],
    [
      save('sparse.csv', 'a,'.repeat(4000) + 'a\n' + '1\n'.repeat(3000) + '1,'.repeat(4000)),
      'sparse.csv has more than',
    ],
    [huge, 'huge.txt is larger than 200 MB.'],
  ] as const) {
    await expect(readDocument(file)).rejects.toThrow(message)
    expect(await previewDocument(file)).toEqual({ kind: 'none', cause: expect.stringContaining(message) })
  }
})

test('a Word file has real styles, a table, a chart, footnotes and page numbers', async () => {
  const bytes = (await renderDocument('a.docx', REPORT)).bytes
  expect(part(bytes, 'word/document.xml')).toMatch(/w:val="Title".*<w:footnoteReference.*<w:tblHeader.*<c:chart/s)
  expect(part(bytes, 'word/charts/chart1.xml')).toMatch(/<c:catAx>.*tickLblPos val="low".*<\/c:catAx>/s)
  expect(part(bytes, 'word/footer1.xml')).toContain('PAGE')
  expect(part(bytes, 'word/_rels/document.xml.rels')).not.toMatch(/javascript|example\.org/)
  const { text } = await readDocument(save('a.docx', bytes))
  for (const kept of [
    '# Market',
    '**grew** in Ελλάδα',
    '| Sweden | 215,300 |',
    'q3.pdf, p. 4',
    'script>alert(1)',
    '| A & B | 41 |',
  ])
    expect(text).toContain(kept)
})

test('a PDF has its table, chart and footnotes, and text stays text', async () => {
  const { text } = await roundTrip('a.pdf', REPORT)
  for (const kept of ['Ελλάδα', '#read("x")', 'Sweden | 215,300', 'A & B', '<C>', 'q3.pdf, p. 4'])
    expect(text.replaceAll(/ +/g, ' ')).toContain(kept)
})

test('what cannot be drawn is refused by name', async () => {
  const uneven = '```chart\n{"type":"bar","labels":["A"],"series":[{"values":[1,2]}]}\n```'
  await expect(renderDocument('a.docx', uneven)).rejects.toThrow('each series needs one value per label')
  await expect(renderDocument('a.pdf', 'A \u{100001}')).rejects.toThrow('No font on this computer has these characters')
})

test('any Markdown gives a file that opens', async () => {
  const marks = '#~# ~- ~0. ~> ~\n~\n\n~**~`~```~word ~\u0007~\t~[^a]~\n\n[^a]: ~|~<br>~\\~"~---~- [ ] '.split('~')
  const piece = fc.constantFrom(...marks, '\n\n|a|b|\n|-|-|\n', '[x](https://a.b/c)')
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 25, size: 'max' }), async (pieces) => {
    for (const name of ['a.docx', 'a.pdf'])
      expect((await roundTrip(name, `Start\n\n${pieces.join('')}`)).text).toContain('Start')
  })
  await fc.assert(property, { seed: 7, numRuns: 25 })
})

test('a workbook gets a sheet per heading, with real numbers and dates and no formulas', async () => {
  const markdown =
    '## Q1/Q2\n\n|Day|Sum|Share|Code|Text|\n|-|-|-|-|-|\n|2031-01-05|€1,250.50|12.5%|007|=1+1|\n\n## Q1/Q2\n\n|A|\n|-|\n|x|'
  const bytes = (await renderDocument('a.xlsx', markdown)).bytes
  expect(part(bytes, 'xl/worksheets/sheet1.xml')).not.toContain('<f>')
  expect(JSON.parse(unshare(await readTablesJson(save('a.xlsx', bytes))))).toMatchObject([
    { name: 'Q1 Q2', rows: [['2031-01-05', 1250.5, 0.125, '007', '=1+1']] },
    { name: 'Q1 Q2 2', rows: [['x']] },
  ])
})

test.for([
  ['a;b\r\n-1,5;+49 30 123\r\n', 'a;b\r\n-1,5;+49 30 123\r\n'],
  ['a,b\n=SUM(A1),-2+cmd|x\n@x,-5\n', "a,b\n'=SUM(A1),'-2+cmd|x\n'@x,-5\n"],
  ['Here:\n\n| a | b |\n|---|---|\n| **x**, y | =1 |', 'a,b\n"x, y",\'=1\n'],
])('a CSV file holds no live formula: %j', async ([text, written]) => {
  expect(Buffer.from((await renderDocument('a.csv', text!)).bytes).toString()).toBe(written)
})

test('a page with a relative base is read', async () => {
  expect((await readDocument(save('a.html', '<base href="/"><a href="x">More</a>'))).text).toBe('[More](/x)\n')
})

test('raised figures and the lines of a cell do not run together', async () => {
  const html =
    '<p>10<sup>6</sup> on the 2<sup>nd</sup></p><table><tr><th>A<th>B<tr><td><p>10<p>20<td><ul><li>x<li>y</ul><table><tr><td>1<td>2</table></table>'
  expect((await readDocument(save('a.html', html))).text).toBe(
    '10^6 on the 2nd\n\n| A | B |\n| - | - |\n| 10 <br> 20 | • x • y <br> 1 / 2 |\n',
  )
})

/** A workbook whose column B holds these cells. Style 1 is a duration. */
async function workbookOf(...cells: string[]) {
  const entries = unzipSync((await renderDocument('a.xlsx', 'a')).bytes)
  const text = (at: string, value: string) => `<c r="${at}" t="str"><v>${value}</v></c>`
  const rows = cells.map((cell, at) => `<row>${text(`A${at + 2}`, 'x')}<c r="B${at + 2}"${cell}</c></row>`)
  entries['xl/worksheets/sheet1.xml'] = Buffer.from(
    `<worksheet><sheetData><row>${text('A1', 'Name')}${text('B1', 'Value')}</row>${rows.join('')}</sheetData></worksheet>`,
  )
  entries['xl/styles.xml'] = Buffer.from(
    '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="46"/></cellXfs></styleSheet>',
  )
  const [{ rows: read, notes }] = JSON.parse(unshare(await readTablesJson(save('a.xlsx', zipSync(entries)))))
  return { values: read.map((row: unknown[]) => row[1]), notes }
}

test('a formula that failed or was never calculated is not an empty cell', async () => {
  expect(
    await workbookOf(
      '><f>1/2</f><v>0.5</v>',
      ' t="e"><f>1/0</f><v>#DIV/0!</v>',
      '><f>B2*2</f><v></v>',
      '><f>NOSUCH(B2)</f><v></v>',
      ' t="str"><f>""</f><v></v>',
    ),
  ).toEqual({
    values: [0.5, '#DIV/0!', 1, '#NOT CALCULATED', null],
    notes: ['Column Value has 2 formulas without a value, such as #DIV/0!.'],
  })
})

test('a duration keeps its whole days', async () => {
  const { values } = await workbookOf(...[9.25, 30.5, 55].map((hours) => ` s="1"><v>${hours / 24}</v>`))
  expect(values).toEqual(['09:15:00', '30:30:00', '55:00:00'])
})

test("a cell is not written in its neighbour's unit", async () => {
  const bytes = (await renderDocument('a.xlsx', '|Figure|Value|\n|-|-|\n|Units|1250|\n|Margin|12%|')).bytes
  const styleOf = (cell: string) =>
    new RegExp(`<c r="${cell}"[^>]* s="(\\d+)"`).exec(part(bytes, 'xl/worksheets/sheet1.xml'))?.[1]
  expect(styleOf('B2')).not.toBe(styleOf('B3'))
})

test("in a PDF, a footnote's mark does not join the figure before it", async () => {
  expect((await roundTrip('a.pdf', 'Sales were 120[^a] in all.\n\n[^a]: Roughly.')).text).toContain('120^1 in all')
})

test('in a PDF, a figure stays below its heading when the cell before it is empty', async () => {
  const { text } = await roundTrip('a.pdf', '|Region|2030|2031|\n|-|:-|:-|\n|North|1 200|300|\n|South||450|')
  const [, header = '', north = '', south = ''] = text.split('\n')
  expect([north.indexOf('1 200'), north.indexOf('300'), south.indexOf('450')]).toEqual(
    ['2030', '2031', '2031'].map((year) => header.indexOf(year)),
  )
})

test("a PDF's form fields and comments are read", async () => {
  const annotations = [
    '<</Subtype/Widget/FT/Tx/T(Name)/V(Ana Ruiz)/Rect[0 0 9 9]>>',
    '<</Subtype/Text/T(Bo)/Contents(Check this)/Rect[0 0 9 9]>>',
  ]
  const pdf = pdfOf('BT /F 12 Tf 20 100 Td <65e5> Tj ET').replace('/Contents', `/Annots[${annotations.join('')}]$&`)
  const { text } = await readDocument(save('a.pdf', pdf))
  for (const kept of ['(Form field Name: Ana Ruiz)', '(Comment by Bo: Check this)']) expect(text).toContain(kept)
})

test('text is not saved under the name of a format that Muster cannot write', async () => {
  await expect(renderDocument('deck.PPT', '# Slide')).rejects.toThrow('Muster cannot write .ppt files.')
})
