import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { everyBlock, plainText } from './blocks.ts'
import { parseFlow } from './flow.ts'
import { outline } from './outline.ts'

const spansOf = (markdown: string) =>
  everyBlock(outline(markdown).blocks).flatMap((one) => ('spans' in one ? one.spans : []))
const kinds = (markdown: string) =>
  everyBlock(outline(markdown).blocks)
    .map(({ kind }) => kind)
    .join(' ')

test('front matter is read as models write it, and what is left out is named', () => {
  const { meta, remarks } = outline(
    '\ufeff---\r\ntitle: Q3: results\r\naccent: #1B3563\r\nauthor:\r\n  - "Ann"\r\n  - Bo\r\nPaper: Letter\r\ntoc: maybe\r\nto: Cy\r\n---\r\nText',
  )
  expect(meta).toEqual({ title: 'Q3: results', accent: '#1b3563', author: 'Ann\nBo', paper: 'letter' })
  expect(remarks).toEqual([expect.stringContaining('"toc"'), expect.stringContaining('"to"')])
  expect(plainText(spansOf('---\nNote: keep this\n\n---'))).toBe('Note: keep this')
})

test.for([
  'From $5 to $10, or $5-$10, or $5/$6.',
  'US$ 5 and CA$ 7',
  'It is 5$ or 6$.',
  'Revenue ($) and cost ($)',
  'Save $20 (about $) or $1.5m–$2m',
  'Set $HOME/$USER or $A$1',
  'Pay $x, then $y.',
])('money is no equation: %s', (text) => {
  expect(spansOf(text)).toEqual([{ text }])
})

test('an equation keeps its marks, and code keeps everything', () => {
  expect(spansOf(String.raw`$a_1 * b_2 * c$, \(x\), $2x$ and $5$`).flatMap(({ math }) => math ?? [])).toEqual([
    'a_1 * b_2 * c',
    'x',
    '2x',
    '5',
  ])
  expect(spansOf('`=$B$2 [ ] ____`')).toEqual([{ code: true, text: '=$B$2 [ ] ____' }])
  expect(outline('```\n::: note\n$x$\n```').blocks).toEqual([{ kind: 'code', text: '::: note\n$x$' }])
})

test.for([
  ['> [!tip]\n> Text', 'callout paragraph'],
  ['::: {.callout-warning}\nText\n:::', 'callout paragraph'],
  [':::: columns\n::: column\nA\n:::\n::: column\nB\n:::\n::::\nC', 'columns paragraph paragraph paragraph'],
  ['| A |\n|-|\n| 1 |\n\\newpage\n[TOC]', 'table break contents'],
  ['1. A [lines: 2]\n2. B\n[lines: 2]\n3. C', 'list paragraph lines paragraph lines paragraph'],
  [`Why?\n${'_'.repeat(60)}\n\n${'_'.repeat(60)}`, 'paragraph lines'],
  ['See\n$$\nx\n$$\nand ![A](a.png){width=50%}', 'paragraph math paragraph picture'],
  ['![A](https://example.org/a.png) <!-- a -->\n\n<!-- b -->', 'paragraph'],
  ['::: other\nLeft open', 'group paragraph'],
])('%j is %s', ([markdown, expected]) => {
  expect(kinds(markdown!)).toBe(expected)
})

test('a new line breaks an address, and not a wrapped sentence', () => {
  expect(plainText(spansOf('Ann Lee\n12 High Street\nLeeds'))).toBe('Ann Lee\n12 High Street\nLeeds')
  expect(plainText(spansOf('It runs on and\nthen it ends.'))).toBe('It runs on and then it ends.')
})

test('a flowchart is read in each of its spellings', () => {
  const { direction, nodes, edges } = parseFlow(
    'graph LR; A(["Go (now)"])-->B{Ok?}:::hot\nsubgraph x\nB -- No --> C[Pay (net)<br>twice] & D\nend\nB -.->|Yes| A\nstyle A fill:red',
  )
  expect(direction).toBe('right')
  expect(nodes.map(({ text, shape }) => `${shape} ${text}`)).toEqual([
    'round Go (now)',
    'decision Ok?',
    'box Pay (net)\ntwice',
    'box D',
  ])
  expect(edges.map(({ from, to, label, dashed }) => `${from}${to}${label}${dashed ? '.' : ''}`)).toEqual([
    'AB',
    'BCNo',
    'BDNo',
    'BAYes.',
  ])
  expect(() => parseFlow('sequenceDiagram\nA->>B: Hi')).toThrow('only flowcharts are drawn')
  expect(() => parseFlow('flowchart TD\nA[Open --> B')).toThrow('"A[Open --> B" was not understood')
})

test('no place holder is left in any text', async () => {
  const pieces =
    '$x$~$$y$$~____~[ ]~ \\hfill ~\n:::\n~\n::: note ~[lines: 2]~\n~\n\n~`~    ~<a ~>~[~](~![~)~[^a]~\n[^a]: ~|~# ~**~- '.split(
      '~',
    )
  const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 14, size: 'max' }), (parts) => {
    expect(JSON.stringify(outline(parts.join('')))).not.toMatch(/\\u000[12]|<!--/)
  })
  await fc.assert(property, { seed: 3, numRuns: 500 })
})

test('a long table keeps every row, also inside a code block', () => {
  const rows = Array.from({ length: 350 }, (_, index) => `| ${index} | x |`)
  const source = ['| a | b |', '|-|-|', ...rows].join('\n')
  const [table, code, more] = outline(`${source}\n\n\`\`\`\n${source}\n\`\`\``).blocks
  expect(
    table?.kind === 'table' && table.rows.slice(1).map(([a, b]) => `| ${a?.[0]?.text} | ${b?.[0]?.text} |`),
  ).toEqual(rows)
  expect([code, more]).toEqual([{ kind: 'code', text: source }, undefined])
})
