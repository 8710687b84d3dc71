import rehypeParse from 'rehype-parse'
import rehypeRemark from 'rehype-remark'
import remarkGfm from 'remark-gfm'
import remarkStringify from 'remark-stringify'
import { unified } from 'unified'
import type { Parsed } from '../types.ts'
import { decodeText } from './text.ts'

const converter = unified()
  .use(rehypeParse)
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

export function htmlToMarkdown(html: string): string {
  return String(converter.processSync(html))
}

export function readHtml(bytes: Buffer, name: string): Parsed {
  return { text: htmlToMarkdown(decodeText(bytes, name)), parts: [] }
}
