// Decides how a slide's blocks share it. The author says what there is, and need not say where it goes.
import { type Block, plainText } from '../markdown/blocks.ts'
import { callout, cards, figures, panel, quotation } from './pieces/cards.ts'
import { GAP, row, stack } from './pieces/layout.ts'
import { isProse, paragraphsOf, splitAtHeadings, splitLead, textPiece } from './pieces/prose.ts'
import { steps, timeline } from './pieces/sequences.ts'
import { ledRows, table } from './pieces/table.ts'
import { chart, diagram, picture } from './pieces/visuals.ts'
import { SMALLEST } from './text.ts'
import type { Piece, Scene } from './types.ts'

const SIZES = [20, 18, 17, 16, 15, 14, 13, SMALLEST]
/** A better arrangement is kept down to this size. Below it, any arrangement that fits will do. */
const COMFORTABLE = 14
const COLUMN_GAP = 28
const NARROWEST_STEP = 115

type Place = Omit<Scene, 'size' | 'alone'>
export type Arranged = Piece & { size: number }
type Arrangement = (scene: Scene) => Piece

/** The best arrangement, in the largest type, that is no higher than `height`. */
export function arrange(blocks: Block[], place: Place, height: number): Arranged | undefined {
  const [first, second] = blocks
  const hasIntro =
    first?.kind === 'paragraph' &&
    second !== undefined &&
    second.kind !== 'paragraph' &&
    plainText(first.spans).length <= 220
  const rest = blocks.slice(Number(hasIntro))
  const start = rest.findIndex(({ kind }) => kind !== 'figures')
  const end = rest.findLastIndex(({ kind }) => kind !== 'callout') + 1
  const middle = start === -1 || start >= end ? [] : rest.slice(start, end)
  const [above, below] =
    middle.length > 0 ? [rest.slice(0, start), rest.slice(end)] : [rest.slice(0, end), rest.slice(end)]
  const alone = above.length + middle.length === 1 || (above.length === 0 && middle.every(isProse))
  const tried = middle.length > 0 ? arrangementsOf(middle) : [undefined]
  const sizes = SIZES.slice(alone && !middle.some(isVisual) ? 0 : 1)

  for (const band of [sizes.filter((size) => size >= COMFORTABLE), sizes.filter((size) => size < COMFORTABLE)]) {
    for (const arrangement of tried) {
      for (const size of band) {
        const scene = { ...place, size, alone }
        const body = stack(
          [
            ...above.map((block) => pieceOf(block, scene)),
            ...(arrangement ? [arrangement(scene)] : []),
            ...below.map((block) => pieceOf(block, scene)),
          ],
          GAP,
          middle.some(isProse) ? 0.1 : 0.3,
        )
        const intro =
          hasIntro &&
          paragraphsOf([first], { ...scene, size: Math.min(size, 17) }).map((one) => ({
            ...one,
            color: place.design.palette.muted,
          }))
        const whole = stack([...(intro ? [textPiece(intro, scene)] : []), { ...body, most: Infinity }], 12)
        // Large type that fills every corner looks more crowded than smaller type with air around it.
        if (whole.least <= height * (size > COMFORTABLE ? 0.94 : 1))
          return { ...whole, size, most: whole.least + body.most - body.least }
      }
    }
  }
  return undefined
}

const isVisual = ({ kind }: Block): boolean =>
  kind === 'chart' || kind === 'picture' || kind === 'flow' || kind === 'table'

/** The ways to set these blocks, best first. */
function arrangementsOf(blocks: Block[]): Arrangement[] {
  const [first] = blocks
  const stacked: Arrangement = (scene) => column(blocks, scene)
  const [visuals, words] = [blocks.filter(isVisual), blocks.filter((block) => !isVisual(block))]
  const sections = splitAtHeadings(blocks).map((section) => ({ share: 1, blocks: section }))
  const areAlike = visuals.length === 0 || sections.every((section) => section.blocks.some(isVisual))
  if (first?.kind === 'heading' && sections.length > 1 && sections.length <= 8 && areAlike)
    return [(scene) => columns(sections, false, scene), stacked]
  if (first?.kind === 'list' && blocks.length === 1) return [...listArrangements(first), stacked]
  if (visuals[0] && visuals.length === 1 && words.length > 0) return exhibitArrangements(visuals[0], words, stacked)
  if (visuals.length < 2 || visuals.length > 3) return [stacked]
  const inRow: Arrangement = (scene) =>
    stack([abreast(visuals, scene), ...(words.length > 0 ? [column(words, scene)] : [])])
  return visuals.every(({ kind }) => kind === 'table') ? [stacked, inRow] : [inRow, stacked]
}

/** A short list that is numbered or has leads becomes rows, and a long one two columns. */
function listArrangements(list: Extract<Block, { kind: 'list' }>): Arrangement[] {
  const items = list.items.map((item) => splitLead(item))
  const isLed = list.start !== null || items.every(({ lead, rest }) => lead.length > 0 && rest.length > 0)
  if (isLed && items.length > 1 && items.length <= 8) return [(scene) => ledRows(items, list.start, scene)]
  return items.length > 8 && items.length <= 20 ? [(scene) => abreast(halve(list), scene)] : []
}

/** One chart, picture, diagram or table, with what is said about it. */
function exhibitArrangements(visual: Block, words: Block[], stacked: Arrangement): Arrangement[] {
  const areFigures = words.every(({ kind }) => kind === 'figures')
  const share = visual.kind === 'picture' ? (visual.share ?? 0.55) : areFigures ? 0.7 : 0.64
  if (share > 0.75 || !(areFigures || words.every(isProse))) return [stacked]
  const beside: Arrangement = (scene) => {
    const aside = (width: number): Piece =>
      areFigures ? column(words, { ...scene, width }) : panel(words, { ...scene, width }, column, 'ctr')
    const exhibit = (width: number): Piece => column([visual], { ...scene, width, alone: true })
    return row(
      [share, 1 - share],
      scene.width,
      (width, side) => (side === 0 ? exhibit(width) : aside(width)),
      COLUMN_GAP,
    )
  }
  if (words.length === 1 && words[0]?.kind === 'paragraph' && visual.kind !== 'picture')
    return [(scene) => column([visual, { kind: 'callout', tone: 'note', title: [], blocks: words }], scene), beside]
  const isWide =
    visual.kind === 'table' ? visual.columns.length > 4 : visual.kind === 'flow' && visual.flow.direction === 'right'
  return isWide ? [stacked, beside] : [beside, stacked]
}

function abreast(blocks: Block[], scene: Scene): Piece {
  const shares = blocks.map(() => 1)
  return row(
    shares,
    scene.width,
    (width, index) => column(blocks.slice(index, index + 1), { ...scene, width }),
    COLUMN_GAP,
  )
}

/** A list cut after `at` items, which goes on counting. */
export function halve(list: Extract<Block, { kind: 'list' }>, at = Math.ceil(list.items.length / 2)): [Block, Block] {
  return [
    { ...list, items: list.items.slice(0, at) },
    { ...list, items: list.items.slice(at), start: list.start === null ? null : list.start + at },
  ]
}

/** One below the other, with neighbouring text in one shape. */
function column(blocks: Block[], scene: Scene): Piece {
  const runs: Block[][] = []
  for (const block of blocks) {
    const last = runs.at(-1)
    if (last?.[0] && isProse(last[0]) && isProse(block)) last.push(block)
    else runs.push([block])
  }
  const inner = { ...scene, alone: scene.alone && runs.length === 1 }
  return stack(
    runs.flatMap((run) =>
      run.every(isProse)
        ? textPiece(paragraphsOf(run, inner), inner, { isBody: true }, inner.alone ? 2 : 0.5)
        : run.map((block) => pieceOf(block, inner)),
    ),
  )
}

function columns(parts: { share: number; blocks: Block[] }[], asCards: boolean, scene: Scene): Piece {
  const areAlike = parts.every(
    ({ share, blocks }) => share === parts[0]?.share && blocks[0]?.kind === 'heading' && !blocks.some(isVisual),
  )
  if (asCards || areAlike)
    return cards(
      parts.map(({ blocks }) => splitLead(blocks)),
      scene,
      column,
    )
  const hasVisual = parts.some(({ blocks }) => blocks.some(isVisual))
  return row(
    parts.map(({ share }) => share),
    scene.width,
    (width, index) => {
      const blocks = parts[index]?.blocks ?? []
      const inner = { ...scene, width, alone: false }
      return hasVisual && blocks.every(isProse) ? panel(blocks, inner, column, 'ctr') : column(blocks, inner)
    },
    COLUMN_GAP,
  )
}

function pieceOf(block: Block, scene: Scene): Piece {
  switch (block.kind) {
    case 'table':
      return table(block, scene)
    case 'chart':
      return chart(block.chart, scene)
    case 'picture':
      return picture(block, scene)
    case 'flow':
      return diagram(block.flow, scene)
    case 'figures':
      return block.items.length > 0 ? figures(block, scene) : stack([])
    case 'callout':
      return block.blocks.every(isProse)
        ? callout(block, scene)
        : panel([{ kind: 'heading', level: 3, spans: block.title }, ...block.blocks], scene, column)
    case 'quote':
      return block.blocks.every(isProse) ? quotation(block.blocks, scene) : panel(block.blocks, scene, column)
    case 'columns':
      return block.columns.length > 0 ? columns(block.columns, block.cards, scene) : stack([])
    case 'group':
      return sequence(block.role, block.blocks, scene)
    case 'list':
      return column(block.items.flat(), scene)
    default:
      return textPiece(paragraphsOf([block], scene), scene, {
        name: 'Code',
        fill: scene.design.palette.tint,
        padding: [16, 12],
      })
  }
}

/** Steps and dates run across the slide while they have room, and otherwise down it. */
function sequence(role: string, blocks: Block[], scene: Scene): Piece {
  const list = blocks.find((block) => block.kind === 'list')
  const isList = list && blocks.filter(({ kind }) => kind === 'heading').length < 2
  if (isList && blocks.length > 1)
    return column(
      blocks.map((block) => (block === list ? { kind: 'group', role, blocks: [list] } : block)),
      scene,
    )
  const items = (isList ? list.items : splitAtHeadings(blocks)).map((item) => {
    const led = splitLead(item, true)
    const [first, ...rest] = item
    return led.lead.length === 0 && first?.kind === 'paragraph' ? { lead: first.spans, rest } : led
  })
  if (items.length < 2 || (role !== 'steps' && role !== 'timeline')) return column(blocks, scene)
  if (scene.width / items.length < NARROWEST_STEP) return ledRows(items, role === 'steps' ? 1 : null, scene)
  return (role === 'steps' ? steps : timeline)(items, scene, column)
}
