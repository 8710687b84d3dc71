import type { Root, RootContent } from 'hast'
import rehypeParse from 'rehype-parse'
import rehypeRemark from 'rehype-remark'
import remarkGfm from 'remark-gfm'
import remarkStringify from 'remark-stringify'
import { unified } from 'unified'
import type { Parsed } from '../types.ts'
import { decodeText } from './text.ts'

const BLOCK = /^(?:p|div|h[1-6]|ul|ol|li|dl|dt|dd|blockquote|pre|table|thead|tbody|tfoot|caption|tr|td|th|br)$/

const converter = unified()
  .use(rehypeParse)
  .use(() => (tree: Root) => keepApart(tree, false))
  .use(rehypeRemark, {
    nodeHandlers: { comment: () => undefined },
    handlers: {
      // The converter throws on a relative base, and on any link that it cannot resolve against one.
      base: () => undefined,
      // An embedded picture's address would be pages of base64.
      img: (_, { properties: { alt } }) => ({ type: 'text', value: alt ? `(Picture: ${String(alt)})` : '(Picture)' }),
    },
  })
  .use(remarkGfm, { tablePipeAlign: false })
  .use(remarkStringify, { bullet: '-' })

/** Markdown has no raised text and no blocks inside a cell, so 10⁶, or 10 above 6, would come out as 106. */
function keepApart(node: Root | RootContent, inCell: boolean): void {
  if (!('children' in node)) return
  const tag = node.type === 'element' ? node.tagName : ''
  for (const child of node.children) keepApart(child, inCell || tag === 'td' || tag === 'th')
  if (node.type !== 'element') return
  if (tag === 'sup' && node.children[0]?.type === 'text' && /^[-−+]?\d/.test(node.children[0].value)) {
    node.children.unshift({ type: 'text', value: '^' })
  } else if (inCell && BLOCK.test(tag)) {
    node.tagName = 'span'
    node.children = [{ type: 'text', value: ' ' }, ...node.children, { type: 'text', value: ' ' }]
  }
}

export function htmlToMarkdown(html: string): string {
  return String(converter.processSync(html))
}

export function readHtml(bytes: Buffer, name: string): Parsed {
  return { text: htmlToMarkdown(decodeText(bytes, name)), parts: [] }
}
