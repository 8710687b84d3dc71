// What Word and PowerPoint share: a paragraph is a row of runs, each with its own formatting.
import { diffArrays } from 'diff'
import { childAt, copyOf, elementsIn, type Node, put, putBeside, remove, shellOf, type Side, textIn } from './tree.ts'

/** How one format changes its text. Word's can record each change in place of making it. */
export interface Dialect {
  /** Runs that hold `text`, formatted like the run `model`, or else like the paragraph. */
  makeRuns: (paragraph: Node, model: Node | undefined, text: string, isBold: boolean) => Node[]
  /** Without a neighbour, the runs go at the paragraph's end. */
  addRuns: (paragraph: Node, runs: Node[], neighbour?: { run: Node; side: Side }) => void
  removeRun: (run: Node) => void
  /** An empty paragraph with the settings of `model`. */
  makeParagraph: (model: Node) => Node
  /** Hears of a paragraph or a row that was just put beside `anchor`. */
  added?: (block: Node, anchor: Node) => void
  /** Its text has already been removed. */
  removeParagraph: (paragraph: Node) => void
  removeRow: (row: Node) => void
  /** A heading's level, or 0. */
  levelOf: (paragraph: Node) => number
  /** Whether the program draws a number or a bullet before it. */
  isListed: (paragraph: Node) => boolean
}

const WRAPPERS = ['hyperlink', 'ins', 'moveTo', 'sdt', 'sdtContent', 'smartTag', 'fldSimple', 'customXml', 'dir', 'bdo']
const SIGNS: Record<string, string> = { tab: '\t', ptab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' }
const BOLD = /(?<![\p{L}\p{N}*\\])\*\*(?=\S)(.+?)(?<=\S)\*\*/gsu
/** A figure, a character of a script that has no spaces, a word, or any other sign. */
const TOKEN = /\d+(?:[.,]\d+)+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+|\s+|./gsu
/** Two changes with no more than this between them, such as " the ", read better as one. */
const SHORT_GAP = 5

/** The runs that show, with tracked changes taken as accepted. In a deck, a line break is a run of its own. */
export const runsOf = (parent: Node): Node[] =>
  parent.children.flatMap((one) =>
    one.name === 'r' || one.name === 'br' ? one : WRAPPERS.includes(one.name) ? runsOf(one) : [],
  )

export const textOfRun = (run: Node): string =>
  SIGNS[run.name] ?? run.children.map((one) => (one.name === 't' ? textIn(one) : (SIGNS[one.name] ?? ''))).join('')

export const textOf = (paragraph: Node): string => runsOf(paragraph).map(textOfRun).join('')

/** Evens out what a model copies inexactly, and keeps the length. */
export const foldSigns = (text: string): string =>
  text
    .replaceAll(/[‘’]/g, "'")
    .replaceAll(/[“”]/g, '"')
    .replaceAll(/[‐‑–—]/g, '-')
    .replaceAll(/\s/g, ' ')

export const fold = (text: string): string => foldSigns(text).replaceAll(/ +/g, ' ')

export const withoutBold = (text: string): string => text.replaceAll(BOLD, '$1')

/** The runs that hold exactly the characters from `from` up to `to`. Runs are cut in two where that is needed. */
export function runsBetween(dialect: Dialect, paragraph: Node, from: number, to: number): Node[] {
  const found: Node[] = []
  let start = 0
  for (const run of runsOf(paragraph).flatMap(separate)) {
    const text = textOfRun(run)
    const [first, last] = [Math.max(from - start, 0), Math.min(to - start, text.length)]
    start += text.length
    if (!text || first > last || first === text.length || last === 0) continue
    if (last - first === text.length) {
      found.push(run)
      continue
    }
    const pieces = [text.slice(0, first), text.slice(first, last), text.slice(last)].map((piece) =>
      piece ? dialect.makeRuns(paragraph, run, piece, false) : [],
    )
    putBeside(run, 'after', ...pieces.flat())
    remove(run)
    found.push(...(pieces[1] ?? []))
  }
  return found
}

/** Gives each thing in a run, such as a tab or a picture, a run of its own. */
function separate(run: Node): Node[] {
  const settings = childAt(run, 'rPr')
  const contents = elementsIn(run).filter((one) => one !== settings)
  if (contents.length < 2) return [run]
  const runs = contents.map((one) => put(shellOf(run), settings ? [copyOf(settings), one] : [one]))
  putBeside(run, 'after', ...runs)
  remove(run)
  return runs
}

/** Changes only the words that differ. New words are formatted like `model`, or else like those in their place. */
export function setText(dialect: Dialect, paragraph: Node, marked: string, model?: Node): void {
  const changes = changesBetween(textOf(paragraph), withoutBold(marked))
  const stretches = marked.split(BOLD)
  // From the end, so that the places of the earlier changes hold.
  for (const { from, to, start, end } of changes.toReversed()) {
    const old = runsBetween(dialect, paragraph, from, to)
    const before = runsBetween(dialect, paragraph, 0, from).at(-1)
    const after = runsBetween(dialect, paragraph, to, Infinity)[0]
    const worded = old.filter((run) => textOfRun(run).trim())
    const near = (worded.length > 0 ? worded : [...old, before, after]).filter((run) => run !== undefined)
    // The bold of a defined term does not spread to the words beside it.
    const like = model ?? near.find((run) => !childAt(run, 'rPr', 'b')) ?? near[0]
    let offset = 0
    const runs = stretches.flatMap((stretch, index) => {
      const text = stretch.slice(Math.max(start - offset, 0), Math.max(end - offset, 0))
      offset += stretch.length
      return text ? dialect.makeRuns(paragraph, like, text, index % 2 === 1) : []
    })
    const last = old.at(-1) ?? before
    const neighbour = last
      ? ({ run: last, side: 'after' } as const)
      : after && ({ run: after, side: 'before' } as const)
    if (runs.length > 0) dialect.addRuns(paragraph, runs, neighbour)
    old.forEach(dialect.removeRun)
  }
}

/** The old text from `from` up to `to` gives way to the new text from `start` up to `end`. */
interface Change {
  from: number
  to: number
  start: number
  end: number
}

function changesBetween(old: string, text: string): Change[] {
  const [oldTokens = [], newTokens = []] = [old, text].map((one) => one.match(TOKEN) ?? [])
  const changes: Change[] = []
  let [from, start] = [0, 0]
  const parts = diffArrays(oldTokens.map(fold), newTokens.map(fold), { maxEditLength: 2000 })
  if (!parts) return [{ from, to: old.length, start, end: text.length }]
  for (const { added, removed, count } of parts) {
    const to = from + (added ? 0 : oldTokens.splice(0, count).join('').length)
    const end = start + (removed ? 0 : newTokens.splice(0, count).join('').length)
    const last = changes.at(-1)
    if (added || removed) {
      if (last && from - last.to <= SHORT_GAP) Object.assign(last, { to, end })
      else changes.push({ from, to, start, end })
    }
    ;[from, start] = [to, end]
  }
  return changes
}
