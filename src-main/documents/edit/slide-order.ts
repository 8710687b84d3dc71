import { MusterError } from '../../contract/errors.ts'
import type { OfficePackage } from '../write/office/package.ts'
import { xml } from '../write/office/xml.ts'
import type { OpenParts } from './text/parts.ts'
import { attributeOf, childAt, elementsIn, findAll, make, type Node, put, remove } from './text/tree.ts'

/** A copy of a slide shares these with the original. Its charts, diagrams and notes are its own. */
const SHARED = /\/(?:slide|slideLayout|notesMaster|image|media|video|audio|hdphoto)$/

const entriesOf = ({ main, rootOf }: OpenParts): Node[] => elementsIn(childAt(rootOf(main), 'sldIdLst'))
const linkIdOf = ({ open }: Node): string | undefined => /\s\w+:id=["'](.*?)["']/.exec(open)?.[1]
const idOf = ({ open }: Node): number => Number(/\sid=["'](\d+)/.exec(open)?.[1])

export function slidePaths(file: OfficePackage, parts: OpenParts): string[] {
  const targets = new Map(file.links(parts.main).map(({ id, target }) => [id, target]))
  return entriesOf(parts).map((entry) => targets.get(linkIdOf(entry) ?? '') ?? '')
}

/** `order` lists slides by their present numbers. One that is repeated is copied, and one that is left out removed. */
export function arrangeSlides(file: OfficePackage, parts: OpenParts, order: number[]): void {
  const [entries, paths, root] = [entriesOf(parts), slidePaths(file, parts), parts.rootOf(parts.main)]
  let lastId = Math.max(...entries.map(idOf))
  const sections = findAll(root, 'section').flatMap((section) => childAt(section, 'sldIdLst') ?? [])
  const sectionOf = new Map(sections.flatMap((list, index) => elementsIn(list).map((one) => [idOf(one), index])))
  for (const list of sections) list.children = []
  let section = 0

  const arranged = order.map((number, place) => {
    const [entry, path] = [entries[number - 1], paths[number - 1]]
    if (!entry || !path) throw new MusterError('invalid', `There is no slide ${number}.`)
    const isCopy = order.indexOf(number) < place
    const link =
      isCopy &&
      file.link(
        parts.main,
        'slide',
        file.copy(path, ({ type }) => SHARED.test(type)),
      )
    const placed = link ? make(xml`<p:sldId id="${++lastId}" r:id="${link}"/>`) : entry
    // Sections follow each other, so a slide that moves past their border joins the later one.
    section = Math.max(section, sectionOf.get(idOf(placed)) ?? 0)
    const list = sections[section]
    if (list) put(list, [make(xml`<p14:sldId id="${idOf(placed)}"/>`)])
    return placed
  })

  for (const [index, entry] of entries.entries()) {
    if (arranged.includes(entry)) continue
    file.unlink(parts.main, 'slide', paths[index])
    findAll(root, 'sld')
      .filter((shown) => attributeOf(shown, 'id') === linkIdOf(entry))
      .forEach(remove)
  }
  const list = childAt(root, 'sldIdLst')
  if (list) put(Object.assign(list, { children: [] }), arranged)
}
