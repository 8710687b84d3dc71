import { posix } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import type { Parsed } from '../types.ts'
import { htmlAsMarkdown } from './html.ts'
import { joinBlocks } from './markdown.ts'
import { decodeText } from './text.ts'
import { all, parseXml, textIn } from './xml.ts'
import { unzip } from './zip.ts'

/** A book is web pages in the order of its spine. */
export function readEpub(bytes: Buffer, name: string): Parsed {
  const files = new Map(unzip(bytes, name).map((file) => [file.name, file.bytes]))
  const textAt = (path: string): string => decodeText(files.get(path.normalize()) ?? Buffer.alloc(0), name)
  const root = all(parseXml(textAt('META-INF/container.xml')), 'rootfile')[0]?.attributes['full-path']
  if (!root) throw new Error('The book has no contents.')
  const book = parseXml(textAt(root))
  const addresses = new Map(all(book, 'item').map(({ attributes }) => [attributes.id, attributes.href]))
  const locked = all(parseXml(textAt('META-INF/encryption.xml')), 'CipherReference').map(
    ({ attributes }) => attributes.URI,
  )
  const chapters = all(book, 'itemref').map(({ attributes }) => {
    const path = posix.join(posix.dirname(root), decodeURIComponent(addresses.get(attributes.idref) ?? ''))
    if (locked.includes(path))
      throw new MusterError('invalid', `${name} is copy-protected.`, 'Attach a copy without the protection.')
    // A browser would take <title/> for an element that never ends.
    const page = textAt(path).replaceAll(/<(title|script|a|span|div|p)\b([^<>]*)\/>/g, '<$1$2></$1>')
    return htmlAsMarkdown(page.replace(/<title\b[^<]*<\/title>/, ''), (sheet) =>
      textAt(posix.join(posix.dirname(path), sheet)),
    )
  })
  return { text: `${joinBlocks([textIn(all(book, 'title')[0], 'title'), ...chapters])}\n`, parts: [] }
}
