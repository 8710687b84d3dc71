// Finds the text that an agent names, which it copied from the Markdown that the reader shows.
import { MusterError } from '../../../contract/errors.ts'
import { clip, oneLine } from '../../../contract/format.ts'
import type { TextEdit } from '../revision.ts'
import { type Dialect, fold, foldSigns, textOf, withoutBold } from './paragraphs.ts'
import { HEADING, keyOfCells, keyOfRow, LABEL, linesIn, rewriteParagraphs, rewriteRows } from './rewrite.ts'
import { childAt, elementsIn, enclosing, findAll, type Node } from './tree.ts'

/** From an offset in the first of these paragraphs up to one in the last. */
export interface Match {
  paragraphs: Node[]
  from: number
  to: number
  /** The table rows, where whole rows were named. */
  rows?: Node[]
}

interface Editable {
  dialect: Dialect
  /** The parts in which an edit is looked for. */
  partsFor: (edit: TextEdit) => Node[]
  comment: (match: Match, text: string) => void
}

const MARKS: [RegExp, string][] = [
  [/\[\^\d+\](?!:)/g, ''],
  [/\[([^\]]*)\]\([^)\s]*\)/g, '$1'],
  [/(?<![*\\])\*(?![*\s])([^*\n]*[^*\s\\])\*(?!\*)/g, '$1'],
  [/~~/g, ''],
  [/\\([*`\]\\|])/g, '$1'],
]
const withoutMarks = (text: string): string => MARKS.reduce((rest, [mark, kept]) => rest.replaceAll(mark, kept), text)
/** The reader shows a line break in a cell as `<br>`. Here it is two spaces before the end of a line. */
const withBreaks = (text: string): string => text.replaceAll(/ *<br ?\/?> */g, '  \n')
const withoutLabels = (text: string): string =>
  text
    .split('\n')
    .map((line) => line.replace(HEADING, '').replace(LABEL, ''))
    .join('\n')

/** Makes the edits in turn. It tries them all before it throws, so that one reply can mend every mistake. */
export function applyEdits(file: Editable, edits: TextEdit[]): void {
  const faults = edits.flatMap((edit, index) => {
    try {
      applyEdit(file, edit)
      return []
    } catch (error) {
      if (!(error instanceof RangeError)) throw error
      return `Edit ${index + 1} ("${clip(oneLine(edit.old), 60)}"): ${error.message}`
    }
  })
  if (faults.length > 0)
    throw new MusterError(
      'invalid',
      `Nothing was changed.\n${faults.join('\n')}`,
      'Mend these, and send all the edits again.',
    )
}

function applyEdit({ dialect, partsFor, comment }: Editable, edit: TextEdit): void {
  if (edit.new === undefined && !edit.comment) throw new RangeError('It has neither `new` nor `comment`.')
  const { matches, isMarkdown, hasLabels } = search(partsFor(edit), withBreaks(edit.old))
  // A text box is stored twice, once for older programs, and both must change.
  const shown = matches.filter(({ paragraphs }) => !paragraphs.some((one) => enclosing(one, 'Fallback')))
  if (shown.length === 0) throw new RangeError('The text is not in the file. Copy a short piece of it exactly.')
  if (shown.length > 1 && !edit.all)
    throw new RangeError(`The text is there ${shown.length} times. Add the words around it, or set all to true.`)
  if (edit.comment) for (const match of shown) comment(match, edit.comment)
  if (edit.new === undefined) return

  const text = withBreaks(isMarkdown ? withoutMarks(edit.new) : edit.new)
  for (const group of neighbouring(matches)) {
    const [{ rows }] = group
    if (rows) {
      rewriteRows(dialect, rows, rowsIn(text))
      continue
    }
    const paragraphs = [...new Set(group.flatMap((match) => match.paragraphs))]
    if (new Set(paragraphs.map((one) => enclosing(one, 'tc'))).size > 1)
      throw new RangeError('The text runs across table cells. Name text in one cell, or whole rows as | a | b |.')
    const lines = replaced(paragraphs, group, linesIn(text.replaceAll('\r', '')))
    rewriteParagraphs(dialect, paragraphs, lines, hasLabels)
  }
}

/** Takes the text as it stands, then without Markdown's marks, and then without numbers and bullets too. */
function search(parts: Node[], old: string): { matches: Match[]; isMarkdown: boolean; hasLabels: boolean } {
  const plain = withoutMarks(withoutBold(old))
  const rows = /^\s*\|/.test(old) ? parts.flatMap((part) => findRows(part, rowsIn(withoutMarks(old)))) : []
  if (rows.length > 0) return { matches: rows, isMarkdown: true, hasLabels: false }
  const flows = parts.flatMap(flowsOf)
  const unheaded = plain.replaceAll(new RegExp(HEADING, 'gm'), '')
  for (const [index, text] of [old, unheaded, withoutLabels(plain)].entries()) {
    const matches = text.trim() ? flows.flatMap((flow) => findText(flow, text)) : []
    if (matches.length > 0) return { matches, isMarkdown: index > 0, hasLabels: index > 1 }
  }
  return { matches: [], isMarkdown: false, hasLabels: false }
}

/** The paragraphs with text, in lists that are each read as one: the body, a text box, a shape or a footnote. */
function flowsOf(part: Node): Node[][] {
  const flowOf = (paragraph: Node): Node | undefined =>
    ['txbxContent', 'txBody', 'footnote', 'endnote'].map((name) => enclosing(paragraph, name)).find(Boolean)
  return [
    ...Map.groupBy(
      findAll(part, 'p').filter((one) => textOf(one).trim()),
      flowOf,
    ).values(),
  ]
}

function findText(flow: Node[], text: string): Match[] {
  const texts = flow.map(textOf)
  let length = 0
  const starts = texts.map((one) => (length += one.length + 1) - one.length - 1)
  const pattern = new RegExp(
    fold(text.replaceAll(/^\s*\n|\n\s*$/g, ''))
      .replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&')
      .replaceAll(' ', ' +'),
    'g',
  )
  return Array.from(foldSigns(texts.join(' ')).matchAll(pattern), ({ 0: found, index }) => {
    const end = index + found.length
    // The space between two paragraphs belongs to neither.
    const first = starts.findLastIndex((start) => start <= index + Number(found.startsWith(' ')))
    const last = starts.findLastIndex((start) => start < end)
    const from = Math.max(index - (starts[first] ?? 0), 0)
    return { paragraphs: flow.slice(first, last + 1), from, to: end - (starts[last] ?? 0) }
  })
}

function rowsIn(text: string): string[][] {
  return text
    .split(/(?<![^|\s] {2})\n/)
    .filter((line) => line.trim() && !/^\s*(?:\| *:?-+:? *)+\|\s*$/.test(line))
    .map((line) =>
      line
        .trim()
        .replaceAll(/^\||\|$/g, '')
        .split('|')
        .map((cell) => cell.trim()),
    )
}

function findRows(part: Node, wanted: string[][]): Match[] {
  const keys = wanted.map(keyOfCells)
  return findAll(part, 'tbl').flatMap((table) => {
    const all = elementsIn(table).filter((row) => row.name === 'tr' && !childAt(row, 'trPr', 'del'))
    const found = all.map(keyOfRow)
    return found.flatMap((_, start) => {
      if (keys.length === 0 || keys.some((key, index) => key !== found[start + index])) return []
      const rows = all.slice(start, start + keys.length)
      return { rows, paragraphs: rows.flatMap((row) => findAll(row, 'p')), from: 0, to: Infinity }
    })
  })
}

/** Matches that share a paragraph are replaced together. */
function neighbouring(matches: Match[]): [Match, ...Match[]][] {
  const groups: [Match, ...Match[]][] = []
  for (const match of matches) {
    const group = groups.at(-1)
    if (group && group.at(-1)?.paragraphs.at(-1) === match.paragraphs[0]) group.push(match)
    else groups.push([match])
  }
  return groups
}

/** The whole text of these paragraphs, a line each, with `lines` in the place of every match. */
function replaced(paragraphs: Node[], matches: Match[], lines: string[]): string[] {
  const texts = paragraphs.map(textOf)
  for (const { paragraphs: covered, from, to } of matches.toReversed()) {
    const first = paragraphs.indexOf(covered[0] as Node)
    const [before, after] = [texts[first]?.slice(0, from), texts[first + covered.length - 1]?.slice(to)]
    const joined = lines.with(0, `${before}${lines[0]}`)
    texts.splice(first, covered.length, ...joined.with(-1, `${joined.at(-1)}${after}`))
  }
  return texts.filter((text) => text.trim())
}
