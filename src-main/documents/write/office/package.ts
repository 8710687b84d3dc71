import { posix } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { strFromU8, strToU8, unzipSync, type Zippable, zipSync } from 'fflate'
import { checkUnpacked } from '../../limits.ts'
import { all, parseXml } from '../../read/xml.ts'
import { type Xml, xml } from './xml.ts'

/** Starts the content type of most parts. */
export const OFFICE = 'application/vnd.openxmlformats-officedocument'
export const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships'
export const DRAWING = 'http://schemas.openxmlformats.org/drawingml/2006/main'
const PACKAGE = 'http://schemas.openxmlformats.org/package/2006'
const TYPES = '/[Content_Types].xml'
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'

interface Link {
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
  /** Removes the links of a type, or only the one to `target`. */
  unlink: (from: string, type: string, target?: string) => void
  /** Copies a part and those that it links to, except where a link `isShared`. It gives the copy's path. */
  copy: (path: string, isShared: (link: Link) => boolean) => string
  /** Leaves out the parts that nothing links to. */
  zip: () => Uint8Array
  /** For an edit of `base`: every part that was not changed or unlinked keeps its bytes. */
  zipEdited: () => Uint8Array
}

/** An empty package, or a copy of `base`. */
export function openPackage(base?: Uint8Array): OfficePackage {
  const parts = base ? unpack(base) : new Map<string, Uint8Array>()
  const text = (path: string): string => strFromU8(parts.get(path) ?? new Uint8Array())
  const declared = parseXml(text(TYPES)).children.map(({ attributes }) => attributes)
  const types = new Map(declared.map((one) => [one.PartName ?? one.Extension?.toLowerCase(), one.ContentType]))
  const typeOf = (path: string): string | undefined =>
    types.get(path) ?? types.get(posix.extname(path).slice(1).toLowerCase())
  const typesBefore = new Map(types)
  const linksByPart = new Map<string, Link[]>()
  const lastNumbers = new Map<string, number>()

  function linksOf(from: string): Link[] {
    const links = linksByPart.get(from) ?? readLinks(from, text(linksPath(from)))
    linksByPart.set(from, links)
    return links
  }

  /** The package and every part that a chain of links leads to. */
  function reach(linksFrom: (path: string) => Link[]): Set<string> {
    const reached = new Set(['/'])
    for (const path of reached) for (const { target, external } of linksFrom(path)) if (!external) reached.add(target)
    return reached
  }

  const put: OfficePackage['put'] = (path, content, contentType) => {
    parts.set(path, 'markup' in content ? toBytes(content) : content)
    if (contentType) types.set(path, contentType)
  }

  const add: OfficePackage['add'] = (pattern, content, contentType) => {
    let number = (lastNumbers.get(pattern) ?? 0) + 1
    while (parts.has(pattern.replace('#', String(number)))) number++
    lastNumbers.set(pattern, number)
    const path = pattern.replace('#', String(number))
    put(path, content, contentType)
    return path
  }

  function copy(path: string, isShared: (link: Link) => boolean, copies: Map<string, string>): string {
    const twin = add(path.replace(/\d*(?=\.\w+$)/, '#'), parts.get(path) ?? new Uint8Array(), typeOf(path) ?? '')
    copies.set(path, twin)
    const targetOf = (link: Link): string =>
      copies.get(link.target) ?? (link.external || isShared(link) ? link.target : copy(link.target, isShared, copies))
    linksByPart.set(
      twin,
      linksOf(path).map((link) => ({ ...link, target: targetOf(link) })),
    )
    return twin
  }

  return {
    put,
    text,
    add,
    copy: (path, isShared) => copy(path, isShared, new Map()),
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
    unlink(from, type, target) {
      linksByPart.set(
        from,
        linksOf(from).filter((link) => !isOfType(link, type) || (target !== undefined && link.target !== target)),
      )
    },
    zip() {
      const entries = new Map<string, Uint8Array>()
      const overrides: Xml[] = []
      for (const path of reach(linksOf)) {
        const [content, links] = [parts.get(path), linksOf(path)]
        if (links.length > 0) entries.set(linksPath(path), toBytes(writeLinks(path, links)))
        if (!content) continue
        entries.set(path, content)
        overrides.push(override(path, typeOf(path)))
      }
      const index = xml`<Types xmlns="${PACKAGE}/content-types">
        <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
        <Default Extension="xml" ContentType="application/xml"/>${overrides}</Types>`
      return pack([[TYPES, toBytes(index)], ...entries])
    },
    zipEdited() {
      const linksBefore = (path: string): Link[] => readLinks(path, text(linksPath(path)))
      const reached = reach(linksOf)
      const dropped = new Set([...reach(linksBefore)].filter((path) => !reached.has(path)))
      const entries = new Map(parts)
      for (const [path, links] of linksByPart)
        if (!isDeepStrictEqual(links, linksBefore(path))) entries.set(linksPath(path), toBytes(writeLinks(path, links)))
      for (const path of dropped) for (const gone of [path, linksPath(path)]) entries.delete(gone)
      const added = [...entries.keys()].filter((path) => types.has(path) && !typesBefore.has(path))
      const index = text(TYPES)
        .replaceAll(/<Override\b[^>]*PartName="([^"]*)"[^>]*\/>/g, (tag, path: string) =>
          dropped.has(path) ? '' : tag,
        )
        .replace('</Types>', (end) => xml`${added.map((path) => override(path, types.get(path)))}`.markup + end)
      if (index !== text(TYPES)) entries.set(TYPES, strToU8(index))
      return pack([...entries])
    },
  }
}

const override = (path: string, type: string | undefined): Xml =>
  xml`<Override PartName="${path}" ContentType="${type}"/>`

function pack(parts: [path: string, content: Uint8Array][]): Uint8Array {
  const entries: Zippable = {}
  for (const [path, content] of parts)
    entries[path.slice(1)] = [content, { level: /\.(?:png|jpe?g|xlsx)$/.test(path) ? 0 : 6 }]
  // A fixed date, so that the same text gives the same bytes.
  return zipSync(entries, { mtime: new Date(2000, 0, 1) })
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
