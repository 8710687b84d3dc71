import { chartHeading, describeChart, isSideways } from '../../../contract/chart.ts'
import { describeFlow, type FlowLayout } from '../flow-layout.ts'
import { type Block, type Inline, joinLines, plainText, splitLines } from '../markdown/blocks.ts'
import type { Flow } from '../markdown/flow.ts'
import type { Picture } from '../pictures.ts'
import { isRightToLeft } from '../scripts.ts'
import { type Element, type List, type Room, text, type Text } from './elements.ts'
import { fitBlanks, heightOf } from './measure.ts'
import * as panels from './panels.ts'
import { question, ratingScale } from './questions.ts'
import { HEADINGS, type StyleName } from './styles.ts'
import { tableElements } from './tables.ts'

/** How far a list's text stands from its marker's start. */
export const HANG = 18
/** In characters. A longer paragraph can stand under its heading without the exhibit that follows. */
const LONGEST_LEAD_IN = 250

export interface Context extends Room {
  pictures: Map<string, Picture>
  flows: Map<Flow, FlowLayout>
  /** The heading level that counts as the first. */
  topLevel: number
  /** In the document's language, if that is known. */
  contentsTitle?: string
  /** How many lists are around the blocks. */
  depth: number
}

/** Turns blocks into the elements of a page, and ties together what must not be parted. */
export function arrange(blocks: Block[], context: Context): Element[] {
  return blocks.flatMap((block, index) => {
    const [last, next] = [blocks[index - 1], blocks[index + 1]]
    // A heading or the end of a page parts the text already.
    if (block.kind === 'rule' && /heading|break/.test(next?.kind ?? 'break')) return []
    const elements = elementsOf(block, context, last).map((one) => ({ rtl: isRightToLeft(block), ...one }))
    // A signature is not left alone on a page.
    if (next?.kind === 'paragraph' && next.spans[0]?.blank) return changeLast(elements, { keep: true })
    if (block.kind === 'lines' && isAnswer(next)) return changeLast(elements, { after: 0, keep: true })
    if (last?.kind === 'lines' && isAnswer(block)) return changeLast(elements, { after: 16 })
    if (isSourceLine(block) && isExhibit(last)) return elements.map((one) => ({ ...one, style: 'Small' }))
    if (isExhibit(block) && isSourceLine(next)) return changeLast(elements, { after: 4, keep: true })
    if (next?.kind === 'lines') return changeLast(elements, { after: 0, keep: true })
    const words = block.kind === 'paragraph' ? plainText(block.spans) : ''
    const introduces =
      last?.kind === 'heading' && words.length < LONGEST_LEAD_IN && (isExhibit(next) || next?.kind === 'form')
    const isLeadIn = block.kind === 'paragraph' && (/[:?]$/.test(words) || isAllBold(block.spans) || introduces)
    const hasEntryLine = block.kind === 'paragraph' && block.spans.some(({ push }) => push)
    if (next?.kind === 'list' && (isLeadIn || hasEntryLine)) return changeLast(elements, { after: 3, keep: true })
    return isLeadIn && next && next.kind !== 'heading' ? changeLast(elements, { keep: true }) : elements
  })
}

const isExhibit = (block: Block | undefined): boolean =>
  /^(?:table|chart|picture|flow|figures)$/.test(block?.kind ?? '')
const isSourceLine = (block: Block | undefined): boolean =>
  block?.kind === 'paragraph' && /^(?:Sources?|Notes?):/.test(plainText(block.spans))
const isAnswer = (block: Block | undefined): boolean =>
  block?.kind === 'paragraph' &&
  block.spans.some(({ blank }) => blank) &&
  plainText(block.spans).replaceAll('_', '').length < 40
const isAllBold = (spans: Inline[]): boolean => spans.every(({ bold }) => bold)

function changeLast(elements: Element[], change: Pick<Element, 'after' | 'keep'>): Element[] {
  return elements.map((one, index) => (index === elements.length - 1 ? { ...one, ...change } : one))
}

/** Keeps elements on one page, if they leave room there for something else. */
function together(elements: Element[], room: Room): Element[] {
  if (heightOf(elements, room) > room.height * 0.8) return elements
  return elements.map((one, index) => ({ ...one, whole: true, keep: one.keep || index < elements.length - 1 }))
}

function elementsOf(block: Block, context: Context, last: Block | undefined): Element[] {
  const { width, height } = context
  const inside: panels.Inside = (blocks, width) =>
    arrange(blocks, { ...context, width: Math.max(width, 20), depth: 0 }).filter(
      ({ kind }) => kind !== 'break' && kind !== 'contents',
    )
  switch (block.kind) {
    case 'heading':
      return [paragraph(HEADINGS[Math.max(0, block.level - context.topLevel)] ?? 'heading 6', block.spans, context)]
    case 'paragraph': {
      const details = context.depth === 0 ? panels.details(block.spans, context) : undefined
      return [details ?? paragraph(context.depth > 0 ? 'List Paragraph' : 'Normal', block.spans, context)]
    }
    case 'list':
      return list(block, context)
    case 'table':
      return tableElements(block, context)
    case 'group':
      return group(block, context, inside)
    case 'quote':
      return [panels.quote(block.blocks, context, inside)]
    case 'callout':
      return [panels.callout(block, context, inside)]
    case 'columns':
      return panels.columns(block, context, inside)
    case 'figures':
      return panels.figures(block, context)
    case 'code':
      return [panels.code(block.text, context)]
    case 'form':
      return form(block, context)
    case 'lines':
      return [panels.answerLines(block.count, last && 'spans' in last ? plainText(last.spans) : '', context)]
    case 'rule':
      return [panels.rule(context)]
    case 'math':
      return [{ ...block, before: 6, after: 11 }]
    case 'chart': {
      const { chart } = block
      const bars = 40 + chart.labels.length * (8 + 11 * (chart.stacked ? 1 : chart.series.length))
      const usual = Math.min(isSideways(chart) ? bars : Math.max(150, width * 0.42), height * 0.8)
      const size = { width, height: chart.height ? (height * chart.height) / 100 : usual }
      const heading = chartHeading(chart)
      return [
        ...(heading ? [text('caption', heading, { keep: true })] : []),
        { kind: 'chart', chart, ...size, description: describeChart(chart), after: 10 },
      ]
    }
    case 'flow': {
      const layout = context.flows.get(block.flow)
      if (!layout) return []
      const size = { width: layout.width, height: layout.height }
      return [
        { kind: 'flow', layout, ...size, description: describeFlow(block.flow), align: 'center', before: 7, after: 12 },
      ]
    }
    case 'picture': {
      const picture = context.pictures.get(block.path)
      if (!picture) return []
      // Unless a width is given, a small picture is not blown up and a tall one leaves room for text.
      const wanted = block.share ? block.share * width : Math.min(width, picture.width * 0.75)
      const scale = Math.min(wanted / picture.width, (height * (block.share ? 0.85 : 0.5)) / picture.height)
      const size = { width: picture.width * scale, height: picture.height * scale }
      const { caption } = block
      return [
        {
          kind: 'picture',
          picture,
          ...size,
          description: caption,
          align: 'center',
          before: 5,
          after: caption ? 4 : 10,
          keep: !!caption,
        },
        ...(caption ? [text('Small', caption, { align: 'center', after: 10 })] : []),
      ]
    }
    case 'contents': {
      const title = last?.kind !== 'heading' && context.contentsTitle
      return [...(title ? [text('TOC Heading', title)] : []), { ...block, after: 16 }]
    }
    case 'break':
      return [block]
  }
}

function form({ rows, numbers, scale }: Extract<Block, { kind: 'form' }>, room: Room): Element[] {
  const fields = rows.flat()
  if (numbers) return fields.map((field, at) => question(field, numbers[at] ?? '', room))
  if (scale)
    return [
      ratingScale(
        scale,
        fields.map(({ label }) => label),
        room,
      ),
    ]
  return rows.length > 0 ? [panels.form(rows, room)] : []
}

function paragraph(name: StyleName, spans: Inline[], { styles, theme, width }: Room): Text {
  const lines = splitLines(panels.spaceChoices(spans)).map((line) => {
    const push = line.findIndex((span) => span.push)
    const fitted = fitBlanks(line, styles[name], width)
    const isToFillIn = line.some(({ blank, tick }) => blank ?? tick !== undefined)
    const isAside = (at: number): boolean => push !== -1 && at > push && !isToFillIn
    return fitted.map((span, at) => (isAside(at) ? { ...span, bold: span.bold ?? false, color: theme.muted } : span))
  })
  const isSignedOn = spans[0]?.blank || /^Sign(?:ed|ature)/.test(plainText(spans))
  const isWrittenIn = spans.some(({ blank }) => blank)
  return text(name, joinLines(lines), isWrittenIn ? { line: 1.35, before: isSignedOn ? 22 : 9 } : {})
}

function list({ start, items }: Extract<Block, { kind: 'list' }>, context: Context): Element[] {
  const list: List = { start, depth: context.depth }
  const elements = items.flatMap((blocks, index) => {
    const inner = arrange(blocks, { ...context, width: Math.max(60, context.width - HANG), depth: context.depth + 1 })
    const [first, ...rest] = inner[0]?.kind === 'text' ? inner : [text('List Paragraph', '', { keep: true }), ...inner]
    if (first?.kind !== 'text') return []
    const label = start === null ? (context.depth % 2 ? '–' : '•') : `${start + index}.`
    const isTicked = start === null && first.spans[0]?.tick !== undefined
    const spans = isTicked
      ? first.spans.map((span, at) => (at === 1 ? { ...span, text: span.text.trimStart() } : span))
      : first.spans
    const indent = context.width - HANG < 60 ? 0 : HANG
    const item = [{ ...first, spans, marker: isTicked ? 'tick' : { list, label } } as const, ...rest].map((one) => ({
      ...one,
      indent: (one.indent ?? 0) + indent,
    }))
    // A question stays with its choices or its answer lines.
    const isQuestion = item.slice(1).some((one) => one.kind !== 'text' || one.spans[0]?.tick !== undefined)
    return isQuestion ? together(item, context) : item
  })
  const after = Math.max(elements.at(-1)?.after ?? 0, context.styles.Normal.after)
  return changeLast(elements, { after: context.depth > 0 ? after - 2 : after })
}

function group(
  { role, blocks }: Extract<Block, { kind: 'group' }>,
  context: Context,
  inside: panels.Inside,
): Element[] {
  if (role === 'steps' || role === 'timeline') {
    return blocks.flatMap((block) =>
      block.kind === 'list'
        ? panels.sequence(block.items, role === 'timeline', context, inside)
        : arrange([block], context),
    )
  }
  const elements = arrange(blocks, context)
  if (role === 'keep') return together(elements, context)
  if (role === 'center' || role === 'right')
    return elements.map((one) => ({ ...one, align: role === 'right' ? 'end' : role }))
  if (role !== 'small' && role !== 'source') return elements
  return elements.map((one) =>
    one.kind === 'text' && !context.styles[one.style].level ? { ...one, style: 'Small' } : one,
  )
}
