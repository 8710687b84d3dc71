import { type Content, xml } from '../write/office/xml.ts'
import { type Dialect, runsOf, textOfRun } from './text/paragraphs.ts'
import {
  attributeOf,
  childAt,
  copyOf,
  elementsIn,
  enclosing,
  findAll,
  make,
  type Node,
  put,
  putBeside,
  remove,
  setAttribute,
  shellOf,
} from './text/tree.ts'

export const AUTHOR = 'Muster'
const STYLE_DEPTH = 20
/** Another author's tracked changes, and a section's end, must not be copied with formatting. */
const NOT_COPIED = ['ins', 'del', 'moveFrom', 'moveTo', 'rPrChange', 'pPrChange', 'sectPr', 'pageBreakBefore']
const NOTE_MARKS = ['footnoteReference', 'endnoteReference']
/** A paragraph that holds one of these stays when its text goes. */
const ANCHORED = ['drawing', 'pict', 'object', 'oMath', 'fldChar', 'sectPr', 'commentReference']

export interface WordSetup {
  styles: Node | undefined
  isTracked: boolean
  /** The attributes of a new tracked change. */
  stamp: () => Content
  removeNote: (mark: Node) => void
}

export const isOwnChange = (node: Node | undefined): boolean => attributeOf(node, 'author') === AUTHOR
const isLast = (paragraph: Node): boolean =>
  elementsIn(paragraph.parent).findLast(({ name }) => /^(?:p|tbl|sdt)$/.test(name)) === paragraph

function settingsLike(settings: Node | undefined): Node[] {
  if (!settings) return []
  const copy = copyOf(settings)
  findAll(copy, ...NOT_COPIED).forEach(remove)
  return [copy]
}

/** The child of this name. A missing one is made, after the children that the schema puts earlier. */
function ensure(parent: Node, name: string, isEarlier: (name: string) => boolean = () => false): Node {
  const found = childAt(parent, name) ?? make(xml`<w:${name}/>`)
  if (found.parent !== parent) put(parent, [found], parent.children.findLastIndex((one) => isEarlier(one.name)) + 1)
  return found
}

/** Word would show a form's control as still empty, or put back the value that it is bound to. */
function fillControl(control: Node | undefined, runs: Node[]): void {
  const settings = childAt(control, 'sdtPr')
  if (childAt(settings, 'showingPlcHdr')) runs.flatMap((run) => findAll(run, 'rStyle')).forEach(remove)
  for (const name of ['showingPlcHdr', 'dataBinding']) remove(childAt(settings, name))
  const tick = childAt(settings, 'checkbox', 'checked')
  if (tick) setAttribute(tick, 'w14:val', Number(!runs.map(textOfRun).includes('☐')))
}

export function wordDialect({ styles, isTracked, stamp, removeNote }: WordSetup): Dialect {
  const byId = new Map(elementsIn(styles).map((style) => [attributeOf(style, 'styleId'), style]))
  const change = (name: 'ins' | 'del'): Node => make(xml`<w:${name}${stamp()}/>`)

  /** A paragraph's own setting, or that of its style. */
  function setting(paragraph: Node, ...path: string[]): string | undefined {
    let [holder, next]: (Node | undefined)[] = [paragraph, childAt(paragraph, 'pPr', 'pStyle')]
    for (let depth = 0; holder && depth < STYLE_DEPTH && !childAt(holder, ...path); depth++) {
      holder = next && byId.get(attributeOf(next, 'val'))
      next = childAt(holder, 'basedOn')
    }
    return attributeOf(childAt(holder, ...path), 'val')
  }

  /** Records that a paragraph's end, or a row, was inserted or deleted. */
  function mark(block: Node, name: 'ins' | 'del'): void {
    const isRow = block.name === 'tr'
    const settings = isRow
      ? ensure(block, 'trPr', (other) => other === 'tblPrEx')
      : ensure(ensure(block, 'pPr'), 'rPr', (other) => !/^(?:sectPr|pPrChange)$/.test(other))
    if (childAt(settings, name)) return
    const earlier = (one: Node): boolean => (isRow ? one.name !== 'trPrChange' : one.name === 'ins')
    put(settings, [change(name)], settings.children.findLastIndex(earlier) + 1)
    if (isRow) for (const paragraph of findAll(block, 'p')) mark(paragraph, name)
  }

  function removeRun(run: Node): void {
    const { parent } = run
    if (!isTracked || isOwnChange(parent)) {
      findAll(run, ...NOTE_MARKS).forEach(removeNote)
      remove(run)
      if (parent?.name === 'ins' && elementsIn(parent).length === 0) remove(parent)
      return
    }
    for (const text of run.children.filter(({ name }) => name === 't')) {
      text.name = 'delText'
      text.open = '<w:delText xml:space="preserve">'
      text.close = '</w:delText>'
    }
    const previous = parent?.children[parent.children.indexOf(run) - 1]
    const deletion = previous?.name === 'del' && isOwnChange(previous) ? previous : change('del')
    if (deletion !== previous) putBeside(run, 'before', deletion)
    remove(run)
    put(deletion, [run])
  }

  return {
    makeRuns(paragraph, model, text, isBold) {
      const run = put(make(xml`<w:r/>`), settingsLike(model ? childAt(model, 'rPr') : childAt(paragraph, 'pPr', 'rPr')))
      if (isBold)
        setAttribute(
          ensure(ensure(run, 'rPr'), 'b', (other) => /^(?:rStyle|rFonts)$/.test(other)),
          'w:val',
        )
      const pieces = text
        .split(/([\t\n])/)
        .filter(Boolean)
        .map((piece) =>
          piece === '\t'
            ? xml`<w:tab/>`
            : piece === '\n'
              ? xml`<w:br/>`
              : xml`<w:t xml:space="preserve">${piece}</w:t>`,
        )
      return [put(run, pieces.map(make))]
    },
    addRuns(paragraph, runs, neighbour) {
      fillControl(enclosing(neighbour?.run ?? findAll(paragraph, 'sdtContent')[0] ?? paragraph, 'sdt'), runs)
      const wrapper = neighbour?.run.parent
      const added = isTracked && !isOwnChange(wrapper) ? [put(change('ins'), runs)] : runs
      if (!neighbour || !wrapper) return void put(findAll(paragraph, 'sdtContent')[0] ?? paragraph, added)
      if (!/^(?:ins|moveTo)$/.test(wrapper.name) || (isTracked && isOwnChange(wrapper)))
        return putBeside(neighbour.run, neighbour.side, ...added)
      // Insertions cannot be nested, so another author's is cut in two.
      const rest = wrapper.children.splice(wrapper.children.indexOf(neighbour.run) + Number(neighbour.side === 'after'))
      const second = put(shellOf(wrapper), rest)
      setAttribute(second, 'w:id', attributeOf(change('ins'), 'id'))
      putBeside(wrapper, 'after', ...added, ...(rest.length > 0 ? [second] : []))
    },
    removeRun,
    makeParagraph: (model) => put(make(xml`<w:p/>`), settingsLike(childAt(model, 'pPr'))),
    added(block, anchor) {
      // The last paragraph's end cannot be taken out again, so the one before it counts as the new one.
      if (isTracked) mark(block.name === 'p' && isLast(block) ? anchor : block, 'ins')
    },
    removeParagraph(paragraph) {
      for (const run of runsOf(paragraph)) if (findAll(run, ...NOTE_MARKS).length > 0) removeRun(run)
      const anchored = findAll(paragraph, ...ANCHORED).filter(({ name }) => !isTracked || name !== 'commentReference')
      if (anchored.length > 0 || (isLast(paragraph) && paragraph.parent?.name !== 'body')) return
      if (isTracked && !isOwnChange(childAt(paragraph, 'pPr', 'rPr', 'ins'))) return mark(paragraph, 'del')
      if (findAll(paragraph, 'commentReference', 'del').length > 0) return
      putBeside(paragraph, 'after', ...findAll(paragraph, 'bookmarkStart', 'bookmarkEnd', 'commentRangeStart'))
      remove(paragraph)
    },
    removeRow(row) {
      if (isTracked) return mark(row, 'del')
      remove(findAll(row.parent ?? row, 'tr').length > 1 ? row : row.parent)
    },
    levelOf(paragraph) {
      const [named, digit = 1] = /^(?:title|heading (\d))$/i.exec(setting(paragraph, 'name') ?? '') ?? []
      return named ? Number(digit) : (Number(setting(paragraph, 'pPr', 'outlineLvl') ?? 9) + 1) % 10
    },
    isListed: (paragraph) =>
      (setting(paragraph, 'pPr', 'numPr', 'numId') ?? '0') !== '0' ||
      /^(?:foot|end)note$/.test(paragraph.parent?.name ?? ''),
  }
}
