import { defaultTreeAdapter, type DefaultTreeAdapterTypes, parse } from 'parse5'
import { checkCells, checkLevels, tooDeep } from '../limits.ts'
import type { Parsed, Span } from '../types.ts'
import { addRules, styleOf } from './html-styles.ts'
import { joinBlocks, picture, writeSpans, writeTable } from './markdown.ts'
import { decodeText } from './text.ts'

type Node = DefaultTreeAdapterTypes.ChildNode
type Element = DefaultTreeAdapterTypes.Element
type Style = Omit<Span, 'text'>

interface Page {
  base: string | undefined
  /** The declarations of its style sheets, by selector. */
  rules: Map<string, string>
  /** They go last, so that the first part of a long page is its content. */
  menus: string[]
  tables: number
  cells: number
  /** How many lists, quotes and tables are open. */
  depth: number
}

const words = (list: string): Set<string> => new Set(list.split(' '))
const UNSEEN = words('script style template iframe noembed noframes datalist desc annotation annotation-xml')
const BLOCKS = words(
  'title p div section article aside main header footer address figure figcaption details summary dialog form fieldset legend center hr dl dt dd li caption tr td th table ul ol blockquote pre nav h1 h2 h3 h4 h5 h6',
)
/** They stand apart on the screen with no space between them in the source. */
const APART = words('button option label textarea text mi mn mo')
const STYLES = new Map<string, Style>([
  ...['b', 'strong'].map((tag) => [tag, { bold: true }] as const),
  ...['i', 'em'].map((tag) => [tag, { italic: true }] as const),
  ...['s', 'del', 'strike'].map((tag) => [tag, { strike: true }] as const),
  ['code', { code: true }],
  ['sup', { raised: true }],
])
/** Each level writes all that is inside it again, so deeper ones are read as plain paragraphs. */
const SHAPED_LEVELS = 30
const WIDEST_SPAN = 1000
/** No page has this origin, so it can stand in for the page's own. */
const HERE = 'http://page.invalid'

export function readHtml(bytes: Buffer, name: string): Parsed {
  const text = htmlAsMarkdown(decodeText(bytes, name))
  return { text: text && `${text}\n`, parts: [] }
}

/** `sheetAt` gives the text of a style sheet that the page links to. */
export function htmlAsMarkdown(html: string, sheetAt?: (address: string) => string): string {
  const page: Page = { base: undefined, rules: new Map(), menus: [], tables: 0, cells: 0, depth: 0 }
  const nodes = parsePage(html)
  const pending = [...nodes]
  for (const node of pending) {
    if (!('tagName' in node)) continue
    if (node.tagName === 'style' && !/print/.test(attribute(node, 'media') ?? '')) addRules(page.rules, textOf(node))
    if (attribute(node, 'rel') === 'stylesheet') addRules(page.rules, sheetAt?.(attribute(node, 'href') ?? '') ?? '')
    for (const inner of node.childNodes) pending.push(inner)
  }
  return joinBlocks([...blocksOf(nodes, {}, page), ...page.menus])
}

function parsePage(html: string): Node[] {
  let [levels, opened] = [0, 0]
  const treeAdapter = {
    ...defaultTreeAdapter,
    onItemPush(): void {
      checkLevels(++levels)
      // A style that is never closed is opened again in every later paragraph.
      if (++opened > html.length + 100_000) throw tooDeep()
    },
    onItemPop: (): number => levels--,
  }
  // Without scripts, as here, a browser shows what is in <noscript>.
  return parse(html, { scriptingEnabled: false, treeAdapter }).childNodes
}

const attribute = ({ attrs }: Element, name: string): string | undefined =>
  attrs.find((one) => one.name === name)?.value

function numberIn(element: Element, name: string): number | undefined {
  const digits = /^\s*\d+/.exec(attribute(element, name) ?? '')
  return digits ? Number(digits[0]) : undefined
}

const childrenOf = ({ childNodes }: Element, tags: RegExp): Element[] =>
  childNodes.filter((node): node is Element => tags.test(node.nodeName))

function textOf(node: Node): string {
  if ('value' in node) return node.value
  if (!('childNodes' in node)) return ''
  const text = node.childNodes.map(textOf).join('')
  return /^(?:br|div)$/.test(node.tagName) && !text.endsWith('\n') ? `${text}\n` : text
}

function blocksOf(nodes: Node[], outer: Style, page: Page): string[] {
  const blocks: string[] = []
  let spans: Span[] = []

  function endLine(): void {
    const line = spans.length > 0 && writeSpans(spans)
    if (line) blocks.push(line)
    spans = []
  }

  function visit(node: Node, around: Style): void {
    if ('value' in node) spans.push({ ...around, text: node.value.replaceAll(/\s+/g, ' ') })
    if (!('tagName' in node) || UNSEEN.has(node.tagName)) return
    const tag = node.tagName
    const style = styled(node, around, page)
    if (tag === 'base') page.base ??= attribute(node, 'href')
    if (BLOCKS.has(tag)) endLine()
    const whole = page.depth++ < SHAPED_LEVELS ? asBlock(node, style, page) : undefined
    page.depth--
    if (whole) blocks.push(whole)
    if (whole !== undefined) return

    const own = tag === 'a' ? { link: linkOf(node, page) } : STYLES.get(tag)
    const inner = own ? { ...style, ...own } : style
    spans.push({ ...style, text: leadOf(node) })
    for (const one of node.childNodes) visit(one, inner)
    if (APART.has(tag)) spans.push({ ...style, text: ' ' })
    if (BLOCKS.has(tag)) endLine()
  }

  for (const node of nodes) visit(node, outer)
  endLine()
  return blocks
}

/** A page that hides its whole body shows it again by script. */
function styled(element: Element, around: Style, { rules }: Page): Style {
  const { tagName: tag, attrs } = element
  if (attrs.length === 0 || tag === 'body' || tag === 'html') return around
  const classes = attribute(element, 'class')?.split(/\s+/) ?? []
  const selectors = [...classes.flatMap((name) => [`.${name}`, `${tag}.${name}`]), `#${attribute(element, 'id')}`]
  const own = [
    attribute(element, 'hidden') === undefined ? '' : 'display:none',
    ...selectors.map((one) => rules.get(one)),
    attribute(element, 'style'),
  ]
  return { ...around, ...styleOf(own.join(';')) }
}

/** What an element shows before its children, or instead of them. */
function leadOf(element: Element): string {
  const tag = element.tagName
  if (tag === 'br') return '\n'
  // An empty description marks a picture as decoration.
  if (tag === 'img') return attribute(element, 'alt') === '' ? '' : picture(attribute(element, 'alt'))
  if (tag !== 'input') return APART.has(tag) ? ' ' : ''
  const type = attribute(element, 'type') ?? ''
  if (/checkbox|radio/i.test(type)) return attribute(element, 'checked') === undefined ? '☐ ' : '☑ '
  return /hidden|password/i.test(type) ? '' : ` ${attribute(element, 'value') ?? ''} `
}

function linkOf(element: Element, { base }: Page): string | undefined {
  const href = attribute(element, 'href')?.trim()
  if (!href || /^(?:#|javascript:|data:)/i.test(href)) return undefined
  if (!base || !/^(?:https?:|\/(?!\/))/i.test(base) || href.startsWith('//')) return href
  return URL.parse(href, URL.parse(base, HERE)?.href)?.href.replace(HERE, '') ?? href
}

/** The Markdown of an element that shapes all that is inside it. */
function asBlock(element: Element, style: Style, page: Page): string | undefined {
  const tag = element.tagName
  const inside = (): string[] => blocksOf(element.childNodes, style, page)
  if (tag === 'nav') {
    page.menus.push(joinBlocks(inside()))
    return ''
  }
  if (/^h[1-6]$/.test(tag)) {
    const title = inside().join(' ').replaceAll(/\s+/g, ' ')
    return title && `${'#'.repeat(Number(tag[1]))} ${title}`
  }
  if (tag === 'pre') {
    const code = textOf(element).trimEnd()
    const fence = '`'.repeat((code.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), 3))
    return `${fence}\n${code}\n${fence}`
  }
  if (tag === 'blockquote') return joinBlocks(inside()).replaceAll(/^(?=.)/gm, '> ')
  if (tag === 'ul' || tag === 'ol') return list(element, style, page)
  return tag === 'table' ? table(element, style, page) : undefined
}

function list(element: Element, style: Style, page: Page): string {
  let number = numberIn(element, 'start') ?? 1
  const items = element.childNodes.flatMap((node) => {
    const text = blocksOf([node], style, page).join('\n')
    if (node.nodeName !== 'li') return text ? text.replaceAll(/^/gm, '  ') : []
    number = numberIn(node as Element, 'value') ?? number
    const mark = element.tagName === 'ol' ? `${number++}. ` : '- '
    return text ? mark + text.replaceAll('\n', `\n${' '.repeat(mark.length)}`) : []
  })
  return items.join('\n')
}

function table(element: Element, style: Style, page: Page): string {
  const number = ++page.tables
  const caption = blocksOf(childrenOf(element, /^caption$/), style, page)
  // Older pages have the foot before the body.
  const rows = [/^thead$/, /^tbody$/, /^tfoot$/]
    .flatMap((tag) => childrenOf(element, tag))
    .flatMap((group) => childrenOf(group, /^tr$/))
    .map((row) =>
      childrenOf(row, /^t[dh]$/).map((cell) => ({ cell, blocks: blocksOf([cell], styled(row, style, page), page) })),
    )
  const cells = rows.flat()
  // Emails and older pages are laid out with tables inside tables.
  const isFrame = page.tables > number || rows.every((row) => row.length < 2)
  if (isFrame && !cells.some(({ cell }) => cell.tagName === 'th'))
    return joinBlocks([...caption, ...cells.flatMap(({ blocks }) => blocks)])

  /** For each column, the first row that no cell from above reaches into. */
  const freeFrom: number[] = []
  const placed = rows.map((row, index) => {
    const texts = new Map<number, string[]>()
    let column = 0
    for (const { cell, blocks } of row) {
      const span = (name: string): number => Math.min(numberIn(cell, name) || 1, WIDEST_SPAN)
      while ((freeFrom[column] ?? 0) > index) column++
      texts.set(column, blocks)
      const [right, below] = [column + span('colspan'), index + span('rowspan')]
      checkCells(page.cells + right)
      while (column < right) freeFrom[column++] = below
    }
    page.cells += column
    return texts
  })
  // A column in which no cell starts has no width. Pages use colspan=100 for "all the rest".
  const columns = [...new Set(placed.flatMap((texts) => [...texts.keys()]))].sort((a, b) => a - b)
  const grid = placed.map((texts) => {
    const last = [...texts.keys()].at(-1) ?? 0
    const width = columns.findIndex((column) => column >= last) + 1
    return columns.slice(0, width).map((column) => texts.get(column) ?? [])
  })
  return joinBlocks([...caption, writeTable(grid)])
}
