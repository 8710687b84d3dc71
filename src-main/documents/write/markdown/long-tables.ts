// The parser takes seconds over thousands of rows. Long runs of rows without formatting are kept from it and read here.
import type { Root, TableRow } from 'mdast'

const TABLE_BODY = /^\|[-:| ]+\n(?:\|.*(?:\n|$))+/gm
const PLAIN_CELL = String.raw`(?: *\`[^\s\`|\\](?:[^\n\`|\\]*[^\s\`|\\])?\` *|(?:(?!://|www\.)[^\n\`|\\*_~[<&@])*)\|`
const PLAIN_ROWS = new RegExp(String.raw`(?:^\|(?:${PLAIN_CELL})+\n){20,1000}`, 'gim')
// oxlint-disable-next-line no-control-regex -- No source holds this character, so it can mark the place of a run.
const RUN = /\|?\x03(\d+)\|?/g

export function parseWithLongTables(markdown: string, parse: (text: string) => Root): Root {
  const runs: string[] = []
  const shortened = markdown.replaceAll(TABLE_BODY, (body) => {
    const start = body.indexOf('\n') + 1
    return (
      body.slice(0, start) +
      body.slice(start).replaceAll(PLAIN_ROWS, (run) => `|\x03${runs.push(run.trimEnd()) - 1}|\n`)
    )
  })
  const root = parse(shortened)
  if (runs.length === 0) return root
  const restored = (text: string): string => text.replaceAll(RUN, (_, index: string) => runs[Number(index)] ?? '')
  for (const node of root.children) {
    if (node.type === 'code') node.value = restored(node.value)
    if (node.type !== 'table') continue
    node.children = node.children.flatMap((row) => {
      const first = row.children[0]?.children[0]
      return first?.type === 'text' && first.value.startsWith('\x03')
        ? restored(first.value).split('\n').map(plainRow)
        : row
    })
  }
  // What only looked like a table is parsed as it was written.
  return JSON.stringify(root).includes(String.raw`\u0003`) ? parse(markdown) : root
}

function plainRow(line: string): TableRow {
  const cells = line
    .slice(1, -1)
    .split('|')
    .map((cell) => cell.trim())
  return {
    type: 'tableRow',
    children: cells.map((value) => ({
      type: 'tableCell',
      children: value.startsWith('`')
        ? [{ type: 'inlineCode', value: value.slice(1, -1) }]
        : value
          ? [{ type: 'text', value }]
          : [],
    })),
  }
}
