import { textOn } from '../../../../contract/color.ts'
import { type Block, plainText } from '../../markdown/blocks.ts'
import { takeLight } from '../stage.ts'
import { heightOf, plain, widthsOf } from '../text.ts'
import type { Paragraph, Piece, Scene } from '../types.ts'
import { cellWidth, cut, evenRows, grid, inset } from './layout.ts'
import { isProse, type Led, paragraphsOf, textPiece } from './prose.ts'

const PADDING = 16
const NARROWEST_CARD = 160
const NARROWEST_FIGURE = 140

export type Nested = (blocks: Block[], scene: Scene) => Piece

/** A short line in bold that holds a number, such as a price, is what its card is about. */
function asFigure(paragraph: Paragraph): Paragraph {
  const { spans, depth, size } = paragraph
  const isFigure =
    !depth && !paragraph.bold && spans.every(({ bold }) => bold) && /^(?=.*\d).{1,20}$/.test(plainText(spans))
  return isFigure ? { ...paragraph, size: Math.round(size * 1.5), bold: true, heading: true } : paragraph
}

/** Blocks on a tinted ground. */
export function panel(blocks: Block[], place: Scene, nested: Nested, anchor: 't' | 'ctr' = 't'): Piece {
  // Large type in a narrow panel would leave one word on each line.
  const scene = { ...place, size: Math.min(place.size, 18, Math.max(14, Math.floor(place.width / 9.5))) }
  const { tint } = scene.design.palette
  const padding = scene.width < 200 ? 12 : PADDING
  if (blocks.every(isProse)) {
    const shape = { name: 'Panel', fill: tint, anchor, isBody: anchor === 'ctr' }
    return textPiece(
      paragraphsOf(blocks, scene).map(asFigure),
      scene,
      { ...shape, padding: [padding, padding - 2] },
      0.5,
    )
  }
  const inner = nested(blocks, { ...scene, alone: false, width: scene.width - 2 * padding })
  return {
    least: inner.least + 2 * padding,
    most: inner.most + 2 * padding,
    draw(stage, box) {
      stage.shape({ name: 'Panel', box, outline: scene.design.palette.rule })
      return inner.draw(stage, inset(box, padding))
    },
  }
}

/** Cards of one size, each under a band with its heading. */
export function cards(items: Led[], place: Scene, nested: Nested): Piece {
  const scene = { ...place, size: Math.min(place.size, 18) }
  const { design, alone } = scene
  const fit = Math.floor(scene.width / NARROWEST_CARD)
  // Four short cards in one row would leave half of the slide empty.
  const isShort = items.every(({ rest }) => rest.length <= 1 && rest[0]?.kind !== 'list')
  const across =
    alone && items.length === 4 && isShort ? 2 : evenRows(items.length, Math.min(fit, items.length === 5 ? 5 : 4))
  const width = cellWidth(scene.width, across)
  const { strong, muted } = design.palette
  // A heading in bold among plain ones marks the card that matters.
  const marked = items.map(({ lead }) => lead.length > 0 && lead.every(({ bold }) => bold))
  const lights = items.map(({ lead }) => takeLight(lead[0]?.text ?? ''))
  const fills = marked.map((isMarked, at) => lights[at]?.light ?? (isMarked || !marked.includes(true) ? strong : muted))
  const headings = items.map(({ lead }, index): Paragraph[] => [
    {
      spans: lead.map((span, at) => (at === 0 ? { ...span, text: lights[index]?.rest ?? '' } : span)),
      size: scene.size + 1,
      bold: true,
      color: textOn(fills[index] ?? strong),
    },
  ])
  const padding = width < 200 ? 12 : PADDING
  const band = items.some(({ lead }) => lead.length > 0)
    ? Math.max(...headings.map((text) => heightOf(text, width - 2 * padding, design))) + 20
    : 0
  const cells = items.map(({ rest }, index): Piece => {
    const body = panel(rest, { ...scene, width }, nested)
    return {
      least: band + body.least,
      most: band + body.most + (alone ? 24 : 12),
      draw(stage, box) {
        const [top, below] = cut(box, band)
        const text = headings[index]
        if (band > 0)
          stage.shape({
            name: 'Card heading',
            box: top,
            fill: fills[index],
            text,
            padding: [padding, 0],
            anchor: 'ctr',
          })
        return body.draw(stage, below)
      },
    }
  })
  return grid(cells, across)
}

/** Key figures, all in the largest size at which the longest stays on one line. */
export function figures({ items }: Extract<Block, { kind: 'figures' }>, scene: Scene): Piece {
  const { design, size, alone } = scene
  const { palette } = design
  const across =
    alone && items.length === 4
      ? 2
      : evenRows(items.length, Math.min(5, scene.width < 300 ? 1 : Math.floor(scene.width / NARROWEST_FIGURE)))
  const width = cellWidth(scene.width, across)
  const value = (text: string, size: number): Paragraph => ({
    spans: plain(takeLight(text).rest),
    size,
    bold: true,
    heading: true,
    color: takeLight(text).light ?? palette.strong,
  })
  const widest = Math.max(...items.map((item) => widthsOf(value(item.value, 1), design).line))
  const large = Math.max(size, Math.floor(Math.min(size * (alone ? 3.1 : 2.2), (width - 2 * PADDING - 4) / widest)))
  // A label that only just wraps would leave an empty line in every other card.
  const longest = Math.max(
    ...items.map(({ label }) => widthsOf({ spans: plain(label), size: 1, bold: true }, design).line),
  )
  const [usual, fitting] = [Math.max(13, size - (alone ? 0 : 1)), Math.floor((width - 2 * PADDING) / longest)]
  const labelSize = fitting >= Math.max(13, usual - 3) ? Math.min(usual, fitting) : usual
  const texts = items.map((item) =>
    [
      value(item.value, large),
      { spans: plain(item.label), size: labelSize, bold: true, color: palette.ink },
      { spans: plain(item.note), size: Math.max(12, labelSize - 2), color: palette.muted, before: 3 },
    ].filter(({ spans }) => spans.length > 0),
  )
  const tallest = Math.max(...texts.map((text) => heightOf(text, width - 2 * PADDING, design)))
  const cells = texts.map((text): Piece => ({
    least: tallest + 24,
    most: tallest + (alone || (across === 1 && items.length > 1) ? 140 : 36),
    draw(stage, box) {
      // The same space above each, so that the figures of a row stand on one line.
      stage.shape({
        name: 'Key figure',
        box,
        fill: palette.tint,
        text,
        padding: [PADDING, (box.height - tallest) / 2 - 0.5],
      })
      stage.shape({ name: 'Rule', box: { ...box, height: 3 }, fill: text[0]?.color })
    },
  }))
  return grid(cells, across)
}

/** A bar with the slide's conclusion, or a warning. */
export function callout({ tone, title, blocks }: Extract<Block, { kind: 'callout' }>, scene: Scene): Piece {
  const { palette } = scene.design
  const size = Math.min(scene.size, 17)
  const solid = tone === 'important'
  const color = tone === 'note' || solid ? palette.strong : scene.document.theme.tones[tone]
  const [first, ...others] = paragraphsOf(blocks, { ...scene, size })
  const lead = title.map((span) => ({ ...span, bold: true }))
  const heading = { size, color: palette.ink, spans: lead }
  // A title runs into its text, which saves a line.
  const gap = lead.length === 0 ? '' : /\p{P}$/u.test(plainText(lead)) ? ' ' : ': '
  const joined =
    first && !first.depth
      ? [{ ...first, spans: [...lead, ...plain(gap), ...first.spans] }]
      : [heading, first ?? []].flat()
  const text = [...joined, ...others]
    .filter(({ spans }) => spans.length > 0)
    .map((one) => (solid ? { ...one, color: textOn(color) } : one))
  const bar = textPiece(text, scene, {
    name: 'Call-out',
    fill: solid ? color : palette.tint,
    padding: [20, 11],
    anchor: 'ctr',
  })
  return {
    least: bar.least,
    most: bar.least + 10,
    async draw(stage, box) {
      await bar.draw(stage, box)
      stage.shape({ name: 'Rule', box: { ...box, width: 5 }, fill: solid ? palette.second : color })
    },
  }
}

/** A quotation. A line that starts with a dash names who said it. */
export function quotation(blocks: Block[], scene: Scene): Piece {
  const { palette } = scene.design
  const size = scene.alone ? scene.size * 1.7 : scene.size
  const text = paragraphsOf(blocks, { ...scene, size }).map((one): Paragraph => {
    const isName = /^[–—-]/.test(one.spans[0]?.text ?? '')
    return isName
      ? { ...one, size: Math.min(size - 2, 18), color: palette.muted }
      : { ...one, italic: true, heading: true, color: palette.strong }
  })
  const words = textPiece(
    text,
    scene,
    { name: 'Quotation', fill: palette.tint, padding: scene.alone ? [64, 24] : [20, 12], anchor: 'ctr' },
    0,
  )
  return {
    least: words.least,
    most: scene.alone ? Infinity : words.least + 24,
    async draw(stage, box) {
      await words.draw(stage, box)
      stage.shape({ name: 'Rule', box: { ...box, width: 5 }, fill: palette.second })
    },
  }
}
