import type { PhrasingContent, Table } from 'mdast'
import { textWidth } from '../../../contract/chart.ts'
import { fillShares, type Inline, plainText, shareIn, type TableBlock } from './blocks.ts'

const SIDES = { left: 'start', center: 'center', right: 'end' } as const
const FIGURE = /^[-−+~≈(]?(?:\p{Sc}|[A-Z]{3} )?[-−]?\d[\d.,'’\s]*(?:%|\p{Sc}|[kKmMx×]|bn|pp|pts?|[A-Z]{3})?\)?$/u
const WIDTH = / *\{width=[\d.]+%\}/

export function readTable({ children, align }: Table, spans: (cell: PhrasingContent[]) => Inline[]): TableBlock {
  // Markdown drops the cells past the header's last, and their text would be lost.
  const header = Array.from({ length: children.reduce((most, row) => Math.max(most, row.children.length), 0) })
  const rows = children.map((row) => header.map((_, index) => spans(row.children[index]?.children ?? [])))
  const given = (rows[0] ?? []).map((cell) => shareIn(WIDTH.exec(plainText(cell))?.[0] ?? ''))
  for (const span of rows[0]?.flat() ?? []) span.text = span.text.replace(WIDTH, '')
  const shares = given.some(Boolean) ? fillShares(given) : undefined
  const measured = header.map((_, index) => {
    const texts = rows.slice(0, 200).map((row) => plainText(row[index] ?? []))
    const values = texts.slice(1).filter((text) => /[\p{L}\d]/u.test(text))
    const areFigures = index > 0 && values.filter((text) => FIGURE.test(text)).length > values.length * 0.6
    const longestWord = Math.max(
      ...texts.map((text) => text.split(/\s/).reduce((most, word) => Math.max(most, textWidth(word)), 0)),
    )
    const longest = Math.max(...texts.map(textWidth))
    return {
      align: SIDES[align?.[index] ?? (areFigures ? 'right' : 'left')],
      // Words stay whole, and prose gets more room without starving its neighbours.
      weight: 4 + Math.max(Math.min(longestWord, 24), Math.min(longest, 3 * Math.sqrt(longest), 44)),
    }
  })
  const sum = measured.reduce((total, { weight }) => total + weight, 0)
  return {
    kind: 'table',
    rows,
    columns: measured.map(({ align, weight }, at) => ({ align, share: shares?.[at] ?? weight / sum })),
    ...(shares && { sized: true }),
    caption: [],
    total: rows.length > 2 && isBoldRow(rows.at(-1)) && !isBoldRow(rows.at(-2)),
  }
}

function isBoldRow(row: Inline[][] = []): boolean {
  const spans = row.flat()
  return row.filter((cell) => cell.length > 0).length > 1 && spans.every(({ bold, note }) => bold ?? note)
}
