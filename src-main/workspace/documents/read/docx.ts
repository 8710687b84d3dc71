import mammoth from 'mammoth'
import type { Parsed } from '../types.ts'
import { htmlToMarkdown } from './html.ts'
import { unpackOffice } from './office.ts'

export async function readDocx(bytes: Buffer, name: string): Promise<Parsed> {
  const { value } = await mammoth.convertToHtml(
    { buffer: unpackOffice(bytes, name) },
    {
      styleMap: ["p[style-name='Title'] => h1:fresh"],
      convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
    },
  )
  // Markdown tables need a header, and Word's first row rarely says that it is one.
  const html = value.replaceAll(/<table><tr>.*?<\/tr>/g, (row) => row.replaceAll(/(<\/?)td\b/g, '$1th'))
  return { text: htmlToMarkdown(html), parts: [] }
}
