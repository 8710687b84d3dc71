// Turns paragraphs and table rows into those that an agent wrote, with as few changes as it can.
import { diffArrays } from 'diff'
import { type Dialect, fold, runsOf, setText, textOf, textOfRun, withoutBold } from './paragraphs.ts'
import {
  attributeOf,
  childAt,
  copyOf,
  elementsIn,
  findAll,
  type Node,
  put,
  putBeside,
  remove,
  shellOf,
  type Side,
} from './tree.ts'

export const HEADING = /^\s*(#{1,6}) +/
/** A bullet, a footnote's mark, or a number such as `2.`, `(a)` or `4.3`. */
export const LABEL = /^\s*(?:[-•]|\[\^\d+\]:|\(?(?:\d+(?:\.\d+)*|[a-z]|[ivx]+)[.)]|\d+(?:\.\d+)+) +/
/** Where no label is expected, a bare decimal is one only before a sentence, and "- 5" is a negative figure. */
const FIGURE = /^\s*(?:\d+(?:\.\d+)+ +(?![*]*\p{Lu}\p{Ll})|- \p{Sc}?\d)/u

/** A line ends at a line feed, unless two spaces before it make it a break inside the paragraph. */
export const linesIn = (text: string): string[] =>
  text.split(/(?<!  )\n\s*/).map((line) => line.replaceAll('  \n', '\n'))

interface Rewriter<Item> {
  keyOf: (block: Node) => string
  keyOfItem: (item: Item) => string
  change: (block: Node, item: Item) => void
  make: (item: Item, anchor: Node, side: Side) => Node
  remove: (block: Node) => void
}

/** Keeps the blocks that stay the same, changes those most like a new item, and adds or removes the rest. */
function rewrite<Item>(blocks: Node[], items: Item[], how: Rewriter<Item>): void {
  const [oldKeys, newKeys] = [blocks.map(how.keyOf), items.map(how.keyOfItem)]
  const blockOf = new Map<number, number>()
  let [block, item, firstBlock, firstItem] = [0, 0, 0, 0]
  const pairTheChanged = (): void => {
    for (const [a, b] of pairOff(oldKeys.slice(firstBlock, block), newKeys.slice(firstItem, item)))
      blockOf.set(firstItem + b, firstBlock + a)
  }
  for (const { added, removed, count } of diffArrays(oldKeys, newKeys)) {
    if (added) item += count
    else if (removed) block += count
    else {
      pairTheChanged()
      for (let same = 0; same < count; same++) blockOf.set(item++, block++)
      ;[firstBlock, firstItem] = [block, item]
    }
  }
  pairTheChanged()

  let previous: Node | undefined
  for (const [index, one] of items.entries()) {
    const paired = blocks[blockOf.get(index) ?? -1]
    if (paired) how.change(paired, one)
    previous = paired ?? how.make(one, previous ?? (blocks[0] as Node), previous ? 'after' : 'before')
  }
  const kept = new Set(blockOf.values())
  for (const [index, one] of blocks.entries()) if (!kept.has(index)) how.remove(one)
}

/** Pairs each text of the shorter list, in order, with the text of the longer one that shares most words with it. */
function pairOff(old: string[], fresh: string[]): [old: number, fresh: number][] {
  if (old.length > fresh.length) return pairOff(fresh, old).map(([a, b]) => [b, a])
  const wordsIn = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))
  const candidates = fresh.map(wordsIn)
  let next = 0
  return old.map(wordsIn).map((words, index) => {
    const likeness = candidates
      .slice(next, fresh.length - old.length + index + 1)
      .map((other) => words.intersection(other).size / (words.union(other).size || 1))
    next += likeness.indexOf(Math.max(...likeness)) + 1
    return [index, next - 1]
  })
}

/** `hasLabels` says that the agent copied numbers and bullets with the old text, and so wrote them in the new. */
export function rewriteParagraphs(dialect: Dialect, paragraphs: Node[], lines: string[], hasLabels: boolean): void {
  /** The program draws a heading's or a list's mark itself. */
  function bare(line: string, like: Node, isNew: boolean): string {
    const own = textOf(like)
    const text = HEADING.test(own) ? line : line.replace(HEADING, '')
    const isLabel = dialect.isListed(like) && !LABEL.test(own) && (hasLabels || (isNew && !FIGURE.test(text)))
    return isLabel ? text.replace(LABEL, '') : text
  }
  const keyOf = (text: string): string => fold(withoutBold(text).replace(HEADING, '').replace(LABEL, '')).trim()
  rewrite(paragraphs, lines, {
    keyOf: (paragraph) => keyOf(textOf(paragraph)),
    keyOfItem: keyOf,
    change: (paragraph, line) => setText(dialect, paragraph, bare(line, paragraph, false)),
    make(line, anchor, side) {
      const model = modelFor(dialect, line, anchor, hasLabels)
      const paragraph = dialect.makeParagraph(model)
      putBeside(anchor, side, paragraph)
      dialect.added?.(paragraph, anchor)
      setText(dialect, paragraph, bare(line, model, true), mainRun(model))
      return paragraph
    },
    remove: (paragraph) => removeParagraph(dialect, paragraph),
  })
}

function removeParagraph(dialect: Dialect, paragraph: Node): void {
  setText(dialect, paragraph, '')
  dialect.removeParagraph(paragraph)
}

/** The nearest paragraph of the kind that the line is: a heading of its level, an item of a list, or body text. */
function modelFor(dialect: Dialect, line: string, anchor: Node, hasLabels: boolean): Node {
  const level = HEADING.exec(line)?.[1]?.length ?? 0
  const isItem = LABEL.test(line) && !FIGURE.test(line) && !LABEL.test(textOf(anchor))
  const siblings = elementsIn(anchor.parent).filter(({ name }) => name === 'p')
  const place = siblings.indexOf(anchor)
  // What follows a heading says more about the text below it than what stands above.
  const distance = (index: number): number => Math.abs(index - place - 0.25)
  const byNearness = [...siblings.entries()].sort(([a], [b]) => distance(a) - distance(b)).map(([, one]) => one)
  const fits = (one: Node): boolean =>
    dialect.levelOf(one) === level &&
    textOf(one).trim() !== '' &&
    (level > 0 || (!isItem && !hasLabels) || dialect.isListed(one) === isItem)
  return byNearness.find(fits) ?? byNearness.find((one) => level > 0 && dialect.levelOf(one) > 0) ?? anchor
}

/** The run with most text has the paragraph's usual formatting. */
const mainRun = (paragraph: Node | undefined): Node | undefined =>
  paragraph && runsOf(paragraph).toSorted((a, b) => textOfRun(b).length - textOfRun(a).length)[0]

/** A row's cells as the reader shows them, where a Word cell that spans columns is followed by blanks. */
function cellsOf(row: Node): (Node | undefined)[] {
  const blanks = (setting: Node | undefined, less: number): undefined[] =>
    Array.from({ length: Math.min(Number(attributeOf(setting, 'val') ?? 0) - less, 64) }, () => undefined)
  const cellsIn = (parent: Node): Node[] => parent.children.flatMap((one) => (one.name === 'tc' ? one : cellsIn(one)))
  return [
    ...blanks(childAt(row, 'trPr', 'gridBefore'), 0),
    ...cellsIn(row).flatMap((cell) => [cell, ...blanks(childAt(cell, 'tcPr', 'gridSpan'), 1)]),
  ]
}

const paragraphsIn = (cell: Node | undefined): Node[] => (cell ? findAll(cell, 'p') : [])
const keyOfCell = (text: string): string => fold(withoutBold(text).replaceAll('• ', '')).trim()
export const keyOfCells = (cells: string[]): string => cells.map(keyOfCell).join('|').replace(/\|+$/, '')
const textOfCell = (cell: Node | undefined): string => paragraphsIn(cell).map(textOf).join(' ')
export const keyOfRow = (row: Node): string => keyOfCells(cellsOf(row).map(textOfCell))

export function rewriteRows(dialect: Dialect, rows: Node[], items: string[][]): void {
  function setCells(row: Node, texts: string[], model?: Node): void {
    const [cells, models] = [cellsOf(row), model && cellsOf(model)]
    for (const [index, text] of texts.entries()) {
      if (keyOfCell(text) === keyOfCell(textOfCell(cells[index]))) continue
      const [first, ...others] = paragraphsIn(cells[index])
      if (!first) throw new RangeError(`The table has no cell of its own for "${text}".`)
      const filled = [first, ...others].filter((one) => textOf(one).trim())
      if (filled.length > 1) rewriteParagraphs(dialect, filled, text.split(/\s*• |\n/).filter(Boolean), false)
      else setText(dialect, filled[0] ?? first, text, mainRun(paragraphsIn(models?.[index])[0]))
    }
  }
  rewrite(rows, items, {
    keyOf: keyOfRow,
    keyOfItem: keyOfCells,
    change: setCells,
    make(texts, anchor, side) {
      // A header or a total is no model for an ordinary row.
      const all = elementsIn(anchor.parent).filter(({ name }) => name === 'tr')
      const model = all[Math.max(all.indexOf(anchor) - Number(side === 'before'), 1)] ?? anchor
      const row = emptyLike(dialect, model)
      putBeside(anchor, side, row)
      dialect.added?.(row, anchor)
      setCells(row, texts, model)
      return row
    },
    remove(row) {
      for (const paragraph of paragraphsIn(row)) setText(dialect, paragraph, '')
      dialect.removeRow(row)
    },
  })
}

function emptyLike(dialect: Dialect, model: Node): Node {
  const row = put(
    shellOf(model),
    elementsIn(model)
      .filter(({ name }) => name !== 'extLst')
      .map(copyOf),
  )
  row.open = row.open.replaceAll(/\s\w+:(?:paraId|textId)="\w*"/g, '')
  for (const cell of cellsOf(row)) {
    const [first] = paragraphsIn(cell)
    const holder = childAt(cell, 'txBody') ?? cell
    if (!holder || !first) continue
    holder.children = holder.children.filter(({ name }) => /^(?:tcPr|bodyPr|lstStyle)$/.test(name))
    put(holder, [dialect.makeParagraph(first)])
  }
  findAll(row, 'ins', 'del', 'vMerge', 'tblHeader', 'trPrChange', 'tcPrChange').forEach(remove)
  return row
}
