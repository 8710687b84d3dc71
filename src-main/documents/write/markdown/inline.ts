import type { Nodes, PhrasingContent, Root } from 'mdast'
import type { Inline } from './blocks.ts'
import type { Marks } from './marks.ts'

type Style = Omit<Inline, 'text'>

const TAGS: Record<string, keyof Style> = { sup: 'raised', sub: 'lowered', u: 'underline' }

export interface InlineReader {
  spans: (nodes: PhrasingContent[]) => Inline[]
  /** The footnotes that were cited so far, in that order, and the others. */
  footnotes: () => { cited: Inline[][]; uncited: Inline[][] }
}

export function createInlineReader(root: Root, marks: Marks): InlineReader {
  const links = new Map(
    root.children.flatMap((node) => (node.type === 'definition' ? [[node.identifier, node.url]] : [])),
  )
  const footnotes = new Map(
    root.children.flatMap((node) => (node.type === 'footnoteDefinition' ? [[node.identifier, node]] : [])),
  )
  /** The number of each footnote. */
  const cited = new Map<string, number>()

  function spans(nodes: PhrasingContent[], outer: Style = {}): Inline[] {
    let style = outer
    return nodes.flatMap((node): Inline | Inline[] => {
      switch (node.type) {
        case 'strong':
          return spans(node.children, { ...style, bold: true })
        case 'emphasis':
          return spans(node.children, { ...style, italic: true })
        case 'delete':
          return spans(node.children, { ...style, strike: true })
        case 'link':
        case 'linkReference': {
          const url = marks.restore((node.type === 'link' ? node.url : links.get(node.identifier)) ?? '')
          return spans(node.children, /^(?:https?:\/\/|mailto:)./i.test(url) ? { ...style, link: url } : style)
        }
        case 'footnoteReference': {
          if (style.again || !footnotes.has(node.identifier)) return []
          const again = cited.has(node.identifier)
          if (!again) cited.set(node.identifier, cited.size + 1)
          return { text: '', note: cited.get(node.identifier), again }
        }
        case 'inlineCode':
          return { ...style, code: true, text: marks.restore(node.value) }
        case 'break':
          return { text: '\n' }
        case 'image':
        case 'imageReference':
          return { ...style, text: marks.restore(node.alt ?? '') }
        case 'html': {
          const [, closes, tag] = /^<(\/?)(sup|sub|u)>$/.exec(node.value) ?? []
          if (!tag) return { ...style, text: /^<br ?\/?>$/i.test(node.value) ? '\n' : marks.restore(node.value) }
          style = closes ? outer : { ...outer, [TAGS[tag] ?? '']: true }
          return []
        }
        default:
          return marks.split(joinWrappedLines(node.value)).flatMap((part) => {
            if (typeof part === 'string') return part ? { ...style, text: part } : []
            return { ...style, ...(part.span ?? { text: part.source }) }
          })
      }
    })
  }

  // `again` keeps footnotes out of footnotes, which Word cannot open.
  const noteSpans = (identifier: string): Inline[] => spans(phrasing(footnotes.get(identifier)), { again: true })
  return {
    spans,
    footnotes: () => ({
      cited: [...cited.keys()].map(noteSpans),
      uncited: [...footnotes.keys()].filter((identifier) => !cited.has(identifier)).map(noteSpans),
    }),
  }
}

/** A new line is meant as one, as in an address, unless it only wraps a long sentence. */
function joinWrappedLines(text: string): string {
  return text.replaceAll(/\n(?<=[^\n]{60}[\p{L},]\n)(?=\p{L})|\n(?<=\p{Ll},?\n)(?=\p{Ll}+[ ,])/gu, ' ')
}

function phrasing(node: Nodes | undefined): PhrasingContent[] {
  if (node?.type === 'paragraph') return [...node.children, { type: 'text', value: ' ' }]
  if (node && 'children' in node) return node.children.flatMap(phrasing)
  return node && 'value' in node ? [{ type: 'text', value: node.value }] : []
}
