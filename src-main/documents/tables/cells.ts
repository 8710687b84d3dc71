/** A, B, ... Z, AA for 0, 1, ... 25, 26. */
export function columnLetters(index: number): string {
  return (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26))
}

export function columnIndex(letters: string): number {
  let index = 0
  for (const letter of letters) index = index * 26 + (letter.charCodeAt(0) % 32)
  return index - 1
}

/** Without a mark for its line breaks, a cell's 12 above 500 would read as 12 500. A bullet is such a mark too. */
export const inOneLine = (cell: string): string =>
  cell.replaceAll(/[\r\n]\s*(•)?/g, (_, bullet) => (bullet ? ' •' : ' <br> '))

/** One row of a sheet's text: `7: North | 1250`. */
export function writeRow(number: number, cells: string[]): string {
  const used = cells.slice(0, cells.findLastIndex(Boolean) + 1)
  return `${number}: ${used.map((cell) => inOneLine(cell.replaceAll('|', '¦'))).join(' | ')}`
}

/** Starts the text of a table that stands beside or below another on its sheet. */
export const NEXT_TABLE = '\nA table of its own: '

/** The cells of the rows `from` to `to` in a sheet's text. */
export function readRows(sheet: string, from: number, to: number): string[][] {
  const rows = new Map<number, string[]>()
  for (const table of sheet.split(NEXT_TABLE)) {
    const start = Math.max(0, table.indexOf(`\n${from}: `))
    for (const [, digits, text = ''] of table.slice(start).matchAll(/^(\d+): ([^\n]*)/gm)) {
      const number = Number(digits)
      if (number > to) break
      const left = rows.get(number) ?? []
      if (number >= from) rows.set(number, [...left, ...text.split(' | ').slice(left.length)])
    }
  }
  return [...rows].sort(([a], [b]) => a - b).map(([, cells]) => cells)
}
