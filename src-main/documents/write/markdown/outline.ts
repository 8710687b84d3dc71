import type { Blockquote, PhrasingContent, RootContent, TableRow } from 'mdast'
import remarkGfm from 'remark-gfm'
import remarkParse from 'remark-parse'
import { unified } from 'unified'
import { type Block, type Inline, joinLines, type Outline, plainText, shareIn, splitLines } from './blocks.ts'
import { container, toneOf } from './containers.ts'
import { fencedBlock, linesIn } from './fences.ts'
import { splitFrontMatter } from './front-matter.ts'
import { createInlineReader } from './inline.ts'
import { parseWithLongTables } from './long-tables.ts'
import { createMarks } from './marks.ts'
import { readTable } from './table.ts'

const DEEPEST = 6
/** A row of underscores this long is a line to write on. A shorter one is a blank, such as for a signature. */
const FULL_LINE = 50
const parser = unified().use(remarkParse).use(remarkGfm, { singleTilde: false })
// oxlint-disable-next-line no-control-regex -- XML forbids these, and Word refuses a file that holds one.
const CONTROL = /[\0-\x08\v\f\x0e-\x1f\ufeff\ufffe\uffff]|&#(?:0*[1-8]|0*1[124-9]|x0*[1-8bcef]);/gi

/** Reads the Markdown that all writers share. HTML stays text, and nothing is loaded. */
export function outline(markdown: string, readFence = fencedBlock): Outline {
  const { meta, body, remarks } = splitFrontMatter(markdown.replaceAll(CONTROL, '').replaceAll(/\r\n?/g, '\n'))
  const marks = createMarks()
  const root = parseWithLongTables(marks.hide(body), (text) => parser.parse(text))
  const { spans, footnotes } = createInlineReader(root, marks)

  function inline(text: string): Inline[] {
    const [first] = parser.parse(marks.hide(text)).children
    if (first?.type === 'paragraph') return spans(first.children)
    return text ? [{ text }] : []
  }

  /** Follows the `:::` fences among these nodes. One that is left open ends with them. */
  function blocks(nodes: RootContent[]): Block[] {
    const top: Block[] = []
    const open: { role: string; argument: Inline[]; blocks: Block[] }[] = []
    const current = (): Block[] => open.at(-1)?.blocks ?? top
    const close = (): void => {
      const fence = open.pop()
      if (fence) current().push(container(fence.role, fence.argument, fence.blocks))
    }
    for (const node of nodes) {
      const mark = node.type === 'html' && /^\s*<!--/.test(node.value) ? marks.split(node.value)[1] : undefined
      const line = typeof mark === 'object' ? mark.line : undefined
      if (!line?.startsWith(':::')) {
        for (const block of line ? [command(line)] : read(node)) append(current(), block)
        continue
      }
      const [, role = '', argument = ''] = /^:+\s*\{?\.?(?:callout-)?([\w-]*)(.*)/.exec(line) ?? []
      // A column also ends where the next one begins.
      if (!role || (role === 'column' && open.at(-1)?.role === role) || open.length === DEEPEST) close()
      const title = argument.replace(/^\s*(?:title=)?["[]?(.*?)["\]]?[}:\s]*$/, '$1')
      if (role) open.push({ role: role.toLowerCase(), argument: inline(title), blocks: [] })
    }
    while (open.length > 0) close()
    return top
  }

  function read(node: RootContent): Block[] {
    switch (node.type) {
      case 'heading':
        return [{ kind: 'heading', level: node.depth, spans: spans(node.children) }]
      case 'paragraph':
        return paragraph(node.children)
      case 'html':
        return /^\s*<!--(?:(?!-->)[^])*-->\s*$/.test(node.value) ? [] : paragraph([node])
      case 'blockquote':
        return [quote(node)]
      case 'code':
        return [readFence(node.lang ?? '', marks.restore(node.value), inline)]
      case 'thematicBreak':
        return [{ kind: 'rule' }]
      case 'table': {
        // Markdown takes a line directly under a table for one more row.
        const end = node.children.findLastIndex((row, at) => at === 0 || !isSourceLine(row)) + 1
        const table = readTable({ ...node, children: node.children.slice(0, end) }, (cell) => spans(cell))
        return [table, ...node.children.slice(end).flatMap(({ children: [cell] }) => paragraph(cell?.children ?? []))]
      }
      case 'list': {
        const items = node.children.map((item) => blocks(item.children))
        return [{ kind: 'list', start: node.ordered ? (node.start ?? 1) : null, items }]
      }
      default:
        return []
    }
  }

  /** A picture, a displayed equation or answer lines part the text around them. */
  function paragraph(nodes: PhrasingContent[]): Block[] {
    const found: Block[] = []
    let pending: PhrasingContent[] = []
    const add = (...next: Block[]): void => {
      found.push(...textBlocks(spans(pending)), ...next)
      pending = []
    }
    for (const node of nodes) {
      if (node.type === 'image' && !/^[a-z][a-z\d+.-]+:/i.test(node.url)) {
        add({ kind: 'picture', path: marks.restore(node.url), caption: marks.restore(node.alt ?? '') })
      } else if (node.type === 'text') {
        const last = pending.length === 0 ? found.at(-1) : undefined
        const attributes = (last?.kind === 'picture' && /^\{[^}]*\}/.exec(node.value)?.[0]) || ''
        if (last?.kind === 'picture' && attributes) last.share = shareIn(attributes)
        for (const value of marks.isolate(node.value.slice(attributes.length))) {
          const mark = marks.split(value)[1]
          if (typeof mark === 'object' && mark.line) add(command(mark.line))
          else if (typeof mark === 'object' && mark.display) add({ kind: 'math', tex: mark.span?.math ?? '' })
          else pending.push({ type: 'text', value })
        }
      } else pending.push(node)
    }
    add()
    return found
  }

  function quote({ children }: Blockquote): Block {
    const [first, ...rest] = blocks(children)
    const [lead, ...others] = first?.kind === 'paragraph' ? first.spans : []
    const [alert, name] = /^\[!(\w+)\][-+]? */.exec(lead?.text ?? '') ?? []
    if (!lead || !alert || !name) return { kind: 'quote', blocks: first ? [first, ...rest] : [] }
    const [title = [], ...lines] = splitLines([{ ...lead, text: lead.text.slice(alert.length) }, ...others])
    return { kind: 'callout', tone: toneOf(name), title, blocks: [...textBlocks(joinLines(lines)), ...rest] }
  }

  const all = blocks(root.children)
  const { cited, uncited } = footnotes()
  // A source that was listed and never cited is still part of the text.
  all.push(...uncited.flatMap(textBlocks))
  const title = meta.title ?? plainText(all.find((block) => block.kind === 'heading')?.spans ?? [])
  return { meta, title, blocks: all, notes: cited, remarks }
}

function isSourceLine({ children: [cell, another] }: TableRow): boolean {
  const [first] = cell?.children ?? []
  const [start] = first && 'children' in first ? first.children : [first]
  return !another && start?.type === 'text' && /^(?:Source|Note)s?:/.test(start.value)
}

function command(line: string): Block {
  const count = linesIn(line)
  if (count) return { kind: 'lines', count }
  return { kind: /toc/i.test(line) ? 'contents' : 'break' }
}

/** The paragraph, if there is any text, and the answer lines that end it. */
function textBlocks(spans: Inline[]): Block[] {
  const lines = splitLines(spans).filter((line) => line.some(({ text, note }) => note ?? /[^ \t]/.test(text)))
  const isAnswerLine = ([first, second]: Inline[]): boolean =>
    !second && !!first?.blank && first.text.length >= FULL_LINE
  const text = lines.slice(0, lines.findLastIndex((line) => !isAnswerLine(line)) + 1)
  const count = lines.length - text.length
  const paragraph: Block[] = text.length > 0 ? [{ kind: 'paragraph', spans: joinLines(text) }] : []
  return count > 0 ? [...paragraph, { kind: 'lines', count }] : paragraph
}

/** Adds a block, or joins it to the one before where it belongs to that. */
function append(blocks: Block[], block: Block): void {
  const last = blocks.at(-1)
  const caption = (one: Block | undefined): Inline[] | undefined => {
    const [first, ...rest] = one?.kind === 'paragraph' ? one.spans : []
    return first?.text.startsWith('Table: ') ? [{ ...first, text: first.text.slice(7) }, ...rest] : undefined
  }
  const above = block.kind === 'table' && caption(last)
  if (block.kind === 'table' && above) blocks.splice(-1, 1, { ...block, caption: above })
  else if (block.kind === 'lines' && last?.kind === 'lines') last.count += block.count
  else if (block.kind === 'lines' && last?.kind === 'list') append(last.items.at(-1) ?? [], block)
  else if (block.kind === 'list' && last?.kind === 'list' && block.start === (last.start ?? NaN) + last.items.length)
    last.items.push(...block.items)
  else blocks.push(block)
}
