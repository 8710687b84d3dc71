import { clip } from '../../../contract/format.ts'
import type { Paper } from '../../../contract/look.ts'
import type { Composed } from '../compose.ts'
import { type FlowLayout, layoutFlow } from '../flow-layout.ts'
import { type Block, childrenOf, everyBlock } from '../markdown/blocks.ts'
import type { Flow } from '../markdown/flow.ts'
import { arrange, type Context } from './arrange.ts'
import { type Element, type Page, type Section, type Text, textWidthOf } from './elements.ts'
import { type Style, type StyleName, stylesOf } from './styles.ts'
import { needsLandscape } from './tables.ts'
import { takeTitle, titleElements } from './title.ts'

const PAPERS: Record<Paper, [number, number]> = {
  a3: [841.9, 1190.6],
  a4: [595.3, 841.9],
  a5: [419.5, 595.3],
  letter: [612, 792],
  legal: [612, 1008],
}
const MARGINS = { narrow: 42, normal: 60, wide: 80 }
const SMALLEST_DIAGRAM_TEXT = 7
const MOST_LISTED = 32
const CONTENTS: Record<string, string> = {
  en: 'Contents',
  de: 'Inhalt',
  fr: 'Sommaire',
  es: 'Índice',
  pt: 'Índice',
  it: 'Indice',
  nl: 'Inhoud',
  pl: 'Spis treści',
  sv: 'Innehåll',
  ja: '目次',
  zh: '目录',
}
/** A longer contents list gets a page of its own. */
const SHORT_CONTENTS = 14
const LOGO = { width: 130, height: 30 }

export interface Layout {
  sections: Section[]
  styles: Record<StyleName, Style>
  /** The header and footer of the first page, and of the others. */
  margins: Record<'first' | 'later', { header: string; footer: string; numbered: boolean }>
  logo?: Extract<Element, { kind: 'picture' }>
  remarks: string[]
}

export interface Given {
  /** Smaller text, spaces and margins, which save about an eighth of the pages. */
  isTight?: boolean
  /** What a Word template settles. */
  page?: Page
  size?: number
}

export async function layOut(document: Composed, given: Given = {}): Promise<Layout> {
  const { meta, theme, pictures } = document
  const styles = stylesOf(theme, meta.fontsize ?? given.size ?? (given.isTight ? 10.5 : 11), given.isTight)
  const page = pageOf(document, given)
  const { title, body } = takeTitle(meta, document.blocks)
  const blocks = everyBlock(body)
  const topLevel = blocks.reduce((top, block) => (block.kind === 'heading' ? Math.min(top, block.level) : top), 2)
  const remarks = [...document.remarks]
  const flows = new Map<Flow, FlowLayout>()
  const contextOn = (on: Page): Context => {
    const height = on.height - on.margin.top - on.margin.bottom
    return { width: textWidthOf(on), height, theme, styles, pictures, flows, topLevel, contentsTitle, depth: 0 }
  }

  const hasContents = meta.toc && !blocks.some(({ kind }) => kind === 'contents')
  const isLong = body.filter((block) => block.kind === 'heading' && block.level <= topLevel + 1).length > SHORT_CONTENTS
  const contents: Block[] = hasContents ? [{ kind: 'contents' }, ...(isLong ? [{ kind: 'break' } as const] : [])] : []
  const contentsTitle = CONTENTS[meta.lang?.slice(0, 2).toLowerCase() ?? 'en']
  const sections: Section[] = []
  for (const run of splitByOrientation(
    [...contents, ...body],
    (block) => block.kind === 'table' && page.width < page.height && needsLandscape(block, contextOn(page)),
  )) {
    const on = run.landscape ? turned(page, 'landscape') : page
    const context = contextOn(on)
    for (const [flow, width] of flowsIn(run.blocks, context.width)) {
      const layout = await layoutFlow(flow, {
        width,
        height: context.height * 0.8,
        font: theme.font,
        fontSize: styles['Table Text'].size - 0.5,
      })
      flows.set(flow, layout)
      if (layout.fontSize < SMALLEST_DIAGRAM_TEXT)
        remarks.push(
          `The diagram that starts with "${flow.nodes[0]?.text}" had to shrink and is hard to read. Split it, or shorten its texts.`,
        )
    }
    const opening = sections.length === 0 ? titleElements(title, meta, context) : []
    sections.push({ page: on, elements: withoutEmptyPages([...opening, ...arrange(run.blocks, context)]) })
  }

  const later = {
    header: meta.header ?? '',
    footer: meta.footer ?? clip(document.title.replaceAll('\n', ' '), 80),
    numbered: true,
  }
  const margins = {
    first: meta.cover ? { header: '', footer: '', numbered: false } : { ...later, footer: meta.footer ?? '' },
    later,
  }
  const picture = theme.logo
  const scale = picture ? Math.min(LOGO.width / picture.width, LOGO.height / picture.height) : 0
  const logo =
    picture &&
    ({
      kind: 'picture',
      picture,
      width: picture.width * scale,
      height: picture.height * scale,
      description: 'Logo',
    } as const)
  return { sections, styles, margins, logo, remarks }
}

function pageOf({ meta, theme }: Composed, given: Given): Page {
  const [width, height] = PAPERS[theme.paper]
  const side = MARGINS[meta.margins ?? (theme.paper === 'a5' ? 'narrow' : 'normal')] * (given.isTight ? 0.85 : 1)
  const top = Math.max(side, theme.logo ? 68 : meta.header ? 54 : 0)
  const own = { width, height, margin: { top, right: side, bottom: Math.max(side, 48), left: side } }
  const page = given.page ?? own
  return meta.orientation ? turned(page, meta.orientation) : page
}

function turned(page: Page, orientation: 'portrait' | 'landscape'): Page {
  const isTurned = page.width > page.height === (orientation === 'landscape')
  return isTurned ? page : { ...page, width: page.height, height: page.width }
}

/** A table that is too wide gets landscape pages, and takes along the heading that would be left alone before it. */
function splitByOrientation(
  blocks: Block[],
  isWide: (block: Block) => boolean,
): { landscape: boolean; blocks: Block[] }[] {
  const runs: { landscape: boolean; blocks: Block[] }[] = []
  for (const block of blocks) {
    const last = runs.at(-1)
    const isTurned = block.kind === 'group' && block.role === 'landscape'
    // What is said of a wide table follows it on its page, up to the next heading.
    const staysTurned =
      !!last?.landscape && last.blocks.some(({ kind }) => kind === 'table') && !/heading|break/.test(block.kind)
    const landscape = isTurned || staysTurned || isWide(block)
    if (last?.landscape === landscape) {
      last.blocks.push(block)
      continue
    }
    const before = last?.blocks ?? []
    let from = landscape ? before.length : Infinity
    if (before[from - 1]?.kind === 'paragraph' && before[from - 2]?.kind === 'heading') from--
    while (before[from - 1]?.kind === 'heading') from--
    const taken = before.splice(from)
    if (before.every(({ kind }) => kind === 'break')) runs.pop()
    runs.push({ landscape, blocks: [...taken, block] })
  }
  return runs.length > 0 ? runs : [{ landscape: false, blocks: [] }]
}

/** Each diagram, with the width that it can count on. */
function flowsIn(blocks: Block[], width: number): [Flow, number][] {
  return blocks.flatMap((block): [Flow, number][] => {
    if (block.kind === 'flow') return [[block.flow, width]]
    if (block.kind !== 'columns')
      return flowsIn(childrenOf(block), block.kind === 'group' ? width : Math.max(60, width - 24))
    return block.columns.flatMap((column) => flowsIn(column.blocks, Math.max(60, column.share * width - 28)))
  })
}

function withoutEmptyPages(elements: Element[]): Element[] {
  return elements.filter(
    (one, index) => one.kind !== 'break' || (index > 0 && (elements[index + 1]?.kind ?? 'break') !== 'break'),
  )
}

/** The headings that a contents list shows: the first two levels, or only the first if the list would be long. */
export function listedHeadings({ sections, styles }: Layout): Text[] {
  const texts = sections.flatMap(({ elements }) => elements).filter((one) => one.kind === 'text')
  const upTo = (level: number): Text[] => texts.filter(({ style }) => (styles[style].level ?? Infinity) <= level)
  return upTo(2).length > MOST_LISTED && upTo(1).length > 2 ? upTo(1) : upTo(2)
}
