import type { Nodes, PhrasingContent, RootContent, Table } from 'mdast'
import remarkGfm from 'remark-gfm'
import remarkParse from 'remark-parse'
import { unified } from 'unified'
import { type Chart, parseChart, textWidth } from '../../contract/chart.ts'
import { readNumber } from '../tables/numbers.ts'
import type { Span } from '../types.ts'

export interface TableBlock {
  kind: 'table'
  /** The first is the header. All are equally long. */
  rows: Span[][][]
  columns: { align: 'start' | 'center' | 'end'; /** Of the table's width. */ share: number }[]
}

export type Block =
  | { kind: 'heading'; level: number; spans: Span[] }
  | { kind: 'paragraph'; spans: Span[] }
  | { kind: 'list'; /** Null for bullets. */ start: number | null; items: Block[][] }
  | { kind: 'quote'; blocks: Block[] }
  | { kind: 'code'; text: string }
  | { kind: 'chart'; chart: Chart }
  | { kind: 'rule' }
  | TableBlock

export interface Outline {
  /** The first heading. */
  title: string
  blocks: Block[]
  notes: Span[][]
}

const SIDES = { left: 'start', center: 'center', right: 'end' } as const
const parser = unified().use(remarkParse).use(remarkGfm, { singleTilde: false })
// oxlint-disable-next-line no-control-regex -- XML forbids these, and Word refuses a file that holds one.
const CONTROL = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g

/** Markdown as the few things that every format can show. HTML stays text, and no picture is loaded. */
export function outline(markdown: string): Outline {
  const root = parser.parse(markdown.replaceAll(CONTROL, '').replaceAll(/\r\n?/g, '\n'))
  const links = new Map(
    root.children.flatMap((node) => (node.type === 'definition' ? [[node.identifier, node.url]] : [])),
  )
  const footnotes = new Map(
    root.children.flatMap((node) => (node.type === 'footnoteDefinition' ? [[node.identifier, node]] : [])),
  )
  /** The number of each footnote. */
  const cited = new Map<string, number>()

  function spans(nodes: PhrasingContent[], style: Omit<Span, 'text'> = {}): Span[] {
    return nodes.flatMap((node): Span | Span[] => {
      switch (node.type) {
        case 'strong':
          return spans(node.children, { ...style, bold: true })
        case 'emphasis':
          return spans(node.children, { ...style, italic: true })
        case 'delete':
          return spans(node.children, { ...style, strike: true })
        case 'link':
        case 'linkReference': {
          const url = (node.type === 'link' ? node.url : links.get(node.identifier)) ?? ''
          return spans(node.children, /^(?:https?:\/\/|mailto:)./i.test(url) ? { ...style, link: url } : style)
        }
        case 'footnoteReference': {
          if (style.again || !footnotes.has(node.identifier)) return []
          const again = cited.has(node.identifier)
          if (!again) cited.set(node.identifier, cited.size + 1)
          return { text: '', note: cited.get(node.identifier), again }
        }
        case 'inlineCode':
          return { ...style, code: true, text: node.value }
        case 'break':
          return { text: '\n' }
        case 'image':
        case 'imageReference':
          return { ...style, text: node.alt ?? '' }
        default:
          return { ...style, text: /^<br ?\/?>$/i.test(node.value) ? '\n' : node.value.replaceAll('\n', ' ') }
      }
    })
  }

  function blocks(nodes: RootContent[]): Block[] {
    return nodes.flatMap((node): Block | Block[] => {
      switch (node.type) {
        case 'heading':
          return { kind: 'heading', level: node.depth, spans: spans(node.children) }
        case 'paragraph':
          return { kind: 'paragraph', spans: spans(node.children) }
        case 'html':
          return { kind: 'paragraph', spans: spans([node]) }
        case 'blockquote':
          return { kind: 'quote', blocks: blocks(node.children) }
        case 'code':
          return node.lang === 'chart'
            ? { kind: 'chart', chart: parseChart(node.value) }
            : { kind: 'code', text: node.value }
        case 'thematicBreak':
          return { kind: 'rule' }
        case 'table':
          return table(node, (cell) => spans(cell))
        case 'list':
          return {
            kind: 'list',
            start: node.ordered ? (node.start ?? 1) : null,
            items: node.children.map((item) => withTick(blocks(item.children), item.checked)),
          }
        default:
          return []
      }
    })
  }

  // `again` keeps footnotes out of footnotes, which Word cannot open.
  const noteSpans = (identifier: string): Span[] => spans(phrasing(footnotes.get(identifier)), { again: true })
  const body = blocks(root.children)
  // A source that was listed and never cited is still part of the text.
  for (const identifier of footnotes.keys()) {
    if (!cited.has(identifier)) body.push({ kind: 'paragraph', spans: noteSpans(identifier) })
  }
  const title = plainText(body.find((block) => block.kind === 'heading')?.spans ?? [])
  return { title, blocks: body, notes: [...cited.keys()].map(noteSpans) }
}

function phrasing(node: Nodes | undefined): PhrasingContent[] {
  if (node?.type === 'paragraph') return [...node.children, { type: 'text', value: ' ' }]
  if (node && 'children' in node) return node.children.flatMap(phrasing)
  return node && 'value' in node ? [{ type: 'text', value: node.value }] : []
}

function withTick(item: Block[], checked: boolean | null | undefined): Block[] {
  if (typeof checked === 'boolean' && item[0]?.kind === 'paragraph')
    item[0].spans.unshift({ text: checked ? '☑ ' : '☐ ' })
  return item
}

function table({ children, align }: Table, spans: (cell: PhrasingContent[]) => Span[]): TableBlock {
  const header = children[0]?.children ?? []
  const rows = children.map((row) => header.map((_, index) => spans(row.children[index]?.children ?? [])))
  const measured = header.map((_, index) => {
    const texts = rows.slice(0, 200).map((row) => plainText(row[index] ?? []))
    const figures = texts.slice(1).filter((text) => readNumber(text, '.') ?? readNumber(text, ','))
    const longestWord = Math.max(
      ...texts.map((text) => text.split(/\s/).reduce((most, word) => Math.max(most, textWidth(word)), 0)),
    )
    const longest = Math.max(...texts.map(textWidth))
    return {
      align: SIDES[align?.[index] ?? (index > 0 && figures.length * 2 >= texts.length ? 'right' : 'left')],
      // Words stay whole, and prose gets more room without starving its neighbours.
      weight: 4 + Math.max(Math.min(longestWord, 24), Math.min(longest, 3 * Math.sqrt(longest), 44)),
    }
  })
  const total = measured.reduce((sum, { weight }) => sum + weight, 0)
  return {
    kind: 'table',
    rows,
    columns: measured.map((column) => ({ align: column.align, share: column.weight / total })),
  }
}

/** Tells Markdown from CSV, which the Markdown parser would take as one endless paragraph. */
export function hasMarkdownTable(text: string): boolean {
  return /^ *\|? *:?-+:? *\|[-:| ]*\r?$|^```chart/m.test(text)
}

export function plainText(spans: Span[]): string {
  return spans.map(({ text }) => text).join('')
}
