import { MusterError } from '../../../contract/errors.ts'
import type { Composed } from '../compose.ts'
import { type Block, type Inline, plainText } from '../markdown/blocks.ts'
import { arrange, halve } from './arrange.ts'
import { type Slide, spansIn } from './deck.ts'
import { cut } from './pieces/layout.ts'
import type { Stage } from './stage.ts'
import { heightOf, linesOf, plain } from './text.ts'
import type { Design, Layout, Paragraph, Piece, Placeholder } from './types.ts'

export interface Fitted {
  /** Draws the slide, and gives the layout that suits what was drawn. */
  draw: (stage: Stage) => Promise<Layout>
  /** How much of the slide its content can fill, up to 1. */
  filled: number
}

const SMALLEST_TITLE = 16
/** No slide has room for more list items or rows than this, so longer runs need not be measured. */
const MOST_UNITS = 24
const MOST_SEQUELS = 10

/** One slide, or several where its content goes on. `name` is what messages call it. */
export function fitSlide(slide: Slide, name: string, design: Design, document: Composed): Fitted[] {
  const refuse = (what: string): MusterError =>
    new MusterError(
      'invalid',
      `${name} does not fit: ${what}.`,
      'Shorten it, split it over several slides, or move detail to the notes.',
    )

  /** Text in the placeholder's own size, or as much smaller as it takes. */
  function inHolder(holder: Placeholder, lines: Inline[][], heading: boolean, what: string): Paragraph[] {
    const { inner, bold, capitals } = holder
    for (
      let size = holder.size;
      size >= Math.min(holder.size, heading ? SMALLEST_TITLE : 11);
      size = Math.ceil(size) - 1
    ) {
      const text = lines.map((spans) => ({ spans, size, heading }))
      const measured = text.map((one) => ({
        ...one,
        bold,
        spans: one.spans.map((span) => (capitals ? { ...span, text: span.text.toUpperCase() } : span)),
      }))
      const isOneLine = measured.length === 1 && measured.every((one) => linesOf(one, inner.width, design) === 1)
      if (isOneLine || heightOf(measured, inner.width, design) <= inner.height + size * 0.1) return text
    }
    throw refuse(`${what} is too long`)
  }

  function withTitle(layout: Layout, title: Inline[], stage: Stage): void {
    if (layout.title && title.length > 0)
      stage.placeholder(layout.title, inHolder(layout.title, [title], true, 'its title'))
  }

  if (slide.kind !== 'content') {
    const layout = design.layouts[slide.kind]
    const { subtitle = '', author = '', date = '' } = slide.kind === 'cover' ? document.meta : {}
    // A link takes the theme's colour for links, which a dark slide would swallow.
    const lines = [
      plain(subtitle),
      ...slide.blocks.map((block) => spansIn(block).map((span) => ({ ...span, link: undefined }))),
    ]
    const byline = plain([author, date].filter(Boolean).join('  ·  ').replaceAll('\n', ', '))
    const counter = layout.bodies.find(({ text }) => /^\d+$/.test(text))
    const [first, second] = layout.bodies.filter((holder) => holder !== counter)
    const texts = second ? [lines, [byline]] : [[...lines, byline]]
    const draw: Fitted['draw'] = async (stage) => {
      withTitle(layout, slide.title, stage)
      if (counter && slide.chapter)
        stage.placeholder(counter, [
          { spans: plain(String(slide.chapter).padStart(counter.text.length, '0')), size: counter.size },
        ])
      for (const [index, text] of texts.map((each) => each.filter((line) => line.length > 0)).entries()) {
        const holder = index > 0 ? second : first
        if (text.length === 0) continue
        if (holder) stage.placeholder(holder, inHolder(holder, text, false, 'the text under its title'))
        else if (layout.title) {
          const { inner } = layout.title
          const paragraphs = text.map((spans) => ({ spans, size: 16, color: design.palette.muted }))
          stage.shape({
            name: 'Text',
            box: { ...inner, y: inner.y + inner.height + 12, height: heightOf(paragraphs, inner.width, design) },
            text: paragraphs,
          })
        }
      }
      return layout
    }
    return [{ draw, filled: 1 }]
  }

  const { content, layouts, palette } = design
  const foot = slide.foot.map((spans) => ({ spans, size: 10, color: palette.muted }))
  const footHeight = heightOf(foot, content.width, design)
  const [room] = cut(content, content.height - (foot.length > 0 ? footHeight + 10 : 0))
  const place = { design, document, width: room.width }
  const fitted: Fitted[] = []
  for (let rest = slide.blocks; rest.length > 0 || fitted.length === 0;) {
    const { body, left } = takeSlideful(rest, (blocks) => arrange(blocks, place, room.height))
    if (!body) throw refuse(`its ${NOUNS[rest[0]?.kind ?? 'paragraph'] ?? 'text'} would be too small to read`)
    if (fitted.length === MOST_SEQUELS) throw refuse(`it would fill more than ${MOST_SEQUELS} slides`)
    rest = left
    const title = fitted.length > 0 ? [...slide.title, ...plain(` (${fitted.length + 1})`)] : slide.title
    fitted.push({
      filled: Math.min(1, body.most / room.height),
      async draw(stage) {
        withTitle(layouts.oneBody, title, stage)
        await body.draw(stage, room)
        if (foot.length > 0)
          stage.shape({ name: 'Source', box: cut(content, content.height - footHeight)[1], text: foot, anchor: 'b' })
        return [layouts.titleOnly, layouts.oneBody][stage.bodies()] ?? layouts.twoBodies
      },
    })
  }
  return fitted
}

const NOUNS: Partial<Record<Block['kind'], string>> = {
  table: 'table',
  columns: 'columns',
  figures: 'key figures',
  flow: 'diagram',
  code: 'code',
}

/** A slide can end after a block, a list's item or a table's row. */
const unitsIn = (block: Block): number =>
  Math.max(1, block.kind === 'list' ? block.items.length : block.kind === 'table' ? block.rows.length - 1 : 1)
const countUnits = (blocks: Block[]): number => blocks.reduce((total, block) => total + unitsIn(block), 0)

/** As many of the blocks as fit, or fewer where that fills the slides that follow evenly. */
function takeSlideful(blocks: Block[], fit: (blocks: Block[]) => Piece | undefined): { body?: Piece; left: Block[] } {
  const units = countUnits(blocks)
  const take = (count: number): { body?: Piece; left: Block[] } => {
    const [taken, left] = splitAfter(blocks, count)
    return { body: fit(taken), left }
  }
  const whole = take(Math.min(units, MOST_UNITS))
  if (whole.body && units <= MOST_UNITS) return whole
  let most = Math.min(units, MOST_UNITS)
  while (most > 1 && !take(most).body) most--
  const even = take(Math.ceil(units / Math.ceil(units / most)))
  return even.body ? even : take(most)
}

function splitAfter(blocks: Block[], units: number): [Block[], Block[]] {
  let left = units
  for (const [index, block] of blocks.entries()) {
    if (left >= unitsIn(block)) {
      left -= unitsIn(block)
      continue
    }
    const [before, after] = [blocks.slice(0, index), blocks.slice(index + 1)]
    if (left === 0 || (block.kind !== 'list' && block.kind !== 'table')) return [before, [block, ...after]]
    const [head, tail] =
      block.kind === 'list'
        ? halve(block, left)
        : [
            { ...block, total: false, rows: block.rows.slice(0, left + 1) },
            { ...block, rows: block.rows.toSpliced(1, left) },
          ]
    return [
      [...before, head],
      [tail, ...after],
    ]
  }
  return [blocks, []]
}

export const nameOf = (slide: Slide, number: number): string =>
  `Slide ${number} ("${plainText(slide.title).slice(0, 50)}")`
