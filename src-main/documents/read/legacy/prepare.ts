// The library knows nothing of slides, hidden or deleted text or exponents, so it is given copies that spell them out.
import { CFB } from '@e965/xlsx'
import { zipSync } from 'fflate'
import { all, parseXml } from '../xml.ts'
import { unzip } from '../zip.ts'
import { type Aside, asidesInDoc, asidesInOpenDocument, asidesInRtf, ODF_COMMENT } from './asides.ts'

export const NEW_SLIDE = '⟦slide⟧'
export const HIDDEN_SLIDE = '⟦hidden slide⟧'

interface Copies {
  plain: Uint8Array
  /** The same text, with what is hidden struck and what is raised in italics. Missing where there is neither. */
  marked?: Uint8Array
  asides?: Aside[]
}

export function prepare(bytes: Buffer, name: string, format: string): Copies {
  if (format === 'rtf') return prepareRtf(bytes)
  if (format === 'doc') return prepareDoc(bytes)
  return ['odt', 'odp'].includes(format) ? prepareOpenDocument(bytes, name, format) : { plain: bytes }
}

function prepareRtf(bytes: Buffer): Copies {
  const respell = (rtf: string, words: Record<string, string>): string =>
    rtf.replaceAll(/\\(?:\\|([a-z]+))/g, (all, word = '') => (Object.hasOwn(words, word) ? `\\${words[word]}` : all))
  // A text box would run into the word before it.
  const plain = respell(bytes.toString('latin1'), { deleted: 'strike', shptxt: 'shptxt\\line' })
  const marked = respell(plain, { v: 'strike', super: 'i', nosupersub: 'i0' })
  return {
    plain: Buffer.from(plain, 'latin1'),
    marked: marked === plain ? undefined : Buffer.from(marked, 'latin1'),
    asides: asidesInRtf(plain),
  }
}

function prepareOpenDocument(bytes: Buffer, name: string, format: string): Copies {
  const files = new Map(unzip(bytes, name).map((file) => [file.name, file.bytes]))
  const original = files.get('content.xml')?.toString() ?? ''
  if (files.get('META-INF/manifest.xml')?.includes('encryption-data')) return { plain: bytes }
  const hiddenStyles = all(
    parseXml(original.slice(0, original.indexOf('<office:body')).concat('</office:document-content>')),
    'style',
  )
    .filter(({ children }) => children.some(({ attributes }) => attributes.visibility === 'hidden'))
    .map(({ attributes }) => attributes.name)
  const content = original
    .replaceAll(ODF_COMMENT, '')
    .replaceAll(/<draw:page\s[^>]*>/g, (page) => {
      const mark = hiddenStyles.includes(/draw:style-name="(.*?)"/.exec(page)?.[1]) ? HIDDEN_SLIDE : NEW_SLIDE
      return `<draw:page><draw:frame><draw:text-box><text:p>${mark}</text:p></draw:text-box></draw:frame></draw:page>${page}`
    })
    .replaceAll(/<text:page-number>[^<]*<\/text:page-number>/g, '')
    // A chart keeps its figures in a table of its own file.
    .replaceAll(/<draw:object\s[^>]*?href="(?:\.\/)?([^"]+)"[^>]*>/g, (object, folder: string) => {
      const chart = files.get(`${folder}/content.xml`)?.toString() ?? ''
      const table = /<table:table[\s>][^]*<\/table:table>/.exec(chart)?.[0]
      return table
        ? `<draw:text-box><text:p>(Chart)</text:p></draw:text-box></draw:frame><draw:frame>${table}</draw:frame><draw:frame>${object}`
        : object
    })
  const styles = files.get('styles.xml')?.toString() ?? ''
  const pack = (change: (xml: string) => string): Uint8Array =>
    zipSync(
      {
        ...Object.fromEntries(files),
        'content.xml': Buffer.from(change(content)),
        ...(styles && { 'styles.xml': Buffer.from(change(styles)) }),
      },
      { level: 0 },
    )
  const mark = (xml: string): string =>
    xml.replaceAll(/<style:text-properties\s[^>]*>/g, (tag) => {
      const set = (attribute: string, value: string): string =>
        tag.replace(new RegExp(` ${attribute}="[^"]*"`), '').replace(' ', ` ${attribute}="${value}" `)
      if (tag.includes('text:display="none"')) return set('style:text-line-through-style', 'solid')
      return /style:text-position="(?:super|[1-9])/.test(tag) ? set('fo:font-style', 'italic') : tag
    })
  return {
    plain: pack(String),
    marked: pack(mark),
    asides: asidesInOpenDocument(original, format === 'odt' ? styles : ''),
  }
}

/** The codes of a character's properties in a Word 97 file. */
const [DELETED, ITALIC, STRUCK, HIDDEN, POSITION, STRUCK_TWICE] = [0x0800, 0x0836, 0x0837, 0x083c, 0x2a48, 0x2a53]
/** By the top three bits of a code. A value of no fixed length starts with its length. */
const VALUE_LENGTHS = [1, 1, 2, 4, 2, 2, undefined, 3]
const PAGE_BYTES = 512

function prepareDoc(bytes: Buffer): Copies {
  const file = CFB.read(bytes, { type: 'buffer' })
  const text = Buffer.from(CFB.find(file, 'WordDocument').content)
  const flags = text.readUInt16LE(10)
  const isEncrypted = (flags & 0x100) !== 0
  const stream = CFB.find(file, flags & 0x200 ? '1Table' : '0Table')
  if (isEncrypted || !stream) return { plain: bytes }
  const table = Buffer.from(stream.content)
  const recode = (change: (code: number, value: number) => number): Uint8Array => {
    const copy = Buffer.from(bytes)
    // The header names a list of the pages that hold the properties of runs.
    const [start, pages] = [text.readUInt32LE(0xfa), (text.readUInt32LE(0xfe) - 4) / 8]
    for (let index = 0; index < pages; index++) {
      const from = (table.readUInt32LE(start + 4 * (pages + 1 + index)) & 0x3fffff) * PAGE_BYTES
      const original = text.subarray(from, from + PAGE_BYTES)
      const page = Buffer.from(original)
      const runs = page.readUInt8(PAGE_BYTES - 1)
      for (const offset of new Set(page.subarray(4 * (runs + 1), 5 * runs + 4))) {
        const end = offset && 2 * offset + page.readUInt8(2 * offset)
        for (let at = 2 * offset + 1; at + 2 <= end;) {
          const [code, value] = [page.readUInt16LE(at), page.readUInt8(at + 2)]
          page.writeUInt16LE(change(code, value), at)
          at += 2 + (VALUE_LENGTHS[code >> 13] ?? value + 1)
        }
      }
      // A page lies whole in the file, and starts with offsets that no other has.
      if (!page.equals(original)) page.copy(copy, copy.indexOf(original))
    }
    return copy
  }
  const plain = (code: number, value: number): number =>
    (code === STRUCK_TWICE || code === DELETED) && value ? STRUCK : code
  return {
    plain: recode(plain),
    asides: asidesInDoc(text, table),
    marked: recode((code, value) =>
      code === HIDDEN && value ? STRUCK : code === POSITION && value === 1 ? ITALIC : plain(code, value),
    ),
  }
}
