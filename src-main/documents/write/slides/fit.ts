import type { Composed } from '../compose.ts'
import { type Block, everyBlock, plainText } from '../markdown/blocks.ts'
import { arrange, type Arranged, halve } from './arrange.ts'
import { type Slide, spansIn } from './deck.ts'
import { cut } from './pieces/layout.ts'
import type { Stage } from './stage.ts'
import { heightOf, plain, SMALLEST } from './text.ts'
import { doesNotFit, drawDivider, drawTitle } from './titles.ts'
import type { Design, Layout } from './types.ts'

export interface Fitted {
  /** Draws the slide, and gives the layout that suits what was drawn. */
  draw: (stage: Stage) => Promise<Layout>
  /** What would make it look better, to follow its name in a sentence. */
  advice?: string
}

/** No slide has room for more list items, rows or characters than this, so more need not be measured. */
const MOST_UNITS = 24
const MOST_CHARS = 5000
const MOST_SEQUELS = 10

/** One slide, or several where its content goes on. `name` is what messages call it. */
export function fitSlide(slide: Slide, name: string, design: Design, document: Composed, titleSize: number): Fitted[] {
  if (slide.kind !== 'content')
    return [{ draw: async (stage) => drawDivider(stage, slide, name, design, document.meta) }]
  const { content, layouts, palette } = design
  const foot = slide.foot.map((spans) => ({ spans, size: 11, color: palette.muted }))
  const footHeight = heightOf(foot, content.width, design)
  const [room] = cut(content, content.height - (foot.length > 0 ? footHeight + 10 : 0))
  const place = { design, document, width: room.width }
  const fitted: Fitted[] = []
  for (let rest = slide.blocks; rest.length > 0 || fitted.length === 0;) {
    const { body, left } = takeSlideful(rest, (blocks) => arrange(blocks, place, room.height))
    if (!body) throw doesNotFit(name, `its ${NOUNS[rest[0]?.kind ?? 'paragraph'] ?? 'text'} would be too small to read`)
    if (fitted.length === MOST_SEQUELS) throw doesNotFit(name, `it would fill more than ${MOST_SEQUELS} slides`)
    rest = left
    const title = fitted.length > 0 ? [...slide.title, ...plain(` (${fitted.length + 1})`)] : slide.title
    fitted.push({
      advice: adviceOn(body, room.height),
      async draw(stage) {
        drawTitle(stage, layouts.oneBody.title, title, name, design, titleSize)
        await body.draw(stage, room)
        if (foot.length > 0)
          stage.shape({ name: 'Source', box: cut(content, content.height - footHeight)[1], text: foot, anchor: 'b' })
        return [layouts.titleOnly, layouts.oneBody][stage.bodies()] ?? layouts.twoBodies
      },
    })
  }
  return fitted
}

function adviceOn({ size, most }: Arranged, height: number): string | undefined {
  if (size === SMALLEST) return 'is crowded, and its text is small. Take something off it.'
  return most < height * 0.45 ? 'is more than half empty. Add evidence, or join it to another slide.' : undefined
}

const NOUNS: Partial<Record<Block['kind'], string>> = {
  table: 'table',
  chart: 'chart',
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
function takeSlideful(
  blocks: Block[],
  fit: (blocks: Block[]) => Arranged | undefined,
): { body?: Arranged; left: Block[] } {
  const units = countUnits(blocks)
  const take = (count: number): { body?: Arranged; left: Block[] } => {
    const [taken, left] = splitAfter(blocks, count)
    const isTooLong = plainText(everyBlock(taken).flatMap(spansIn)).length > MOST_CHARS
    return { body: isTooLong ? undefined : fit(taken), left }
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
