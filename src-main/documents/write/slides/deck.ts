import {
  type Block,
  childrenOf,
  everyBlock,
  type Inline,
  joinLines,
  type Outline,
  plainText,
  splitLines,
} from '../markdown/blocks.ts'
import { plain } from './text.ts'

export interface Slide {
  kind: 'cover' | 'section' | 'content'
  /** Which section it opens, from 1. A closing slide opens none. */
  chapter?: number
  title: Inline[]
  blocks: Block[]
  /** Sources and footnotes, a line each. */
  foot: Inline[][]
  /** For the speaker. */
  notes: Block[]
}

const SOURCE = /^(?:sources?|note|quellen?|fuentes?|font[ei]s?|bron(?:nen)?|källa|źródło|出典|来源|资料来源)\s?[:：]/i
const SPEAKER = /^(?:speaker notes?|notes)\s?:\s*/i
/** A cover or a section's slide has room for about this many characters under its title. */
const SUBTITLE_CHARS = 240

/** Each `#` or `##` heading starts a slide. A title in the front matter makes a cover before them. */
export function slidesOf({ meta, blocks, notes: footnotes }: Outline): Slide[] {
  const parts: { level: number; title: Inline[]; blocks: Block[] }[] = [{ level: 0, title: [], blocks: [] }]
  for (const block of blocks) {
    const last = parts.at(-1)
    if (block.kind === 'heading' && block.level <= 2) parts.push({ ...block, title: block.spans, blocks: [] })
    else if (block.kind === 'break' && last?.blocks.length) parts.push({ ...last, level: 0, blocks: [] })
    else if (block.kind !== 'rule' && block.kind !== 'break') last?.blocks.push(block)
  }
  const used = parts.filter(({ level, blocks }) => level > 0 || blocks.length > 0)
  const hasChapters = used.some(({ level }) => level === 2)
  const slides = used.map(({ level, title, blocks }, index): Slide => {
    const slide = sortOut(blocks, footnotes, title)
    const isBrief =
      slide.foot.length === 0 &&
      slide.blocks.every(({ kind }) => kind === 'paragraph' || kind === 'heading') &&
      plainText(slide.blocks.flatMap(spansIn)).length <= SUBTITLE_CHARS
    const opens = index === 0 && (meta.title ? level === 0 || plainText(title) === meta.title : level === 1)
    const divides = slide.blocks.length === 0 || (level === 1 && hasChapters)
    return { ...slide, title, kind: isBrief && opens ? 'cover' : isBrief && divides ? 'section' : 'content' }
  })
  if (slides[0]?.kind !== 'cover' && (meta.title || slides.length === 0))
    slides.unshift({ kind: 'cover', title: [], blocks: [], foot: [], notes: [] })
  if (slides[0]?.kind === 'cover' && meta.title) slides[0].title = plain(meta.title)
  const chapters = slides.slice(0, -1).filter(({ kind }) => kind === 'section')
  return slides.map((slide) => ({
    ...slide,
    chapter: chapters.length > 1 ? chapters.indexOf(slide) + 1 : 0,
    blocks: slide.blocks.map((block) => (block.kind === 'contents' ? agenda(slides, slide) : block)),
  }))
}

function agenda(slides: Slide[], own: Slide): Block {
  const later = slides.slice(slides.indexOf(own) + 1)
  const sections = later.slice(0, -1).filter(({ kind }) => kind === 'section')
  const listed = sections.length > 1 ? sections : later
  return { kind: 'list', start: 1, items: listed.map(({ title }) => [{ kind: 'paragraph', spans: title }]) }
}

/** Takes the speaker's notes and the sources out of what a slide shows. */
function sortOut(all: Block[], footnotes: Inline[][], title: Inline[]): Pick<Slide, 'blocks' | 'foot' | 'notes'> {
  const foot: Inline[][] = []
  const notes: Block[] = []

  function shown(blocks: Block[]): Block[] {
    const spoken = blocks.findIndex((block) => block.kind === 'paragraph' && SPEAKER.test(plainText(block.spans)))
    const kept = blocks.slice(0, spoken === -1 ? undefined : spoken).flatMap((block): Block | Block[] => {
      if (block.kind === 'paragraph') {
        const { true: sources = [], false: lines = [] } = Object.groupBy(
          splitLines(block.spans),
          (line) => `${SOURCE.test(plainText(line))}`,
        )
        foot.push(...sources)
        return lines.length > 0 ? { ...block, spans: joinLines(lines) } : []
      }
      if (block.kind === 'columns')
        return { ...block, columns: block.columns.map((column) => ({ ...column, blocks: shown(column.blocks) })) }
      if (block.kind !== 'group' || block.role === 'steps' || block.role === 'timeline') return block
      if (block.role === 'notes') notes.push(...block.blocks)
      else if (block.role === 'source' || block.role === 'small') foot.push(...everyBlock(block.blocks).map(spansIn))
      else return shown(block.blocks)
      return []
    })
    if (spoken !== -1) notes.push(...blocks.slice(spoken))
    return kept
  }

  const blocks = shown(all)
  const cited = new Set([...title, ...everyBlock(blocks).flatMap(spansIn)].flatMap(({ note }) => note ?? []))
  const numbered = Array.from(cited, (note) => [...plain(`${note}. `), ...(footnotes[note - 1] ?? [])])
  const lines = [...numbered, ...foot].filter((line) => line.length > 0)
  // A slide of nothing but sources shows them as its content.
  if (blocks.length === 0 && foot.length > 0)
    return { blocks: lines.map((spans) => ({ kind: 'paragraph', spans })), notes, foot: [] }
  return { blocks, notes, foot: lines }
}

/** A block's own text, without that of the blocks inside it. */
export function spansIn(block: Block): Inline[] {
  if ('spans' in block) return block.spans
  if (block.kind === 'table') return [...block.caption, ...block.rows.flat(2)]
  return block.kind === 'callout' ? block.title : []
}

/** The speaker's notes as plain lines. */
export function spokenLines(blocks: Block[]): string[] {
  return blocks.flatMap((block) => {
    if (block.kind === 'list') return block.items.flatMap(spokenLines).map((line) => `• ${line}`)
    if (block.kind === 'table') return block.rows.map((row) => row.map(plainText).join(' | '))
    const own = block.kind === 'code' ? block.text : plainText(spansIn(block)).replace(SPEAKER, '')
    return [...own.split('\n').filter(Boolean), ...spokenLines(childrenOf(block))]
  })
}
