/** A, B, ... Z, AA for 0, 1, ... 25, 26. */
export function columnLetters(index: number): string {
  return (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26))
}

export function columnIndex(letters: string): number {
  let index = 0
  for (const letter of letters) index = index * 26 + (letter.charCodeAt(0) % 32)
  return index - 1
}

/** One row of a sheet's text: `7: North | 1250`. */
export function writeRow(number: number, cells: string[]): string {
  const used = cells.slice(0, cells.findLastIndex(Boolean) + 1)
  return `${number}: ${used.map((cell) => cell.replaceAll('|', '¦').replaceAll(/[\r\n]+/g, ' ')).join(' | ')}`
}

/** The cells of the rows `from` to `to` in a sheet's text. */
export function readRows(sheet: string, from: number, to: number): string[][] {
  const rows: string[][] = []
  const start = Math.max(0, sheet.indexOf(`\n${from}: `))
  for (const [, number, cells = ''] of sheet.slice(start).matchAll(/^(\d+): ([^\n]*)/gm)) {
    if (Number(number) > to) break
    if (Number(number) >= from) rows.push(cells.split(' | '))
  }
  return rows
}
