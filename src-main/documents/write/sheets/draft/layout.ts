// Where each block lands. An author must be able to work that out, so no rule here depends on a measurement.
import { MusterError } from '../../../../contract/errors.ts'
import { type Area, areaAt, areaOf, isOnSheet, overlap, type Place, rangeOf } from '../../../formulas/syntax.ts'
import { type Block, childrenOf, everyBlock, type Inline, plainText, type Tone } from '../../markdown/blocks.ts'
import { fencedBlock } from '../../markdown/fences.ts'
import type { Piece, Role, Sheet, SheetChart } from '../types.ts'
import { NO_SETTINGS, type Settings, splitSettings } from './settings.ts'
import { asText, placeCell, placeTable } from './table.ts'

const CHART_ROWS = 15
/** Of a side-by-side part that has no table. */
const LANE_COLUMNS = 5

/** A sheet's charts and key figures may hold formulas, so they are kept as they were written. */
export const readFence: typeof fencedBlock = (language, source, inline) => {
  if (/^chart$/i.test(language)) return { kind: 'group', role: 'chart', blocks: [{ kind: 'code', text: source }] }
  if (!/^kpi$/i.test(language)) return fencedBlock(language, source, inline)
  const rows = source
    .split('\n')
    .map((line) => line.trim().replaceAll(/^\||\|$/g, ''))
    .filter(Boolean)
  const cards = rows.map((line): Block[] =>
    line.split('|').map((part) => ({ kind: 'paragraph', spans: inline(part.trim()) })),
  )
  return { kind: 'group', role: 'kpi', blocks: cards.map((blocks) => ({ kind: 'quote', blocks })) }
}

const isGroup = (block: Block | undefined, role: string): boolean => block?.kind === 'group' && block.role === role
const spansOf = (block: Block | undefined): Inline[] => (block && 'spans' in block ? block.spans : [])
const chartOf = (block: Block): SheetChart[] =>
  childrenOf(block).flatMap((code) => (code.kind === 'code' ? { source: code.text } : []))

/** Whether the blocks are only words, with no table, chart or key figures. */
export const isProse = (blocks: Block[]): boolean =>
  !everyBlock(blocks).some((block) => block.kind === 'table' || isGroup(block, 'chart') || isGroup(block, 'kpi'))

/** `heading` is the one that names the sheet. */
export function layOut(name: string, heading: Inline[], blocks: Block[], remarks: string[]): Sheet {
  const own = splitSettings(heading)
  const pieces: Piece[] = []
  let at: Place = { row: 0, column: 0 }
  /** Whether an empty row is due before the next block. */
  let isParted = false
  /** What the headings since the last table say of the next one. */
  let pending = { names: [plainText(own.spans), name], settings: own.settings }

  const start = (): Place => {
    if (isParted) at = { ...at, row: at.row + 1 }
    isParted = true
    return at
  }
  const add = (piece: Piece): void => {
    if (!isOnSheet(piece.area))
      throw new MusterError('limit', `The sheet ${name} has more rows or columns than Excel takes.`, 'Split it.')
    pieces.push(piece)
    at = { ...at, row: piece.area.bottom + 1 }
  }
  const moveTo = ({ at: address }: Settings): void => {
    if (address === undefined) return
    if (!/^[a-z]{1,3}[1-9]\d*$/i.test(address))
      throw new MusterError('invalid', `at=${address} names no cell.`, 'Write it as {at=E4}.')
    at = { row: areaOf(address).top, column: areaOf(address).left }
    isParted = false
  }
  const line = (spans: Inline[], role: Role, tone?: Tone): void => {
    const cell = { ...placeCell(splitSettings(spans), start(), role, asText), tone }
    add({ kind: 'text', area: areaAt(cell), cell })
  }
  const charts = (found: SheetChart[]): void => {
    const area = areaAt(start())
    add({ kind: 'charts', area: { ...area, bottom: area.top + CHART_ROWS - 1 }, charts: found })
  }

  function place(block: Block): void {
    if (block.kind === 'heading') {
      const { spans, settings } = splitSettings(block.spans)
      moveTo(settings)
      pending = { names: [plainText(spans), ...pending.names], settings: { ...pending.settings, ...settings } }
      line(spans, pieces.length === 0 ? 'title' : 'heading')
      isParted = false
    } else if (block.kind === 'paragraph') {
      const { spans, settings } = splitSettings(block.spans)
      moveTo(settings)
      const [first, second] = pieces
      const isTitled = first?.kind === 'text' && first.cell.role === 'title'
      // The first sentence that is calculated, above all tables, is the sheet's answer.
      const isVerdict =
        isTitled &&
        spans.length === 1 &&
        !!spans[0]?.code &&
        spans[0].text.startsWith('=') &&
        pieces.every((piece) => piece.kind === 'figures' || (piece.kind === 'text' && !piece.cell.source))
      if (spans.length > 0) line(block.spans, isVerdict ? 'verdict' : isTitled && !second ? 'lead' : 'text')
      else pending.settings = { ...pending.settings, ...settings }
    } else if (block.kind === 'table') {
      if (block.caption.length > 0) place({ kind: 'heading', level: 3, spans: block.caption })
      const { names, settings } = pending
      const draft = {
        rows: block.rows.map((row) => row.map(splitSettings)),
        aligns: block.columns.map(({ align }) => align),
        names: [settings.name ?? '', ...names].filter(Boolean),
        settings,
      }
      const table = placeTable(draft, name, start())
      add({ kind: 'table', area: { ...table.whole }, table })
      pending = { names: [], settings: NO_SETTINGS }
    } else if (block.kind === 'list') placeList(block)
    else if (block.kind === 'callout') {
      const title = block.title.length > 0 ? [{ text: `${plainText(block.title)}  `, bold: true }] : []
      const lines = everyBlock(block.blocks)
        .map(spansOf)
        .filter(({ length }) => length > 0)
      line(
        [...title, ...lines.flatMap((spans, index) => (index > 0 ? [{ text: '\n' }, ...spans] : spans))],
        'text',
        block.tone,
      )
      for (const inner of block.blocks) if (!isProse([inner])) place(inner)
    } else if (block.kind === 'code') line([{ text: block.text }], 'text')
    else if (block.kind === 'columns') placeLanes(block.columns.map((lane) => lane.blocks))
    else if (isGroup(block, 'chart')) charts(chartOf(block))
    else if (isGroup(block, 'kpi')) placeFigures(childrenOf(block).map((card) => childrenOf(card).map(spansOf)))
    else if ('blocks' in block) block.blocks.forEach(place)
    else if (!['rule', 'break', 'contents'].includes(block.kind))
      remarks.push(`A sheet cannot show a ${block.kind} block, so one on ${name} was left out.`)
  }

  function placeList({ items, start: first }: Block & { kind: 'list' }): void {
    for (const [index, [lead, ...rest]] of items.entries()) {
      if (index > 0) isParted = false
      line([{ text: first === null ? '•  ' : `${first + index}.  ` }, ...spansOf(lead)], 'text')
      for (const block of lead && !('spans' in lead) ? [lead, ...rest] : rest) {
        isParted = false
        place(block)
      }
    }
  }

  function placeFigures(items: Inline[][][]): void {
    if (items.length === 0) return
    const { row, column } = start()
    const cards = items.map(([value = [], label = [], note = []], index) => {
      const cell = (spans: Inline[], offset: number, role: Role): ReturnType<typeof placeCell> =>
        placeCell(
          splitSettings(spans),
          { row: row + offset, column: column + index },
          role,
          role === 'figure' ? undefined : asText,
        )
      return [cell(label, 0, 'label'), cell(value, 1, 'figure'), cell(note, 2, 'note')]
    })
    add({ kind: 'figures', area: { top: row, left: column, bottom: row + 2, right: column + items.length - 1 }, cards })
  }

  function placeLanes(lanes: Block[][]): void {
    if (lanes.flat().every((block) => isGroup(block, 'chart')))
      return lanes.length > 0 ? charts(lanes.flat().flatMap(chartOf)) : undefined
    const { row, column } = start()
    let [next, bottom] = [column, row]
    for (const lane of lanes) {
      const before = pieces.length
      ;[at, isParted] = [{ row, column: next }, false]
      lane.forEach(place)
      const tables = pieces.slice(before).filter(({ kind }) => kind === 'table' || kind === 'figures')
      next = (tables.length > 0 ? Math.max(...tables.map(({ area }) => area.right)) : next + LANE_COLUMNS - 1) + 2
      bottom = Math.max(bottom, at.row)
    }
    ;[at, isParted] = [{ row: bottom, column }, true]
  }

  moveTo(own.settings)
  inOrder(blocks).forEach(place)
  spread(name, pieces)
  return { name, settings: own.settings, pieces }
}

/** Without a title, the first table starts at A1, whatever was written before it. */
function inOrder(blocks: Block[]): Block[] {
  const first = blocks.findIndex((block) => block.kind === 'table')
  const isPlaced = blocks
    .slice(0, first)
    .some(
      (block) =>
        block.kind === 'heading' || block.kind === 'columns' || splitSettings(spansOf(block)).settings !== NO_SETTINGS,
    )
  return first <= 0 || isPlaced ? blocks : [...blocks.slice(first, first + 1), ...blocks.toSpliced(first, 1)]
}

/** Widens all but tables up to the next block, or to the sheet's last column. */
function spread(sheet: string, pieces: Piece[]): void {
  // Lines of text at the left edge are most of a long sheet's pieces, and never stand in another's way.
  const solid = pieces.filter(({ kind, area }) => kind !== 'text' || area.left > 0)
  const edge = pieces.reduce((most, { area }) => Math.max(most, area.right), 0)
  const last = solid.reduce(
    (most, { kind, area }) =>
      Math.max(most, kind !== 'table' && area.left > 0 && area.left + 2 > edge ? area.left + LANE_COLUMNS - 1 : 0),
    edge,
  )
  const starts = new Set<string>()
  for (const piece of pieces) {
    const { area } = piece
    const free: Area = { ...area, right: last }
    const others = solid.filter((other) => other !== piece && overlap(other.area, free))
    const clash = others.find((other) => overlap(other.area, area)) ?? (starts.has(rangeOf(area)) ? piece : undefined)
    if (clash)
      throw new MusterError(
        'invalid',
        `On the sheet ${sheet}, the blocks at ${rangeOf(area)} and ${rangeOf(clash.area)} overlap.`,
        'Move one with {at=…}.',
      )
    starts.add(rangeOf(area))
    const right = Math.max(area.right, Math.min(last, ...others.map((other) => other.area.left - 2)))
    if (piece.kind === 'text') piece.cell.right = right
    if (piece.kind !== 'table') area.right = right
    // A last column of remarks takes the free room, so that it does not widen a column that other tables need.
    else if (
      right > area.right &&
      piece.table.rows.some((cells) => !cells.at(-1)?.source && plainText(cells.at(-1)?.spans ?? []).length > 30)
    )
      for (const cell of piece.table.rows.flatMap((cells) => cells.slice(-1))) cell.right = right
  }
}
