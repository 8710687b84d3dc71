import { strToU8, zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { unshare } from '../shared-text.ts'
import { readDocx } from './docx.ts'
import { readHtml } from './html.ts'
import { builtInFormat, readFormat } from './number-formats.ts'
import { readXlsx } from './xlsx.ts'

/** An Office file. `links` gives, for a part, the type of each part that it refers to. A part's name is also its id. */
function archive(parts: Record<string, string>, links: Record<string, Record<string, string>>) {
  const files = Object.entries(parts).map(([name, xml]) => [`${name}.xml`, xml])
  for (const [from, targets] of Object.entries({ '': { main: 'officeDocument' }, ...links })) {
    const each = Object.entries(targets).map(
      ([to, type]) => `<Relationship Id="${to}" Type="x/${type}" Target="${to}.xml"/>`,
    )
    files.push([`_rels/${from && `${from}.xml`}.rels`, `<Relationships>${each.join('')}</Relationships>`])
  }
  return Buffer.from(zipSync(Object.fromEntries(files.map(([name, xml]) => [name, strToU8(xml!)]))))
}

describe('Word', () => {
  const run = (text: string) => `<w:r><w:t>${text}</w:t></w:r>`
  function read(body: string, parts: Record<string, string> = {}) {
    const main = `<w:document><w:body>${body}</w:body></w:document>`
    const types = Object.fromEntries(Object.keys(parts).map((name) => [name, name]))
    return readDocx(archive({ main, ...parts }, { main: types }), 'a.docx')
      .text.trim()
      .split('\n\n')
  }

  test('clauses have the numbers that Word shows', () => {
    const levels = [
      ['decimal', '%1.'],
      ['decimal', '%1.%2'],
      ['lowerRoman', '(%3)'],
    ].map(
      ([format, text], at) =>
        `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`,
    )
    const kind = '<w:abstractNumId w:val="0"/>'
    const numbering = `<w:numbering><w:abstractNum w:abstractNumId="0">${levels.join('')}</w:abstractNum><w:num w:numId="1">${kind}</w:num>
      <w:num w:numId="2">${kind}<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num></w:numbering>`
    const styles = `<w:styles><w:style w:styleId="Base"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr><w:outlineLvl w:val="0"/></w:pPr></w:style>
      <w:style w:styleId="Clause"><w:basedOn w:val="Base"/></w:style></w:styles>`
    const clause = `<w:p><w:pPr><w:pStyle w:val="Clause"/></w:pPr>${run('Terms')}</w:p>`
    const item = (level: number, list = 1) =>
      `<w:p><w:pPr><w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${list}"/></w:numPr></w:pPr>${run('x')}</w:p>`
    const body = [clause, item(1), item(2), item(2), clause, item(1), item(0, 2), item(0, 2)].join('')
    expect(read(body, { numbering, styles })).toEqual([
      '# 1. Terms',
      '1.1 x',
      '(i) x',
      '(ii) x',
      '# 2. Terms',
      '2.1 x',
      '7. x',
      '8. x',
    ])
  })

  test('comments and tracked changes follow their paragraph, and the header comes last', () => {
    const body = `<w:p>${run('Notice: ')}<w:del w:author="Bo"><w:r><w:delText>30</w:delText></w:r></w:del><w:commentRangeStart w:id="0"/>
      <w:ins w:author="Bo">${run('90')}</w:ins>${run(' days')}<w:r><w:commentReference w:id="0"/></w:r></w:p>`
    const comments = `<w:comments><w:comment w:id="0" w:author="Ana"><w:p>${run('Too long')}</w:p></w:comment></w:comments>`
    expect(read(body, { comments, header: `<w:hdr><w:p>${run('Draft')}</w:p></w:hdr>` })).toEqual([
      'Notice: 90 days',
      '> Tracked change by Bo: deleted "30"',
      '> Tracked change by Bo: inserted "90"',
      '> Comment by Ana on "90 days": Too long',
      '(Page header: Draft)',
    ])
  })

  test('fields, symbols, equations and text boxes are read, each once', () => {
    const box = `<w:txbxContent><w:p>${run('Boxed')}</w:p></w:txbxContent>`
    const body = `<w:p><w:fldSimple w:instr="REF a">${run('R&amp;D &#128512; ')}</w:fldSimple><w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>
      <m:oMath><m:f><m:num>${run('a+b')}</m:num><m:den>${run('2')}</m:den></m:f></m:oMath>
      <w:r><mc:AlternateContent><mc:Choice/><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent></w:r></w:p>`
    expect(read(body)).toEqual(['R&D 😀 ≥(a+b)/2', 'Boxed'])
  })

  const p = (...runs: string[]) => `<w:p>${runs.join('')}</w:p>`
  const up = (text: string) => `<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>${text}</w:t></w:r>`
  const row = (...cells: string[]) => `<w:tr>${cells.map((cell) => `<w:tc>${cell}</w:tc>`).join('')}</w:tr>`
  const code = (text: string) => `<w:r><w:instrText>${text}</w:instrText></w:r>`
  const deletedEnd = '<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>'
  test.for<[string, string, string[]]>([
    ['a large initial', p('<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>', run('O')) + p(run('nce')), ['Once']],
    ['deleted paragraph ends', p(deletedEnd, run('to')) + p(deletedEnd, run('day')), ['today']],
    ['a second body', `${p(run('a'))}</w:body><w:body>${p(run('b'))}`, ['a', 'b']],
    ['an exponent in several runs', p(run('10'), up('-'), up('1'), up('2')), ['10^-12']],
    ['a symbol of an ordinary font', p('<w:sym w:font="Arial" w:char="2264"/>'), ['≤']],
    [
      'links that are fields',
      p(code('HYPERLINK  "https://a.'), code('example"'), '<w:fldChar/>') +
        p(`<w:fldSimple w:instr="HYPERLINK &quot;https://b.example&quot;">${run('b')}</w:fldSimple>`),
      ['> Link: https://a.example', '[b](https://b.example)'],
    ],
    [
      'a link into a page',
      p(`<w:hyperlink r:id="page" w:anchor="top">${run('a')}</w:hyperlink>`),
      ['[a](page.xml#top)'],
    ],
    [
      'paragraphs for two versions of Word',
      `<mc:AlternateContent><mc:Choice>${p(run('a'))}</mc:Choice><mc:Fallback>${p(run('a'))}</mc:Fallback></mc:AlternateContent>`,
      ['a'],
    ],
    [
      'brackets within brackets',
      p(
        `<m:oMath>${'<m:d><m:e>'.repeat(40)}<w:del>${run('y')}</w:del>${run('x')}${'</m:e></m:d>'.repeat(40)}</m:oMath>`,
      ),
      [`${'('.repeat(40)}x${')'.repeat(40)}`],
    ],
    [
      'a table in a table',
      `<w:tbl>${row(p(run('a')), `<w:tbl>${row(p(run('1')), p(run('250'))).repeat(2)}</w:tbl>`)}</w:tbl>`,
      ['| a | 1 / 250; 1 / 250 |\n| - | - |'],
    ],
  ])('reads %s', ([, body, blocks]) => {
    expect(read(body, { page: '' })).toEqual(blocks)
  })

  test('the lines of a comment and of its quote stay apart, and a footer may be only a number', () => {
    const body = p('<w:commentRangeStart w:id="0"/>', run('a')) + p(run('b'), '<w:commentReference w:id="0"/>')
    const comments = `<w:comments><w:comment w:id="0">${p(run('1'), '<w:br/>', run('2'))}</w:comment></w:comments>`
    const margins = { header: `<w:hdr>${p(run('12'))}</w:hdr>`, footer: `<w:ftr>${p(run('2031-0042'))}</w:ftr>` }
    expect(read(body, { comments, ...margins }).slice(2)).toEqual([
      '> Comment by someone on "a b": 1 2',
      '(Page footer: 2031-0042)',
    ])
  })

  test('endless nesting is refused', () => {
    expect(() => read('<w:sdt>'.repeat(6000) + '</w:sdt>'.repeat(6000))).toThrow('nested too deeply')
  })
})

describe('Excel', () => {
  test.for<[string, number, unknown[]]>([
    ['0.0%', 0.12345, [0.12345, '12.345%']],
    ['0"%"', 15, [15, '15%']],
    ['#,##0.00\\ [$€-407]', 1250.5, [1250.5, '1250.5 €']],
    ['_("$"* #,##0_);_("$"* \\(#,##0\\)', -99, [-99, '-$99']],
    ['0 "days"', 5, [5, '5 days']],
    ['#,##0,"k"', 1_234_567, [1_234_567]],
    ['[Red]0.00E+00', 5, [5]],
    ['General', 0.1 + 0.2, [0.3]],
    ['00000', 420, ['00420']],
    ['[$-F800]dddd\\,\\ mmmm\\ dd', 47_890, ['2031-02-11']],
    ['yyyy"年"m"月"', 47_890.5, ['2031-02-11 12:00:00']],
    ['mmm', 100, ['1900-04-09']],
    ['h:mm AM/PM', 0.5, ['12:00:00']],
    ['mm:ss.0', 0.001_05, ['00:01:30.720']],
    [builtInFormat(47), 0.001_05, ['00:01:30.720']],
    [builtInFormat(46), 500, ['12000:00:00']],
    ['h:mm', 47_890.5, ['2031-02-11 12:00:00']],
  ])('the format %s', ([code, value, read]) => {
    expect(readFormat(code, false)(value)).toEqual(read)
  })

  const text = (at: string, value: string) =>
    `<x:c r="${at}" t="inlineStr"><x:is><x:t>${value}</x:t><x:rPh><x:t>aid</x:t></x:rPh></x:is></x:c>`
  const figures = (row: number) => `<x:c r="B${row}" s="1"><x:v>0.15</x:v></x:c><x:c s="2"><x:v>46428</x:v></x:c>`
  const workbook = archive(
    {
      main: '<workbook><workbookPr date1904="true"/><sheet name="Data" r:id="data"/><sheet name="Plot" r:id="plot"/></workbook>',
      styles: '<styleSheet><cellXfs><xf/><xf numFmtId="9"/><xf numFmtId="31"/></cellXfs></styleSheet>',
      data: `<x:worksheet><x:row>${text('A1', 'Region')}${text('B1', 'Share')}${text('C1', 'Day')}</x:row>
        <x:row>${text('A2', 'North')}${figures(2)}</x:row><x:row hidden="1">${figures(3)}</x:row><x:mergeCell ref="A2:A3"/></x:worksheet>`,
      notes: '<comments><comment ref="B2"><t>A guess</t></comment></comments>',
      plot: '<chartsheet/>',
      drawing: '<wsDr><txBody><p><t>Without VAT</t></p></txBody></wsDr>',
      chart: '<chartSpace><chart><title><p><t>Shares</t></p></title></chart></chartSpace>',
    },
    {
      main: { styles: 'styles', data: 'worksheet', plot: 'chartsheet' },
      data: { notes: 'comments' },
      plot: { drawing: 'drawing' },
      drawing: { chart: 'chart' },
    },
  )

  test('a workbook is read with its formats, merged labels, comments and chart sheets', async () => {
    const { text: read, tablesJson } = await readXlsx(workbook, 'a.xlsx')
    expect(read.trim().split('\n').slice(2)).toEqual([
      'Excel hides or filters out 1 row, read here like the others: 3.',
      '1: Region | Share | Day',
      '2: North | 15% | 2031-02-11',
      '3: North | 15% | 2031-02-11',
      'Comment on B2: A guess',
      '',
      '[Sheet Plot]',
      'Text box: Without VAT',
      '(Chart: Shares)',
    ])
    const row = ['North', 0.15, '2031-02-11']
    expect(JSON.parse(unshare(tablesJson!))).toMatchObject([{ name: 'Data', rows: [row, row] }])
  })

  async function lines(sheet: string, shared = '') {
    const parts = {
      main: '<workbook><sheet name="Data" r:id="data"/></workbook>',
      data: `<worksheet>${sheet}</worksheet>`,
      strings: `<sst><si><t>${shared}</t></si></sst>`,
    }
    const links = { main: { data: 'worksheet', strings: 'sharedStrings' }, data: { page: 'hyperlink' } }
    return (await readXlsx(archive(parts, links), 'a.xlsx')).text.trim().split('\n').slice(2)
  }

  test.for<[string, string, string[]]>([
    ['text that is also a value', '<row><c t="inlineStr"><v>a</v><is><t>a</t></is></c></row>', ['1: a']],
    ['an escape in small letters', `<row>${text('A1', 'a_x000d_b')}</row>`, ['1: a <br> b']],
    ['a row without its number', `<row>${text('A7', 'a')}</row>`, ['7: a']],
    [
      'a value under a merged label',
      `<row>${text('A1', 'a')}</row><row>${text('A2', 'b')}</row><mergeCell ref="A1:A2"/>`,
      ['1: a', '2: b'],
    ],
    [
      'a link with any prefix',
      `<row>${text('A1', 'a')}</row><hyperlink ref="A1" d3p1:id="page"/>`,
      ['1: a', 'Link in A1: page.xml'],
    ],
  ])('reads %s', async ([, sheet, read]) => {
    expect(await lines(sheet)).toEqual(read)
  })

  test.for([
    ['<row><c r="ZZZZZZZ1"><v>1</v></c></row>', '10,000,000 cells'],
    ['<row r="4000000000"><c><v>1</v></c></row>', '10,000,000 cells'],
    ['<row><c t="s"><v>0</v></c></row>'.repeat(500), '400 MB'],
  ])('a small workbook that describes a vast one is refused: %#', async ([sheet, limit]) => {
    await expect(lines(sheet!, 'a'.repeat(1e6))).rejects.toThrow(limit)
  })
})

test.for([
  [
    '<table><caption>Sales</caption><tr><th rowspan=2>A<th colspan=2>B<tr><th>x<th>y</table>',
    'Sales\n\n| A | B | |\n| - | - | - |\n| | x | y |',
  ],
  [
    '<table><tr><td><h1>Hi</h1><td><table><tr><td>a<td>b<tr><td>1<td>2</table></table>',
    '# Hi\n\n| a | b |\n| - | - |\n| 1 | 2 |',
  ],
  [
    '<title>Shop</title><nav><a href="/a (1)">Home</a></nav><p>R&amp;D <b>up </b>5*',
    'Shop\n\nR&D **up** 5\\*\n\n[Home](</a (1)>)',
  ],
  ['<ol start=4><li>a<ul><li>b</ul><li><input type=checkbox checked>c</ol>', '4. a\n   - b\n5. ☑ c'],
  ['<pre>a  b\n```</pre><button>1</button><button>2</button>', '````\na  b\n```\n````\n\n1 2'],
  ['10<sup><span>6</span></sup> in 2030<sup><a href="#n">1</a></sup>', '10^6 in 2030^1'],
  ['<table><tr><td>||<td>- 5<td><ul><li>1<li>2</ul></table>', '| \\|\\| | - 5 | • 1 • 2 |\n| - | - | - |'],
  ['<table><tfoot><tr><td colspan=100>z<tbody><tr><td colspan=-1>a<td>b</table>', '| a | b |\n| - | - |\n| z |'],
  ['<ol start=0><li>a<li value=7>b<li>c</ol>', '0. a\n7. b\n8. c'],
  ['<pre><div>a</div><div>b\n</div></pre>', '```\na\nb\n```'],
])('HTML: %s', ([html, markdown]) => {
  expect(readHtml(Buffer.from(html!), 'a.html').text).toBe(`${markdown}\n`)
})

const readPage = (html: string) => readHtml(Buffer.from(html), 'a.html').text

test('HTML that is quoted very deeply keeps its words and stops indenting', () => {
  const lines = readPage('<blockquote>x'.repeat(500)).trim().split('\n\n')
  expect(lines).toHaveLength(500)
  expect(lines.at(-1)).toBe(`${'> '.repeat(30)}x`)
})

test('a small page that describes a vast one is refused', () => {
  expect(() => readPage(`<table>${'<tr><td rowspan=1000 colspan=1000>a<td>b'.repeat(500)}`)).toThrow('cells')
  expect(() => readPage('<div>'.repeat(6000))).toThrow('nested')
  expect(() => readPage(Array.from({ length: 1000 }, (_, id) => `<p><b id=${id}>x`).join(''))).toThrow('nested')
})
