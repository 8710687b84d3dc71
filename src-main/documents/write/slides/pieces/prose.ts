import { equationSpans } from '../../equation-text.ts'
import { type Block, childrenOf, type Inline, plainText } from '../../markdown/blocks.ts'
import { spansIn } from '../deck.ts'
import type { Shape } from '../stage.ts'
import { heightOf, plain } from '../text.ts'
import type { Paragraph, Piece, Scene } from '../types.ts'

/** Whether a block is only running text, at any depth. */
export function isProse(block: Block): boolean {
  return (
    ['paragraph', 'heading', 'list', 'math', 'form', 'lines', 'rule', 'break', 'contents'].includes(block.kind) &&
    childrenOf(block).every(isProse)
  )
}

export function paragraphsOf(blocks: Block[], scene: Scene, depth = 0): Paragraph[] {
  const { palette } = scene.design
  const size = depth > 1 ? Math.max(scene.size - 2, 11) : scene.size
  const usual = { size, depth, color: palette.ink, before: size * (depth > 1 ? 0.25 : 0.55) }
  return blocks.flatMap((block, at): Paragraph | Paragraph[] => {
    switch (block.kind) {
      case 'heading':
        return { ...usual, spans: block.spans, size: size + 1, bold: true, color: palette.strong, before: size }
      case 'list':
        return block.items.flatMap((item) =>
          paragraphsOf(item, scene, depth + 1).map((one, index) =>
            index > 0
              ? one
              : { ...one, marker: plainText(one.spans).search(/[☐☑]/) === 0 ? undefined : (block.start ?? 'bullet') },
          ),
        )
      case 'math':
        return { ...usual, spans: equationSpans(block.tex), size: size + 2, align: 'center' }
      case 'code':
        return { ...usual, spans: [{ text: block.text, code: true }], size: Math.max(size - 3, 11) }
      case 'form':
        return block.rows
          .flat()
          .map(({ label, content }) => ({ ...usual, spans: [...label, ...plain(': '), ...content] }))
      default: {
        const spans = spansIn(block)
        const before = blocks[at - 1]?.kind === 'heading' ? size * 0.15 : usual.before
        return [
          ...(spans.length > 0 ? [{ ...usual, spans, before }] : []),
          ...paragraphsOf(childrenOf(block), scene, depth),
        ]
      }
    }
  })
}

/** Text in one shape. Spare height opens the gaps between its paragraphs, up to `airy` times their size. */
export function textPiece(text: Paragraph[], scene: Scene, shape: Partial<Shape> = {}, airy = 0.5): Piece {
  const [across = 0, down = 0] = shape.padding ?? []
  const least = heightOf(text, scene.width - 2 * across, scene.design) + 2 * down
  // What explains a heading or a point stays close under it.
  const opens = (one: Paragraph, index: number): boolean =>
    index > 0 && !text[index - 1]?.bold && (!one.depth || (one.depth === 1 && one.marker !== undefined))
  const gaps = text.filter(opens).length
  const widest = scene.size * airy
  return {
    least,
    most: least + gaps * widest,
    draw(stage, box) {
      const more = Math.min(widest, Math.max(0, box.height - least) / (gaps || 1))
      const spaced = text.map((one, index) => (opens(one, index) ? { ...one, before: (one.before ?? 0) + more } : one))
      stage.shape({ name: 'Text', box, text: spaced, ...shape })
    },
  }
}

export interface Led {
  lead: Inline[]
  rest: Block[]
}

/** Parts an item into the heading or bold words that it starts with, and the rest. Half a sentence is no lead. */
export function splitLead(item: Block[], anyBold = false): Led {
  const [first, ...others] = item
  if (first?.kind === 'heading') return { lead: first.spans, rest: others }
  if (first?.kind !== 'paragraph' || !first.spans[0]?.bold) return { lead: [], rest: item }
  const end = first.spans.findIndex(({ bold }) => !bold)
  const [lead, after] = end === -1 ? [first.spans, []] : [first.spans.slice(0, end), first.spans.slice(end)]
  const standsAlone = /[.:?!：。]\s*$/.test(plainText(lead)) || /^\s*(?:$|\n|[:：–—-]|\p{Lu})/u.test(plainText(after))
  if (!standsAlone && !anyBold) return { lead: [], rest: item }
  const spans = after
    .map((span, index) =>
      index > 0 ? span : { ...span, text: span.text.replace(/^\s*(?:[:：]|[–—-](?=\s))?\s*/, '') },
    )
    .filter(({ text, note }) => text || note)
  return {
    lead: lead.map((span, index) => ({
      ...span,
      text: index < lead.length - 1 ? span.text : span.text.replace(/(?:[:：]|(?<!\.\w)\.)\s*$/, ''),
    })),
    rest: [...(spans.length > 0 ? [{ kind: 'paragraph', spans } as const] : []), ...others],
  }
}

/** The blocks from each heading to the next. */
export function splitAtHeadings(blocks: Block[]): Block[][] {
  const starts = blocks.flatMap(({ kind }, index) => (kind === 'heading' || index === 0 ? index : []))
  return starts.map((start, index) => blocks.slice(start, starts[index + 1]))
}
