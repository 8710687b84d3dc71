import { mix } from '../../../contract/color.ts'
import type { Block, Inline } from '../markdown/blocks.ts'
import type { FrontMatter } from '../markdown/front-matter.ts'
import { type Cell, type Element, type Room, text, trimmed } from './elements.ts'

const WHITE = '#ffffff'

/** Parts the title from the body. Without one in the front matter, it is an opening `#` heading that is the only one. */
export function takeTitle(meta: FrontMatter, blocks: Block[]): { title: Inline[] | undefined; body: Block[] } {
  const [first, ...rest] = blocks
  const isTop = (block: Block | undefined): boolean => block?.kind === 'heading' && block.level === 1
  const opening = first?.kind === 'heading' && isTop(first) ? first.spans : undefined
  const isTitle = opening && (meta.title ? opening[0]?.text === meta.title : !rest.some(isTop))
  const body = isTitle ? rest : blocks
  const title = meta.title ? [{ text: meta.title }] : isTitle ? opening : undefined
  return { title, body: title && body[0]?.kind === 'rule' ? body.slice(1) : body }
}

export function titleElements(title: Inline[] | undefined, meta: FrontMatter, room: Room): Element[] {
  const { theme, styles, width, height } = room
  const isFilled = meta.cover || meta.banner
  const pale = isFilled ? { color: mix(theme.heading, WHITE, 0.82) } : {}
  const large = meta.cover ? { size: Math.round(styles.Title.size * 1.35), after: 10 } : {}
  const lines = [
    meta.label && text('Label', meta.label, pale),
    title && text('Title', title, { ...large, ...(isFilled && { color: WHITE }) }),
    meta.subtitle && text('Subtitle', meta.subtitle, pale),
  ].filter((line) => !!line)
  const byline = [meta.author, meta.date].filter(Boolean).join(meta.cover ? '\n' : '  ·  ')
  const banner = (elements: Element[], padding: Cell['padding']): Element => {
    const borders = { bottom: { color: theme.series[1] ?? theme.accent, width: meta.cover ? 6 : 3 } }
    const rows = [[{ elements: trimmed(elements), fill: theme.heading, borders, padding }]]
    return { kind: 'grid', widths: [width], rows, after: meta.cover ? 26 : 14 }
  }
  if (meta.cover) {
    const credits = text('Subtitle', byline, { indent: 32, line: 1.25 })
    return [banner(lines, [height * 0.42, 32, 40, 32]), credits, { kind: 'break' }]
  }
  if (byline) lines.push(text('Byline', byline, pale))
  if (lines.length === 0) return []
  if (isFilled) return [banner(lines, [15, 18, 15, 18])]
  // A template's own styles say how its title looks.
  const rule = theme.template ? undefined : { color: theme.accent, width: 1.5, space: 8 }
  // A letterhead often ends right at the top margin.
  const spaced = lines.map((line, at) => (at === 0 && theme.template ? { ...line, before: 14 } : line))
  return spaced.map((line) => (line === spaced.at(-1) ? { ...line, rule, after: 14 } : line))
}
