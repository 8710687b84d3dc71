// The library reads only the main text. Page headers, comments and text boxes can change its meaning.
import { decodeXML } from 'entities/decode'
import iconv from 'iconv-lite'

export interface Aside {
  label: 'Page header' | 'Page footer' | 'Comment' | 'Text box'
  /** Plain text, or a small RTF file. */
  content: string | Buffer
}

const marginLabel = (kind: string): Aside['label'] => (kind === 'header' ? 'Page header' : 'Page footer')

export const ODF_COMMENT = /<office:annotation(?:\s[^>]*)?(?<!\/)>[^]*?<\/office:annotation>/g

export function asidesInOpenDocument(content: string, styles: string): Aside[] {
  const plain = (xml: string): string =>
    decodeXML(
      xml
        .replaceAll(/<(text:page-number|dc:date|meta:[\w-]+)[^>]*>[^<]*<\/\1>/g, '')
        .replaceAll('</dc:creator>', ': ')
        .replaceAll(/<\/?text:(?:p|h|s|tab|line-break)\b[^>]*>/g, ' ')
        .replaceAll(/<[^>]*>/g, ''),
    )
  const margins = styles.matchAll(/<style:(header|footer)(-left|-first|)>([^]*?)<\/style:\1\2>/g)
  return [
    ...Array.from(content.matchAll(ODF_COMMENT), ([xml]): Aside => ({ label: 'Comment', content: plain(xml) })),
    ...Array.from(margins, ([, kind = '', , xml = '']) => ({ label: marginLabel(kind), content: plain(xml) })),
  ]
}

export function asidesInRtf(rtf: string): Aside[] {
  /** The rest of the group that is open at `from`, with its closing brace. */
  function restOfGroup(from: number): string {
    const signs = Object.assign(/\\[^]|[{}]/g, { lastIndex: from })
    for (let depth = 1; depth > 0;) {
      const [sign] = signs.exec(rtf) ?? []
      if (!sign) throw new Error('A group is never closed.')
      depth += Number(sign === '{') - Number(sign === '}')
    }
    return rtf.slice(from, signs.lastIndex)
  }
  // The code page and the fonts say what each byte means.
  const fontsAt = rtf.indexOf('{\\fonttbl')
  const opening = (/\{(?:\\[a-z]+-?\d*\s*)*/.exec(rtf)?.[0] ?? '') + (fontsAt < 0 ? '' : `{${restOfGroup(fontsAt + 1)}`)
  const starts = rtf.matchAll(/(?<!\\)\{(?:\\\*)?\\(header|footer|annotation)[lrf]?(?![a-z])/g)
  return Array.from(starts, ({ 0: start, 1: kind = '', index }) => ({
    label: kind === 'annotation' ? 'Comment' : marginLabel(kind),
    content: Buffer.from(`${opening}{}${restOfGroup(index + start.length)}`, 'latin1'),
  }))
}

/** Places in the header of a Word 97 file. */
const [STORY_LENGTHS, MARGIN_LIST, PIECE_LIST] = [0x4c, 0xf2, 0x1a2]
/** A section has six margins, and as many separators of footnotes come before the first. */
const MARGINS = ['header', 'header', 'footer', 'footer', 'header', 'footer']

/** The stories of a Word 97 file follow each other in one text, which is stored in pieces. */
export function asidesInDoc(stream: Buffer, table: Buffer): Aside[] {
  const listAt = (place: number): Buffer =>
    table.subarray(stream.readUInt32LE(place)).subarray(0, stream.readUInt32LE(place + 4))
  let pieces = listAt(PIECE_LIST)
  while (pieces[0] === 1) pieces = pieces.subarray(3 + pieces.readUInt16LE(1))
  pieces = pieces.subarray(5)
  const count = (pieces.length - 4) / 12
  let text = ''
  for (let at = 0; at < count && text.length < stream.length; at++) {
    const length = pieces.readUInt32LE(4 * at + 4) - pieces.readUInt32LE(4 * at)
    const place = pieces.readUInt32LE(4 * (count + 1) + 8 * at + 2)
    text +=
      place & 0x40000000
        ? iconv.decode(stream.subarray((place & 0x3fffffff) / 2).subarray(0, length), 'cp1252')
        : stream.toString('utf16le', place, place + 2 * length)
  }
  let end = 0
  const [, , margins = '', , comments = '', , boxes = '', marginBoxes = ''] = Array.from({ length: 8 }, (_, story) =>
    text.slice(end, (end += stream.readUInt32LE(STORY_LENGTHS + 4 * story))),
  )
  const list = listAt(MARGIN_LIST)
  const starts = Array.from({ length: list.length / 4 }, (_, at) => list.readUInt32LE(4 * at)).slice(MARGINS.length)
  const aside = (label: Aside['label'], story: string): Aside => ({
    label,
    // A field holds its instruction, and then its result.
    // oxlint-disable-next-line no-control-regex
    content: story.replaceAll(/\x13[^\x13-\x15]*|\p{Cc}/gu, ' '),
  })
  return [
    aside('Text box', boxes + marginBoxes),
    ...comments.split('\x05').map((comment) => aside('Comment', comment)),
    ...starts
      .slice(1)
      .map((to, at) => aside(marginLabel(MARGINS[at % MARGINS.length] ?? ''), margins.slice(starts[at], to))),
  ]
}
