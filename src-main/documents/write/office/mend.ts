import { MusterError } from '../../../contract/errors.ts'
import {
  attributeOf,
  childAt,
  elementsIn,
  findAll,
  markupOf,
  type Node,
  parseTree,
  putBeside,
  remove,
} from '../../edit/text/tree.ts'
import { parseXml, textIn } from '../../read/xml.ts'
import { type OfficePackage, openPackage } from './package.ts'

/** Word's fields that fetch a file or start a program. */
const REACHING_FIELD = /\b(?:DDE|DDEAUTO|INCLUDETEXT|INCLUDEPICTURE|IMPORT|LINK|DATABASE)\s/i

/** An Office file that a library made, compressed and without that library's known faults. */
export function mendOffice(bytes: Uint8Array, name: string): Uint8Array {
  const file = openPackage(bytes)
  const paths = new Set(['/'])
  for (const path of paths) {
    const links = file.links(path)
    for (const { target, external } of links) if (!external) paths.add(target)
    if (links.some(({ external, type }) => external && !type.endsWith('/hyperlink')) || hasReachingField(file, path))
      throw new MusterError(
        'invalid',
        `${name} would load something from outside itself when it is opened.`,
        'Put the content into the file.',
      )
    for (const [, mend] of MENDS.filter(([pattern]) => pattern.test(path))) {
      const tree = parseTree(file.text(path))
      mend(tree, file, path)
      file.put(path, Buffer.from(markupOf(tree)))
    }
  }
  return file.zipEdited()
}

function hasReachingField(file: OfficePackage, path: string): boolean {
  const source = /^\/word\/.*\.xml$/.test(path) ? file.text(path) : ''
  if (!source.includes('instr')) return false
  const simple = Array.from(source.matchAll(/instr="([^"]*)"/g), ([, code]) => code)
  return REACHING_FIELD.test([textIn(parseXml(source), 'instrText'), ...simple].join(' '))
}

/** Where PptxGenJS breaks the schemas, by the paths of the parts concerned. */
const MENDS: [RegExp, (tree: Node, file: OfficePackage, path: string) => void][] = [
  [/^\/ppt\/slide(?:s|Layouts)\/[^/]*\.xml$/, dropRepeatedSettings],
  [/^\/ppt\/charts\/chart\d+\.xml$/, dropMissingAxes],
  [/^\/ppt\/presentation\.xml$/, placeNotesMaster],
]

function dropRepeatedSettings(slide: Node): void {
  for (const paragraph of findAll(slide, 'p'))
    elementsIn(paragraph)
      .slice(1)
      .filter(({ name }) => name === 'pPr')
      .forEach(remove)
}

function dropMissingAxes(chart: Node): void {
  const axes = new Set(
    findAll(chart, 'catAx', 'valAx', 'dateAx', 'serAx').map((axis) => attributeOf(childAt(axis, 'axId'), 'val')),
  )
  findAll(chart, 'axId')
    .filter((id) => !axes.has(attributeOf(id, 'val')))
    .forEach(remove)
}

/** In its right place, the master of the notes needs a theme of its own, or PowerPoint asks to repair the file. */
function placeNotesMaster(deck: Node, file: OfficePackage, path: string): void {
  const [first, second] = findAll(deck, 'notesMasterIdLst', 'sldIdLst')
  const master = file.links(path, 'notesMaster')[0]?.target ?? ''
  const [theme] = file.links(master, 'theme')
  if (first?.name !== 'sldIdLst' || !second || !theme) return
  remove(second)
  putBeside(first, 'before', second)
  file.unlink(master, 'theme')
  file.link(
    master,
    'theme',
    file.copy(theme.target, () => true),
  )
}
