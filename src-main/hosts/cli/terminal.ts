import { styleText } from 'node:util'

type Style = Parameters<typeof styleText>[0]

// oxlint-disable-next-line no-control-regex
const CONTROL_CODES = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g

/** Text as it is shown: what came from a model, a file or a user has lost its control codes, and styles are ours. */
class Styled {
  readonly render: (stream: NodeJS.WriteStream) => string
  readonly width: number

  constructor(render: Styled['render'], width: number) {
    this.render = render
    this.width = width
  }
}

/** Pieces of one line. What is false or null is left out. */
export type Text = string | Styled | false | null | Text[]

function render(text: Text, stream: NodeJS.WriteStream): string {
  if (Array.isArray(text)) return text.map((piece) => render(piece, stream)).join('')
  return text instanceof Styled ? text.render(stream) : (text || '').replace(CONTROL_CODES, '')
}

function width(text: Text): number {
  if (Array.isArray(text)) return text.reduce<number>((sum, piece) => sum + width(piece), 0)
  return text instanceof Styled ? text.width : (text || '').length
}

/** Colour and weight, where the stream is a terminal that wants them. */
export function styled(style: Style, text: Text): Text {
  return new Styled((stream) => styleText(style, render(text, stream), { stream }), width(text))
}

export const bold = (text: Text): Text => styled('bold', text)
export const dim = (text: Text): Text => styled('dim', text)

/** Lines with their columns aligned. The last column runs free. */
export function table(rows: Text[][], indent = ''): Text[] {
  const widths: number[] = []
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, width(cell))
  return rows.map((row) => {
    const last = row.findLastIndex((cell) => width(cell) > 0)
    return [indent, row.map((cell, at) => [cell, at < last && ' '.repeat((widths[at] ?? 0) - width(cell) + 2)])]
  })
}

let statusShown = false

/** Keeps one line at the foot of a terminal, until the next is shown or anything else is printed. */
export function showStatus(text: string): void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb' || (!text && !statusShown)) return
  process.stderr.write(`\r${render(dim(text.slice(0, process.stderr.columns - 1)), process.stderr)}\u001b[K`)
  statusShown = text !== ''
}

/** Everything that the command line prints for people goes through here. A line that is false or null is left out. */
export function writeLines(stream: NodeJS.WriteStream, lines: Text[]): void {
  showStatus('')
  const shown = lines.filter((line) => line !== false && line !== null)
  stream.write(shown.map((line) => `${render(line, stream)}\n`).join(''))
}

export function printError(message: string): void {
  writeLines(process.stderr, [[styled('red', 'error: '), message]])
}

/** JSON escapes only the first 32 control codes by itself. */
export function writeJson(value: unknown): void {
  showStatus('')
  const escape = (code: string): string => `\\u${code.charCodeAt(0).toString(16).padStart(4, '0')}`
  process.stdout.write(`${JSON.stringify(value ?? null, null, 2).replace(CONTROL_CODES, escape)}\n`)
}
