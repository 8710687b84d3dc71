import { mix } from '../../../contract/color.ts'
import type { Theme } from '../look.ts'
import { type Block, type FormField, type Inline, plainText, splitLines } from '../markdown/blocks.ts'
import { type Border, type Cell, type Element, type Grid, type Room, type Run, sum, text, trimmed } from './elements.ts'
import { heightOf, widthOf } from './measure.ts'

const GAP = 9
/** A card with less room for its text gets smaller type. */
const NARROW_CARD = 190
const PADDING = 10
/** Enough for handwriting. */
export const WRITING_HEIGHT = 22

/** Arranges the blocks inside a panel, at this width. */
export type Inside = (blocks: Block[], width: number) => Element[]
type BlockOf<Kind> = Extract<Block, { kind: Kind }>

export const writingLine = (theme: Theme): Border => ({ color: mix(theme.muted, '#ffffff', 0.3), width: 0.5 })

export const spaceAround = ({ styles }: Room): number => styles.Normal.after + 3

function panel(widths: number[], rows: Cell[][], room: Room): Grid {
  const grid: Grid = { kind: 'grid', widths, rows, before: spaceAround(room), after: spaceAround(room) }
  const isTall = heightOf([grid], room) > room.height * 0.5
  return { ...grid, whole: !isTall, splits: isTall }
}

/** Cells side by side, with a gap between them. */
function sideBySide(cells: Cell[], widths: number[], gap: number, room: Room): Grid {
  const row = widths.flatMap((_, at) => [{ elements: [] }, cells[at] ?? { elements: [] }]).slice(1)
  return panel(widths.flatMap((width) => [gap, width]).slice(1), [row], room)
}

/** Cards in even rows of at most `most`. */
function cardRows<Item>(
  items: Item[],
  most: number,
  room: Room,
  card: (item: Item, width: number) => Element[],
): Grid[] {
  const rows = Math.ceil(items.length / most)
  const across = Math.ceil(items.length / rows)
  const width = (room.width - GAP * (across - 1)) / across
  const cells = items.map((item): Cell => ({
    elements: trimmed(card(item, width - 2 * PADDING)),
    fill: room.theme.tint,
    borders: { top: { color: room.theme.accent, width: 2 } },
    padding: [7, PADDING, 8, PADDING],
  }))
  return Array.from({ length: rows }, (_, row) => ({
    ...sideBySide(cells.slice(row * across), Array<number>(across).fill(width), GAP, room),
    ...(row < rows - 1 && { after: GAP }),
  }))
}

export function callout({ tone, title, blocks }: BlockOf<'callout'>, room: Room, inside: Inside): Grid {
  const color = room.theme.tones[tone]
  const heading = title.length > 0 ? [text('Panel Title', title, { color })] : []
  const cell: Cell = {
    elements: trimmed([...heading, ...inside(blocks, room.width - 2 * PADDING - 2)]),
    fill: mix(color, '#ffffff', tone === 'important' ? 0.87 : 0.93),
    borders: { start: { color, width: 3 } },
    padding: [7, PADDING, 7, PADDING + 2],
  }
  return panel([room.width], [[cell]], room)
}

export function quote(blocks: Block[], room: Room, inside: Inside): Grid {
  const elements = inside(blocks, room.width - 14).map((one) =>
    one.kind === 'text' && one.style === 'Normal' ? { ...one, style: 'Quote' as const } : one,
  )
  const borders = { start: { color: mix(room.theme.accent, '#ffffff', 0.6), width: 2 } }
  return panel([room.width], [[{ elements: trimmed(elements), borders, padding: [2, 0, 2, 14] }]], room)
}

export function code(source: string, room: Room): Grid {
  const elements = [text('Code', source.replaceAll('\t', '    '))]
  return panel([room.width], [[{ elements, fill: '#f4f5f7', padding: [7, PADDING, 7, PADDING] }]], room)
}

export function columns(block: BlockOf<'columns'>, room: Room, inside: Inside): Grid[] {
  if (block.cards) {
    return cardRows(block.columns, room.width > 600 ? 4 : 3, room, ({ blocks }, width) =>
      inside(blocks, width).map((one) => {
        if (one.kind !== 'text') return one
        const isHeading = room.styles[one.style].level
        if (isHeading) return { ...one, style: 'Panel Title' }
        return width < NARROW_CARD ? { ...one, size: room.styles['Table Text'].size } : one
      }),
    )
  }
  const gap = Math.min(2 * GAP, room.width / block.columns.length / 5)
  const widths = block.columns.map(({ share }) => share * (room.width - gap * (block.columns.length - 1)))
  const cells = block.columns.map(({ blocks }, at) => ({ elements: trimmed(inside(blocks, widths[at] ?? 0)) }))
  return cells.length > 0 ? [sideBySide(cells, widths, gap, room)] : []
}

export function figures({ items }: BlockOf<'figures'>, room: Room): Grid[] {
  const style = room.styles['Key Figure']
  const widest = items.reduce((most, { value }) => Math.max(most, widthOf([{ text: value }], style)), 1)
  return cardRows(items, Math.max(1, Math.floor(room.width / 105)), room, ({ value, label, note }, width) => [
    text('Key Figure', value, { size: Math.max(11, Math.floor(style.size * Math.min(1, (0.95 * width) / widest))) }),
    text('Table Text', [{ text: label, bold: true }]),
    ...(note ? [text('Small', note)] : []),
  ])
}

/** Boxes with a small label and room to write. Each row has its own widths, so a box spans the columns that it covers. */
export function form(rows: FormField[][], room: Room): Grid {
  const endsOf = (row: FormField[]): number[] =>
    row.map((_, at) => Math.round(sum(row.slice(0, at + 1).map(({ share }) => share)) * 100))
  const edges = [...new Set([0, ...rows.flatMap(endsOf)])].sort((a, b) => a - b)
  const line = writingLine(room.theme)
  const cells = rows.map((row) => {
    const ends = [0, ...endsOf(row)].map((end) => edges.indexOf(end))
    return row.map(({ label, content, lines, share }, at): Cell => {
      const height = WRITING_HEIGHT - 4
      const input: Element = { kind: 'input', width: share * room.width - 12, height, description: plainText(label) }
      // Ruled lines guide a hand. The box's own edge is the last of them.
      const ruled = (): Element => {
        const one = { ...input, height: WRITING_HEIGHT - 2 }
        const rows = Array.from({ length: lines }, (_, line): Cell[] => [
          { elements: [one], borders: line < lines - 1 ? { bottom: { color: room.theme.rule, width: 0.5 } } : {} },
        ])
        return { kind: 'grid', widths: [share * room.width - 12], rows }
      }
      const filled =
        content.length > 0
          ? [text('Table Text', named(spaceChoices(content), label), { before: 2, after: 2, line: 1.15 })]
          : []
      return {
        elements: [
          ...(label.length > 0 ? [text('Field Label', label)] : []),
          ...filled,
          ...(lines > 1 ? [ruled()] : filled.length === 0 ? [input] : []),
        ],
        span: Math.max(1, (ends[at + 1] ?? 0) - (ends[at] ?? 0)),
        borders: { top: line, start: line, bottom: line, end: line },
        padding: [3, 6, 2, 6],
      }
    })
  })
  const widths = edges.slice(1).map((edge, at) => ((edge - (edges[at] ?? 0)) * room.width) / 100)
  return { ...panel(widths, cells, room), splits: false, before: 2 }
}

/** Names each box by its question too, since a form has many a "Yes". */
const named = (spans: Run[], label: Inline[]): Run[] =>
  spans.map((span, at) =>
    span.tick === undefined ? span : { ...span, name: `${plainText(label)} ${spans[at + 1]?.text ?? ''}` },
  )

/** Sets the choices of a line apart, and keeps each box with its words. */
export function spaceChoices(spans: Run[]): Run[] {
  return spans.map((span, at) => {
    const [follows, precedes] = [spans[at - 1], spans[at + 1]].map((one) => one?.tick !== undefined)
    if (span.tick !== undefined || span.math) return span
    const words = span.text.trimEnd()
    const joined = !follows
      ? span.text
      : words.length < 30 && precedes
        ? words.replaceAll(' ', '\u00a0')
        : span.text.replace(/^ /, '\u00a0')
    return {
      ...span,
      text: precedes && !span.text.endsWith('\n') ? `${joined.trimEnd()}\u00a0\u00a0\u00a0\u00a0 ` : joined,
    }
  })
}

export function answerLines(count: number, question: string, room: Room): Grid {
  const input: Element = { kind: 'input', width: room.width, height: WRITING_HEIGHT, description: question }
  const rows = Array.from({ length: count }, () => [
    { elements: [input], borders: { bottom: writingLine(room.theme) } },
  ])
  return { kind: 'grid', widths: [room.width], rows, whole: count <= 16, before: 0, after: spaceAround(room) }
}

export function rule(room: Room): Grid {
  const cell = { elements: [], borders: { bottom: { color: room.theme.rule, width: 0.5 } } }
  return { kind: 'grid', widths: [room.width], rows: [[cell]], before: 4, after: 10 }
}

/** Lines that each start with a bold label, as at the head of a memo, with their values aligned. */
export function details(spans: Inline[], room: Room): Grid | undefined {
  const lines = splitLines(spans)
  const isLabelled = ([label, value]: Inline[]): boolean =>
    !!label?.bold && label.text.length < 28 && !!value && (label.text.endsWith(':') || value.text.startsWith(':'))
  if (lines.length < 2 || !lines.every(isLabelled) || spans.some(({ blank, push }) => blank ?? push)) return undefined
  const labels = lines.map(([label]) => [{ text: label?.text.replace(/:?$/, ':') ?? '', bold: true }])
  const width = Math.min(room.width / 2, 14 + Math.max(...labels.map((label) => widthOf(label, room.styles.Normal))))
  const rows = lines.map(([, first, ...rest], at) =>
    [
      text('Normal', labels[at] ?? [], { color: room.theme.heading }),
      text('Normal', [{ ...first, text: first?.text.replace(/^:?\s*/, '') ?? '' }, ...rest]),
    ].map((one): Cell => ({ elements: trimmed([one]), padding: [1, 0, 1, 0] })),
  )
  return { ...panel([width, room.width - width], rows, room), before: 0, after: 9 }
}

/** A list whose items hang on a line: numbered steps, or events after the bold date that starts each. */
export function sequence(items: Block[][], isTimeline: boolean, room: Room, inside: Inside): Grid {
  const entries = items.map(([first, ...rest], at) => {
    const [lead, next, ...others] = first?.kind === 'paragraph' ? first.spans : []
    if (!isTimeline || !lead?.bold || !next) return { lead: String(at + 1), blocks: first ? [first, ...rest] : [] }
    const spans = [{ ...next, text: next.text.replace(/^[\s:–—-]+/, '') }, ...others]
    return { lead: lead.text.replace(/:$/, ''), blocks: [{ kind: 'paragraph', spans } as const, ...rest] }
  })
  const style = room.styles['Panel Title']
  const width = Math.min(room.width / 3, 18 + Math.max(...entries.map(({ lead }) => widthOf([{ text: lead }], style))))
  const gap = { color: '#ffffff', width: 3 }
  const rows = entries.map(({ lead, blocks }): Cell[] => [
    {
      elements: [text('Panel Title', lead, { align: 'center', color: '#ffffff', after: 0 })],
      fill: room.theme.heading,
      middle: true,
      borders: { top: gap, bottom: gap },
      padding: [5, 4, 5, 4],
    },
    {
      elements: trimmed(inside(blocks, room.width - width - 2 * PADDING)),
      fill: room.theme.tint,
      middle: true,
      borders: { top: gap, bottom: gap },
      padding: [5, PADDING, 5, PADDING],
    },
  ])
  return panel([width, room.width - width], rows, room)
}
