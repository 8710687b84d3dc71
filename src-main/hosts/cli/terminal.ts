import { styleText } from 'node:util'

type Style = Parameters<typeof styleText>[0]

// oxlint-disable-next-line no-control-regex
const CONTROL_CODES = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g

interface Styled {
  style: Style
  text: Text
}

/** Pieces of one line. What is false or null is left out. */
export type Text = string | Styled | false | null | Text[]

/** Strings may come from a model, a file or a user, so they lose their control codes. Only styles add any. */
function render(text: Text, withStyles: boolean): string {
  if (!text) return ''
  if (typeof text === 'string') return text.replace(CONTROL_CODES, '')
  if (Array.isArray(text)) return text.map((piece) => render(piece, withStyles)).join('')
  const inner = render(text.text, withStyles)
  return withStyles ? styleText(text.style, inner, { validateStream: false }) : inner
}

const width = (text: Text): number => render(text, false).length

/** Asked once for all lines, since it is slow. It heeds NO_COLOR and FORCE_COLOR. */
const wantsStyles = (stream: NodeJS.WriteStream): boolean => styleText('bold', 'x', { stream }) !== 'x'

export const styled = (style: Style, text: Text): Text => ({ style, text })
export const bold = (text: Text): Text => styled('bold', text)
export const dim = (text: Text): Text => styled('dim', text)

/** Lines with their columns aligned. The last column runs free. */
export function table(rows: Text[][], indent = ''): Text[] {
  const sizes = rows.map((row) => row.map(width))
  const widths: number[] = []
  for (const row of sizes) for (const [at, size] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, size)
  return sizes.map((row, index) => {
    const last = row.findLastIndex((size) => size > 0)
    return [
      indent,
      row.map((size, at) => [rows[index]?.[at] ?? '', at < last && ' '.repeat((widths[at] ?? 0) - size + 2)]),
    ]
  })
}

let statusShown = false
let held: Parameters<typeof writeLines>[] | undefined

/** Keeps progress from running through a question. What is printed during `work` follows it. */
export async function withOutputHeld<Result>(work: () => Promise<Result>): Promise<Result> {
  showStatus('')
  const waiting: typeof held = (held = [])
  try {
    return await work()
  } finally {
    held = undefined
    for (const [stream, lines] of waiting) writeLines(stream, lines)
  }
}

/** Keeps one line at the foot of a terminal, until the next is shown or anything else is printed. */
export function showStatus(text: string): void {
  if (held || !process.stderr.isTTY || process.env.TERM === 'dumb' || (!text && !statusShown)) return
  process.stderr.write(
    `\r${render(dim(text.slice(0, process.stderr.columns - 1)), wantsStyles(process.stderr))}\u001b[K`,
  )
  statusShown = text !== ''
}

/** Everything that the command line prints for people goes through here. A line that is false or null is left out. */
export function writeLines(stream: NodeJS.WriteStream, lines: Text[]): void {
  if (held) return void held.push([stream, lines])
  showStatus('')
  const shown = lines.filter((line) => line !== false && line !== null)
  const withStyles = wantsStyles(stream)
  stream.write(shown.map((line) => `${render(line, withStyles)}\n`).join(''))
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
