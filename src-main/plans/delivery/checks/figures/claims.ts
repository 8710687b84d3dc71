import { visibleText } from '../markdown.ts'

/** A sentence, a table's row, or a cell of a row whose cells have citations of their own. */
export interface Claim {
  /** What a reader sees of it, without its citations. */
  text: string
  /** Its citations, each with its place in `text`. A run of citations shares one place. */
  notes: { at: number; text: string }[]
  /** For a part of a table: its row and the rows above it, each as cells. */
  table?: { row: string[]; above: string[][]; firstColumn: number }
}

const DEFINITION = /^\s*\[\^([^\]]+)\]:\s*(.*)/
const MARK = /\[\^([^\]\s]+)\]/g
/** A bracket with one level of brackets or quotes inside it. */
const BRACKET = /\((?:"[^"\n]{0,1000}"|\([^()]{0,200}\)|[^()"]){1,1000}\)|\[(?!\^)[^[\]]{1,1000}\]/g
const ABBREVIATION = String.raw`\b(?:vs|approx|ca?|e\.g|i\.e|incl|excl|no|nr|p|pp|art|max|min|bzw|mio|mrd|inc|ltd|co|dr|mr|mrs|ms|st)\.`
const SENTENCE_END = new RegExp(
  String.raw`(?<=[.!?][*_"”)]*(?:\[\^[^\]\s]+\])*)(?<!${ABBREVIATION})\s+(?!\[\^)|(?<=。)(?!\[\^)`,
  'i',
)
const BLOCK_START = /^\s*(?:[-*+>|#]|\d+[.)] |:::|\[\^)/
const SOURCES_LINE = /^[\s*_]*(?:sources?|quellen?):/i

/** Each footnote's text by its label. */
export function footnotesOf(markdown: string): Map<string, string> {
  return new Map(
    markdown.split('\n').flatMap((line): [string, string][] => {
      const [, label, text = ''] = DEFINITION.exec(line) ?? []
      return label ? [[label, text]] : []
    }),
  )
}

/** Cuts a document into claims. `cites` tells whether a bracket or a cell is a citation. */
export function findClaims(markdown: string, cites: (text: string) => boolean): Claim[] {
  const notes = footnotesOf(markdown)
  function asMark(citation: string): string {
    const label = `inline-${notes.size}`
    notes.set(label, citation)
    return `[^${label}]`
  }
  const withMarks = (text: string): string =>
    text.replaceAll(BRACKET, (bracket) => (cites(bracket) ? asMark(bracket) : bracket))

  function toClaim(marked: string, table?: Claim['table']): Claim {
    const claim: Claim = { text: '', notes: [], table }
    for (const [index, piece] of marked.split(MARK).entries()) {
      if (index % 2 === 0) claim.text += piece.trim() && visibleText(piece)
      else claim.notes.push({ at: claim.text.length, text: notes.get(piece) ?? '' })
    }
    return claim
  }

  const claims: Claim[] = []
  let rows: string[][] = []
  for (const block of blocksOf(markdown)) {
    if (!block.trimStart().startsWith('|')) {
      rows = []
      const prose = withMarks(
        block.replaceAll(/^\s*(?:(?:[-*+>]|#+|\d+(?:\.\d+)*[.)]|(?<=# )[\d.]+) )+|\{[^{}]*\}/g, ''),
      )
      if (!SOURCES_LINE.test(prose)) claims.push(...prose.split(SENTENCE_END).map((sentence) => toClaim(sentence)))
      continue
    }
    if (/^[\s|:-]+$/.test(block)) continue
    const cells = block
      .trim()
      .replaceAll(/^\||\|$/g, '')
      .split(/(?<!\\)\|/)
      .map((cell) => withMarks(cell))
      .map((cell) => (cites(cell) ? asMark(cell) : cell))
    const row = cells.map((cell) => visibleText(cell))
    const table = { row, above: rows.slice(1).slice(-100), firstColumn: 0 }
    if (cells.filter((cell) => cell.includes('[^')).length <= 1) claims.push(toClaim(cells.join('|'), table))
    else claims.push(...cells.map((cell, firstColumn) => toClaim(cell, { ...table, firstColumn })))
    rows.push(row)
  }
  return claims
}

/** Paragraphs, list items and rows, each on one line. The front matter and the footnotes are left out. */
function blocksOf(markdown: string): string[] {
  const blocks = ['']
  for (const line of markdown.replace(/^---\n.*?\n---\n/s, '').split('\n')) {
    const last = blocks.at(-1) ?? ''
    const runsOn = line.trim() && last.trim() && !BLOCK_START.test(line) && !/^\s*(?:[#|]|:::)/.test(last)
    if (runsOn) blocks[blocks.length - 1] += ` ${line.trim()}`
    else blocks.push(line)
  }
  return blocks.filter((block) => !DEFINITION.test(block))
}
