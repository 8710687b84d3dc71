// Text that goes into a layout's own placeholders, where only its size can give way.
import { MusterError } from '../../../contract/errors.ts'
import { clip } from '../../../contract/format.ts'
import { type Inline, plainText } from '../markdown/blocks.ts'
import type { FrontMatter } from '../markdown/front-matter.ts'
import { type Slide, spansIn } from './deck.ts'
import type { Stage } from './stage.ts'
import { heightOf, linesOf, plain } from './text.ts'
import type { Design, Layout, Paragraph, Placeholder } from './types.ts'

const SMALLEST = { heading: 16, text: 11 }
/** One long title shrinks alone below this, and does not take the others with it. */
const SMALLEST_SHARED = 24
/** Longer text fits no placeholder, so it need not be measured. */
const MOST_CHARS = 1000

export const nameOf = ({ title }: Slide, number: number): string => `Slide ${number} ("${clip(plainText(title), 50)}")`

/** `name` is what `nameOf` gives. */
export function doesNotFit(name: string, cause: string): MusterError {
  const next = 'Shorten it, split it over several slides, or move detail to the notes.'
  return new MusterError('invalid', `${name} does not fit: ${cause}.`, next)
}

/** The text at the size `from`, or as much smaller as it takes to fit. */
function inHolder(
  holder: Placeholder,
  lines: Inline[][],
  heading: boolean,
  design: Design,
  from = holder.size,
): Paragraph[] | undefined {
  if (plainText(lines.flat()).length > MOST_CHARS) return undefined
  const { inner, bold, capitals } = holder
  const shown = lines.map((spans) =>
    spans.map((span) => (capitals ? { ...span, text: span.text.toUpperCase() } : span)),
  )
  const smallest = Math.min(from, SMALLEST[heading ? 'heading' : 'text'])
  for (let size = from; size >= smallest; size = Math.ceil(size) - 1) {
    const measured = shown.map((spans) => ({ spans, size, heading, bold }))
    const isOneLine = measured.length === 1 && measured.every((one) => linesOf(one, inner.width, design) === 1)
    if (isOneLine || heightOf(measured, inner.width, design) <= inner.height + size * 0.1)
      return lines.map((spans) => ({ spans, size, heading, color: holder.color }))
  }
  return undefined
}

/** One size for the titles of all content slides, since a size that changes from slide to slide looks careless. */
export function sharedTitleSize(slides: Slide[], design: Design): number {
  const holder = design.layouts.oneBody.title
  const sizes = slides.flatMap(
    ({ kind, title }) => (kind === 'content' && inHolder(holder, [title], true, design)?.[0]?.size) || [],
  )
  return Math.min(holder.size, Math.max(SMALLEST_SHARED, Math.min(...sizes)))
}

export function drawTitle(
  stage: Stage,
  holder: Placeholder,
  title: Inline[],
  name: string,
  design: Design,
  size?: number,
): void {
  const text = inHolder(holder, [title], true, design, size)
  if (!text) throw doesNotFit(name, 'its title is too long')
  if (title.length > 0) stage.placeholder(holder, text)
}

/** A cover, or the slide that opens a section. */
export function drawDivider(stage: Stage, slide: Slide, name: string, design: Design, meta: FrontMatter): Layout {
  const layout = design.layouts[slide.kind === 'cover' ? 'cover' : 'section']
  const { subtitle = '', author = '', date = '' } = slide.kind === 'cover' ? meta : {}
  drawTitle(stage, layout.title, slide.title, name, design)
  const counter = layout.bodies.find(({ text }) => /^\d+$/.test(text))
  if (counter && slide.chapter)
    stage.placeholder(counter, [
      { spans: plain(String(slide.chapter).padStart(counter.text.length, '0')), size: counter.size },
    ])

  // A link takes the theme's colour for links, which a dark slide would swallow.
  const own = slide.blocks.map((block) => spansIn(block).map((span) => ({ ...span, link: undefined })))
  const byline = plain([author, date].filter(Boolean).join('  ·  ').replaceAll('\n', ', '))
  const holders = layout.bodies.filter((holder) => holder !== counter)
  const texts = holders.length > 1 ? [[plain(subtitle), ...own], [byline]] : [[plain(subtitle), ...own, byline]]
  for (const [index, all] of texts.entries()) {
    const [holder, lines] = [holders[index], all.filter((line) => line.length > 0)]
    if (lines.length === 0) continue
    if (holder) {
      const text = inHolder(holder, lines, false, design, Math.min(holder.size, layout.title.size * 0.6))
      if (!text) throw doesNotFit(name, 'the text under its title is too long')
      stage.placeholder(holder, text)
    } else {
      const { x, y, width, height } = layout.title.inner
      const text = lines.map((spans) => ({ spans, size: 16, color: design.palette.muted }))
      stage.shape({ name: 'Text', box: { x, y: y + height + 12, width, height: heightOf(text, width, design) }, text })
    }
  }
  return layout
}
