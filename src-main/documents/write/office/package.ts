import { posix } from 'node:path'
import { strFromU8, strToU8, unzipSync, type Zippable, zipSync } from 'fflate'
import { checkUnpacked } from '../../limits.ts'
import { all, parseXml } from '../../read/xml.ts'
import { type Xml, xml } from './xml.ts'

/** Starts the content type of most parts. */
export const OFFICE = 'application/vnd.openxmlformats-officedocument'
export const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships'
export const DRAWING = 'http://schemas.openxmlformats.org/drawingml/2006/main'
const PACKAGE = 'http://schemas.openxmlformats.org/package/2006'
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'

export interface Link {
  id: string
  /** The whole address of the type. */
  type: string
  /** The path of a part, or an outside address. */
  target: string
  external: boolean
}

/** The archive behind a .docx, .pptx or .xlsx file. Paths start with a slash, and `/` is the package itself. */
export interface OfficePackage {
  /** Adds or replaces a part. A part that is replaced may keep its content type. */
  put: (path: string, content: Xml | Uint8Array, contentType?: string) => void
  /** Like `put`, under the first free number in place of the `#` in `pattern`. It gives the path. */
  add: (pattern: string, content: Xml | Uint8Array, contentType: string) => string
  /** Empty if there is no such part. */
  text: (path: string) => string
  /** Gives the link's id. `type` is a word such as `image`. A target that is not a path is an outside address. */
  link: (from: string, type: string, target: string) => string
  links: (from: string, type?: string) => Link[]
  unlink: (from: string, type: string) => void
  /** Leaves out the parts that nothing links to. */
  zip: () => Uint8Array
}

/** An empty package, or a copy of `base`. */
export function openPackage(base?: Uint8Array): OfficePackage {
  const parts = base ? unpack(base) : new Map<string, Uint8Array>()
  const text = (path: string): string => strFromU8(parts.get(path) ?? new Uint8Array())
  const declared = parseXml(text('/[Content_Types].xml')).children.map(({ attributes }) => attributes)
  const types = new Map(declared.map((one) => [one.PartName ?? one.Extension?.toLowerCase(), one.ContentType]))
  const linksByPart = new Map<string, Link[]>()
  const lastNumbers = new Map<string, number>()

  function linksOf(from: string): Link[] {
    const links = linksByPart.get(from) ?? readLinks(from, text(linksPath(from)))
    linksByPart.set(from, links)
    return links
  }

  const put: OfficePackage['put'] = (path, content, contentType) => {
    parts.set(path, 'markup' in content ? toBytes(content) : content)
    if (contentType) types.set(path, contentType)
  }

  return {
    put,
    text,
    add(pattern, content, contentType) {
      let number = (lastNumbers.get(pattern) ?? 0) + 1
      while (parts.has(pattern.replace('#', String(number)))) number++
      lastNumbers.set(pattern, number)
      const path = pattern.replace('#', String(number))
      put(path, content, contentType)
      return path
    },
    link(from, word, target) {
      const links = linksOf(from)
      const type = word.includes(':') ? word : `${RELATIONSHIPS}/${word}`
      const known = links.find((link) => link.target === target && link.type === type)
      if (known) return known.id
      const id = `rId${1 + links.reduce((most, link) => Math.max(most, Number(link.id.slice(3)) || 0), 0)}`
      links.push({ id, type, target, external: !target.startsWith('/') })
      return id
    },
    links: (from, type) => linksOf(from).filter((link) => !type || isOfType(link, type)),
    unlink(from, type) {
      linksByPart.set(
        from,
        linksOf(from).filter((link) => !isOfType(link, type)),
      )
    },
    zip() {
      const reached = new Set(['/'])
      const entries: Zippable = {}
      const overrides: Xml[] = []
      for (const path of reached) {
        const [content, links] = [parts.get(path), linksOf(path)]
        for (const { target, external } of links) if (!external) reached.add(target)
        if (links.length > 0) entries[linksPath(path).slice(1)] = toBytes(writeLinks(path, links))
        if (!content) continue
        entries[path.slice(1)] = [content, { level: /\.(?:png|jpe?g|xlsx)$/.test(path) ? 0 : 6 }]
        const type = types.get(path) ?? types.get(posix.extname(path).slice(1).toLowerCase())
        overrides.push(xml`<Override PartName="${path}" ContentType="${type}"/>`)
      }
      const index = xml`<Types xmlns="${PACKAGE}/content-types">
        <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
        <Default Extension="xml" ContentType="application/xml"/>${overrides}</Types>`
      // A fixed date, so that the same text gives the same bytes.
      return zipSync({ '[Content_Types].xml': toBytes(index), ...entries }, { mtime: new Date(2000, 0, 1) })
    },
  }
}

/** Sets the title and author that a file's properties show. */
export function putProperties(file: OfficePackage, { title, author }: { title: string; author?: string }): void {
  const properties = xml`<cp:coreProperties xmlns:cp="${PACKAGE}/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/">
    <dc:title>${title}</dc:title><dc:creator>${author}</dc:creator></cp:coreProperties>`
  file.put('/docProps/core.xml', properties, 'application/vnd.openxmlformats-package.core-properties+xml')
  file.unlink('/', 'core-properties')
  file.link('/', `${PACKAGE}/relationships/metadata/core-properties`, '/docProps/core.xml')
}

const isOfType = (link: Link, type: string): boolean => link.type.endsWith(`/${type}`)
const toBytes = ({ markup }: Xml): Uint8Array => strToU8(markup.includes('<?xml ') ? markup : DECLARATION + markup)
const linksPath = (path: string): string => posix.join(posix.dirname(path), '_rels', `${posix.basename(path)}.rels`)

function readLinks(from: string, source: string): Link[] {
  return all(parseXml(source), 'Relationship').map(
    ({ attributes: { Id = '', Type = '', Target = '', TargetMode } }) => {
      const external = TargetMode === 'External'
      return { id: Id, type: Type, external, target: external ? Target : posix.resolve(posix.dirname(from), Target) }
    },
  )
}

function writeLinks(from: string, links: Link[]): Xml {
  const items = links.map(({ id, type, target, external }) => {
    const address = external ? target : posix.relative(posix.dirname(from), target)
    return xml`<Relationship Id="${id}" Type="${type}" Target="${address}"${external && xml` TargetMode="External"`}/>`
  })
  return xml`<Relationships xmlns="${PACKAGE}/relationships">${items}</Relationships>`
}

/** No entry is inflated beyond the size that it declares, so the limit holds before anything is unpacked. */
function unpack(bytes: Uint8Array): Map<string, Uint8Array> {
  let total = 0
  const entries = unzipSync(bytes, {
    filter({ size, originalSize }) {
      checkUnpacked((total += Math.max(size, originalSize)))
      return true
    },
  })
  return new Map(Object.entries(entries).map(([path, content]) => [`/${path}`, content]))
}
