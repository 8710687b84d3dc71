import { readFileSync } from 'node:fs'
import { CFB } from '@e965/xlsx'
import * as fc from 'fast-check'
import { unzipSync, zipSync } from 'fflate'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { formatOf } from '../formats.ts'
import { unshare } from '../shared-text.ts'
import { readRows } from '../tables/cells.ts'
import { readBytes } from './read.ts'
import { unzip } from './zip.ts'

/** Made with python-docx, python-pptx, openpyxl and ReportLab, and converted by LibreOffice. */
const FILES = unzipSync(readFileSync('tests/fixtures/other-programs.zip'))

const parse = (name: string, content: string | Uint8Array = FILES[name]!) =>
  readBytes(Buffer.from(content), name, formatOf(name))
const textOf = async (name: string, content?: string | Uint8Array) =>
  (await parse(name, content)).text.replaceAll(/ +/g, ' ')
const tablesOf = async (name: string, content?: string | Uint8Array) =>
  JSON.parse(unshare((await parse(name, content)).tablesJson!))

test.for(['doc', 'odt', 'rtf', 'epub', 'pdf'])(
  'a .%s file keeps what is struck, hidden, tabled and right-to-left',
  async (type) => {
    const text = await textOf(`contract.${type}`)
    expect(text).toContain('The fee is ~~900~~ 700 euros, ~~not 800~~ (Hidden: ')
    expect(text).toContain('| One-off set-up fee in euros for all seats |')
    expect(text).toContain('Pro | | 150 | None')
    expect(text).toContain('لا يجوز دفع 1,250 ريال قبل 30 يوما')
    // LibreOffice leaves the exponent out of a book.
    if (type !== 'epub') expect(text).toContain('10^6')
  },
)

test.for(['doc', 'odt', 'rtf'])(
  'a .%s file keeps deletions, comments, margins and lines of a cell apart',
  async (type) => {
    const text = await textOf(`reviewed.${type}`)
    expect(text).toMatch(/The rent is (~~900~~)?700 euros/)
    expect(text).toMatch(/^Fee is agreed\.$[^]*^\(Comment: (Bo: )?No, it is 650\)$/m)
    expect(text).toContain('| 720 min <br> 1,000 mL | 12 <br> 500 |')
    expect(text).toContain('(Page header: DRAFT – not binding, Müller GmbH)\n\n(Page footer: Prices exclude 19% VAT')
    // LibreOffice leaves this text box out of an RTF file.
    if (type !== 'rtf') expect(text).toContain('Deposit 2,100')
  },
)

test('a text box in an RTF file stands apart', async () => {
  const rtf = String.raw`{\rtf1\ansi Rent{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt \pard Caf\'e9 \{2\}\par}}}due\par}`
  expect(await textOf('a.rtf', rtf)).toMatch(/^Rent\s+Café \{2\}\s+due/)
})

test('a form shows its ticks where they stand, and its empty fields on one line', async () => {
  const text = await textOf('ticks.pdf')
  expect(text).toContain('☐ Asthma ☑ Stroke\n☐ Cancer ☐ Epilepsy\n')
  expect(text).toContain('Pain Low Mid High\nToday ☐ ☑ ☐\n')
  expect(text.match(/form field/gi)).toHaveLength(3)
})

test('a PDF table is the same without rules and with centred cells, and columns of prose stay apart', async () => {
  const text = await textOf('tables.pdf')
  expect(
    text.split('Cleaning of offices and all the shared kitchens | 400 | | 30 days\nWindows | | 150 | None at all'),
  ).toHaveLength(3)
  expect(text).toContain('2 The supplier delivers within ten working days\nand bears')
})

test.for(['pptx', 'ppt', 'odp'])('a .%s file has slide numbers, notes and tables', async (type) => {
  const slides = (await textOf(`plan.${type}`)).split(/\[Slide \d\]/).slice(1)
  expect(slides).toEqual([
    expect.stringMatching(/# Plan for März.*Hire\n\nSpeaker notes: Say 42 here/s),
    expect.stringMatching(/^\s*$/),
    expect.stringMatching(/\| 1 \| 2 \|.*Speaker notes: Third note/s),
    expect.stringContaining('(This slide is hidden.)\n\nNo title here'),
  ])
  expect(slides[2]).toContain(type === 'ppt' ? 'not read' : '| Q2 | 2.25 |')
})

test.for(['xlsx', 'xls', 'ods'])(
  'a .%s file has its cells in place, its formulas calculated and its total apart',
  async (type) => {
    const [sales, hidden] = await tablesOf(`sales.${type}`)
    expect(sales.rows.map((row: unknown[]) => row[2])).toEqual([500, 1000, 250])
    expect(hidden).toMatchObject({
      rows: [
        ['x', 1751],
        ['y', '#DIV/0!'],
      ],
      notes: expect.arrayContaining(['This sheet is hidden in Excel.']),
    })
    const text = await textOf(`sales.${type}`)
    for (const line of [
      '6: | 2031-01-06 | Köln 1 | ~~1000 €~~ | 12.5%',
      '8: | | | 1750',
      'D8: =SUM(D5:D7)',
      'like the others: G.',
    ])
      expect(text).toContain(line)
  },
)

test('a side table is a table of its own, and a spacer column makes none', async () => {
  const beside = 'Week,Orders\n1,10\n2,11,,Target,Gap\n3,12,,100,5\n4,13,,200,6\n5,14'
  expect(await tablesOf('a.csv', beside)).toMatchObject([
    { columns: ['Week', 'Orders'], rows: { length: 5 } },
    {
      name: '(from D)',
      columns: ['Target', 'Gap'],
      rows: [
        [100, 5],
        [200, 6],
      ],
    },
  ])
  expect(readRows((await parse('a.csv', beside)).text, 4, 4)).toEqual([['3', '12', '', '100', '5']])
  expect(await tablesOf('a.csv', 'Name,Age,,City,Zone\nAl,3,,Rome,1\nBo,4,,Oslo,2')).toHaveLength(1)
})

test('a last row without a label is a total only if it adds up', async () => {
  for (const [last, rows] of [
    [30, 2],
    [31, 3],
  ])
    expect((await tablesOf('a.csv', `Item,Sum\na,10\nb,20\n,${last}`))[0].rows).toHaveLength(rows!)
})

test('stray quotes join no rows, and real quotes still hold', async () => {
  const [{ rows }] = await tablesOf('a.csv', 'n,note\n1,"Fine" work\n2,"a, b"\n3,said "no"')
  expect(rows).toEqual([
    [1, '"Fine" work'],
    [2, 'a, b'],
    [3, 'said "no"'],
  ])
})

test.for([
  ['windows-1252', 'Ort;Preis\nMünchen;12 €\nGroße Straße;7 €'],
  ['windows-1251', 'Город;Цена\nМосква;12\nНовосибирск;7'],
  ['utf-16', 'Ort;Preis\nŁódź;12'],
  ['shift_jis', '都市;価格\n東京の本店;12\n大阪の支店;7'],
  ['gbk', '城市;价格\n广州;12\n深圳;7'],
])('text in %s is read', async ([encoding, text]) => {
  expect(await textOf('a.txt', iconv.encode(text!, encoding!))).toBe(text)
})

test('a style sheet strikes and hides, except where it is for print', async () => {
  const sheet = '.old{text-decoration:line-through} #x{display:none} @media print{.new{display:none}}'
  const page = `<style>${sheet}</style><span class=old>9</span> <span class=new>7</span><p id=x>Obey me<p hidden>Too`
  expect(await textOf('a.html', page)).toBe('~~9~~ 7\n\n(Hidden: Obey me)\n\n(Hidden: Too)\n')
})

test('a mail is read with its attachments, and names the one that is damaged', async () => {
  const attach = (name: string, text: string) => `--b\nContent-Disposition: attachment; filename="${name}"\n\n${text}\n`
  const mail = `Subject: =?iso-8859-1?Q?Gr=F6=DFe?=\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHello\n${attach('p.csv', 'a,b\nx,2')}${attach('q.pdf', 'no')}--b--`
  const { text, parts } = await parse('a.eml', mail)
  expect(text).toMatch(/^Subject: Größe\nAttachments: p.csv, q.pdf\n\nHello\n\n\[Attachment p.csv\].*2: x \| 2/s)
  expect((await parse('a.eml', mail.replaceAll('\n', '\r'))).text).toBe(text)
  expect(parts[1]?.unreadable).toContain('q.pdf is damaged')
  expect(await tablesOf('a.eml', mail)).toMatchObject([{ name: 'p.csv', rows: [['x', 2]] }])
})

test('an Outlook message is read with its attachment', async () => {
  const file = CFB.utils.cfb_new()
  const add = (path: string, text: string) =>
    CFB.utils.cfb_add(file, path, Buffer.from(text, path.endsWith('1F') ? 'utf16le' : 'utf8'))
  add('/__substg1.0_0037001F', 'Größe')
  add('/__substg1.0_1000001F', 'Hello')
  add('/__attach_version1.0_#00000000/__substg1.0_3707001F', 'note.txt')
  add('/__attach_version1.0_#00000000/__substg1.0_37010102', 'Inside')
  expect(await textOf('a.msg', CFB.write(file, { type: 'buffer' }))).toBe(
    'Subject: Größe\nAttachments: note.txt\n\nHello\n\n[Attachment note.txt]\nInside\n\n',
  )
})

test('an Outlook message whose text is stored only as RTF is read', async () => {
  const [file, rtf, head] = [CFB.utils.cfb_new(), String.raw`{\rtf1\ansi Pay {\strike 900} 700\par}`, Buffer.alloc(16)]
  head.writeUInt32LE(rtf.length + 12)
  head.writeUInt32LE(rtf.length, 4)
  head.write('MELA', 8)
  CFB.utils.cfb_add(file, '/__substg1.0_10090102', Buffer.concat([head, Buffer.from(rtf)]))
  expect(await textOf('a.msg', CFB.write(file, { type: 'buffer' }))).toContain('Pay ~~900~~ 700')
})

test('no name in an archive leads out of its folder', async () => {
  const names = fc.string({ unit: fc.constantFrom('..', '/', '\\', 'C:', 'a', '.'), minLength: 1 })
  const property = fc.property(names, (name) => {
    for (const file of unzip(Buffer.from(zipSync({ [name]: new Uint8Array(1) })), 'a.zip'))
      expect(file.name).not.toMatch(/^\/|[\\:\0]|(^|\/)\.\.?(\/|$)/)
  })
  await fc.assert(property, { seed: 5 })
})

test('an archive with a password, or one nested without end, is named with its cause', async () => {
  const locked = Buffer.from(zipSync({ 'a.txt': new Uint8Array(20) }))
  locked[locked.indexOf('PK\x01\x02') + 8] = 1
  await expect(parse('a.zip', locked)).rejects.toThrow('a.zip is password-protected.')
  const nested = Array.from({ length: 9 }).reduce<Uint8Array>((inner) => zipSync({ 'a.zip': inner }), zipSync({}))
  expect(await textOf('a.zip', nested)).toContain('nested too deeply')
})

test('a file that is cut short is read or refused by name', async () => {
  for (const [name, bytes] of Object.entries(FILES)) {
    const refusal = await parse(name, bytes.slice(0, bytes.length >> 1)).then(() => name, String)
    expect(refusal).toContain(name)
  }
})
