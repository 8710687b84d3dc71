import Papa from 'papaparse'
import { escapeRegExp } from '../../contract/format.ts'
import { checkCells, MOST_CELLS } from '../limits.ts'
import { commonest } from './layout.ts'

/** The comma comes last: where it splits no more evenly than another, it is a decimal mark or prose. */
const DELIMITERS = ['\t', ';', '|', ',']
const SAMPLE_CHARS = 100_000

/** `known` is the delimiter that an earlier part of the same file has shown. */
export function splitCsv(
  text: string,
  known?: string,
): { rows: string[][]; delimiter: string; brokenRow: number | undefined } {
  const [declaration = '', declared = known] = (!known && /^sep=(.)\r?\n/i.exec(text)) || []
  const body = text.slice(declaration.length).replaceAll(/\r\n?/g, '\n')
  const delimiter = declared ?? findDelimiter(body.slice(0, SAMPLE_CHARS))
  const { data, errors } = split(body, delimiter)
  const broken = errors.find(({ code }) => code === 'MissingQuotes')
  return { rows: data, delimiter, brokenRow: broken && (broken.row ?? 0) + 1 }
}

/** Many programs write a cell such as `"Great" service` as it is. The parser would run it on through the rows below. */
function split(text: string, delimiter: string, preview = 0): Papa.ParseResult<string[]> {
  const parse = (body: string): Papa.ParseResult<string[]> =>
    Papa.parse<string[]>(body, { delimiter, newline: '\n', preview })
  const parsed = parse(text)
  if (!parsed.errors.some(({ code }) => code === 'InvalidQuotes')) return parsed
  const mark = escapeRegExp(delimiter)
  const quotedOrStray = new RegExp(`(?<=^|${mark})(?:"[^"]*(?:""[^"]*)*" *(?=${mark}|$)|("[^${mark}\\n]*))`, 'gm')
  return parse(
    text.replaceAll(quotedOrStray, (cell, stray?: string) => (stray ? `"${stray.replaceAll('"', '""')}"` : cell)),
  )
}

/** Counts separators and line ends, which is far quicker than splitting. */
export function checkSize(text: string): void {
  if (text.length <= MOST_CELLS) return
  let cells = 0
  for (const mark of [findDelimiter(text.slice(0, SAMPLE_CHARS)), '\n']) {
    for (let at = text.indexOf(mark); at !== -1; at = text.indexOf(mark, at + 1))
      checkCells(++cells, 'Query it with run_sql.')
  }
}

/** The one that gives the most rows of one width. The parser's own guess is misled by a title or by decimal commas. */
function findDelimiter(sample: string): string {
  // A title without a comma, and then only numbers, is a single column with decimal commas.
  if (/^[^,\n]*\p{L}[^,\n]*(?:\n+-?\d+(?:,\d+)?)+\n*$/u.test(sample.slice(0, 2000).replace(/,$/, ''))) return ';'
  const scores = DELIMITERS.map((delimiter) => {
    const { data } = split(sample, delimiter, 200)
    const widths = data.map((row) => row.length).filter((width) => width > 1)
    const usual = commonest(widths)
    const even = widths.filter((width) => width === usual).length
    // A stray one in a cell does not make a table of a single column into two.
    return delimiter === ',' || widths.length > 1 || data.length <= 2 ? even : 0
  })
  const best = Math.max(...scores)
  return (best > 0 && DELIMITERS[scores.indexOf(best)]) || ','
}
