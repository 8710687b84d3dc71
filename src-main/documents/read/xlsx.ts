import { clip, count, oneLine } from '../../contract/format.ts'
import { checkCells, checkUnpacked } from '../limits.ts'
import { columnIndex } from '../tables/cells.ts'
import { parseSheets, type Sheet } from '../tables/sheets.ts'
import type { Cell, Parsed } from '../types.ts'
import { chartName, wordsIn } from './drawings.ts'
import { builtInFormat, type Formatted, readFormat } from './number-formats.ts'
import { type OfficePart, openOffice } from './office.ts'
import { all, child, isTrue, local, scanXml, textIn } from './xml.ts'

interface Workbook {
  strings: string[]
  /** By the number of a cell's style. */
  formats: ((value: number) => Formatted)[]
}

const PLAIN = readFormat('', false)
/** Excel wraps a threaded comment in a notice for its older versions. */
const THREAD_NOTICE = /^\[Threaded comment\].*?Comment: /

export function readXlsx(bytes: Buffer, name: string): Parsed {
  const main = openOffice(bytes, name)
  const workbook = main.tree()
  if (workbook.name !== 'workbook') throw new Error('The main part is not a workbook.')
  const styles = main.related('styles')[0]?.tree()
  const codes = new Map(
    all(child(styles, 'numFmts'), 'numFmt').map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  )
  const from1904 = isTrue(child(workbook, 'workbookPr')?.attributes.date1904)
  const formats = all(child(styles, 'cellXfs'), 'xf').map(({ attributes: { numFmtId } }) =>
    readFormat(codes.get(numFmtId) ?? builtInFormat(Number(numFmtId)), from1904),
  )
  const strings = sharedStrings(main.related('sharedStrings')[0]?.xml() ?? '')

  return parseSheets(
    all(workbook, 'sheet').flatMap(({ attributes: { name = '', id, state = 'visible' } }) => {
      // A sheet of macros has no part.
      if (!id) return []
      const part = main.byId(id)
      if (!part) throw new Error(`The sheet ${name} is missing.`)
      const { remarks, ...cells } = readCells(part, { strings, formats })
      if (state !== 'visible') cells.cautions.unshift('This sheet is hidden in Excel.')
      return { name, ...cells, remarks: remarks.concat(besideCells(part)) }
    }),
  )
}

/** Excel spells out the characters that XML cannot hold. */
const plainText = (text: string): string =>
  text.replaceAll(/_x([\dA-Fa-f]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16))).trim()

/** Calls `found` with the text of each `item`. A reading aid above Japanese text is no part of it. */
function scanTexts(
  xml: string,
  item: string,
  found: (text: string) => void,
  open?: (name: string, attributes: () => Record<string, string>) => void,
): void {
  let [text, isText, isAid] = ['', false, false]
  scanXml(xml, {
    open(name, attributes) {
      // Some programs write an inline string as a value too.
      if (name === item || name === 'is') text = ''
      isAid ||= name === 'rPh'
      isText = !isAid && (name === 't' || name === 'v')
      open?.(name, attributes)
    },
    text: (more) => isText && (text += more),
    close(name) {
      isText = false
      isAid &&= name !== 'rPh'
      if (name === item) found(text)
    },
  })
}

function sharedStrings(xml: string): string[] {
  const strings: string[] = []
  scanTexts(xml, 'si', (text) => strings.push(plainText(text)))
  return strings
}

/** The row and the column of `B7`, counted from 0. */
function placeOf(reference: string): [row: number, column: number] {
  const digits = reference.search(/\d/)
  return [Number(reference.slice(digits)) - 1, columnIndex(reference.slice(0, digits))]
}

function readCells(
  part: OfficePart,
  workbook: Workbook,
): Required<Pick<Sheet, 'grid' | 'shown' | 'cautions' | 'remarks'>> {
  const grid: Cell[][] = []
  const shown: string[][] = []
  const remarks: string[] = []
  const hidden: number[] = []
  let [row, column, hasFormula] = [-1, -1, false]
  let [room, characters] = [0, 0]
  let cell: Record<string, string> = {}

  function put(value: Cell, at = row, index = column): void {
    room += Math.max(at - grid.length, 0) + Math.max(index + 1 - (grid[at]?.length ?? 0), 0)
    checkCells(room)
    // The file holds a text once, however many cells show it.
    if (typeof value === 'string') checkUnpacked((characters += value.length))
    const cells = (grid[at] ??= [])
    while (cells.length < index) cells.push(null)
    cells[index] = value
  }

  function endCell(text: string): void {
    const [value, written] = valueOf(text, cell, hasFormula, workbook)
    if (value !== null) put(value)
    if (written) (shown[row] ??= [])[column] = written
  }

  scanTexts(part.xml(), 'c', endCell, (name, attributes) => {
    if (name === 'c') {
      cell = attributes()
      ;[row, column] = cell.r ? placeOf(cell.r) : [row, column + 1]
      hasFormula = false
    } else if (name === 'f') hasFormula = true
    else if (name === 'row') {
      const { r, hidden: isHidden } = attributes()
      ;[row, column] = [r ? Number(r) - 1 : row + 1, -1]
      if (isTrue(isHidden)) hidden.push(row)
    } else if (name === 'mergeCell') {
      const [[top, left] = [0, 0], [bottom] = [0]] = attributes().ref?.split(':').map(placeOf) ?? []
      const label = grid[top]?.[left]
      // A label beside several rows belongs to each. A figure would be counted several times.
      if (typeof label !== 'string') return
      for (let at = top + 1; at <= Math.min(bottom, grid.length); at++)
        if (grid[at]) put(grid[at]?.[left] ?? label, at, left)
    } else if (name === 'hyperlink') {
      const link = new Map(Object.entries(attributes()).map(([key, value]) => [local(key), value]))
      const address = part.address(link.get('id'))
      if (address) remarks.push(`Link in ${link.get('ref')}: ${address}`)
    }
  })
  const unseen = hidden.filter((at) => grid[at]).map((at) => at + 1)
  const caution = `Excel hides or filters out ${count(unseen.length, 'row')}, read here like the others: ${clip(unseen.join(', '), 200)}.`
  return { grid, shown, cautions: unseen.length > 0 ? [caution] : [], remarks }
}

function valueOf(
  text: string,
  { t: type = 'n', s: style }: Record<string, string>,
  hasFormula: boolean,
  workbook: Workbook,
): Formatted {
  if (!text) return [hasFormula && type !== 'str' ? '#NOT CALCULATED' : null]
  if (type === 's') return [workbook.strings[Number(text)] || null]
  if (type === 'b') return [isTrue(text)]
  if (type === 'd') return [text.slice(0, 19).replace('T', ' ').replace(' 00:00:00', '')]
  const number = type === 'n' ? Number(text) : NaN
  return Number.isFinite(number) ? (workbook.formats[Number(style ?? 0)] ?? PLAIN)(number) : [plainText(text) || null]
}

/** Comments, text boxes, charts and pictures. */
function besideCells(sheet: OfficePart): string[] {
  const comments = sheet
    .related('comments')
    .flatMap((part) => all(part.tree(), 'comment'))
    .map((one) => `Comment on ${one.attributes.ref}: ${oneLine(textIn(one)).replace(THREAD_NOTICE, '')}`)
  const drawn = sheet.related('drawing').flatMap((part) => {
    const drawing = part.tree()
    const pictures = all(drawing, 'pic').length
    return [
      ...all(drawing, 'txBody')
        .map(wordsIn)
        .filter(Boolean)
        .map((words) => `Text box: ${words}`),
      ...part.related('chart').map((chart) => chartName(chart.tree())),
      ...(pictures > 0 ? [`(${count(pictures, 'picture')})`] : []),
    ]
  })
  return comments.concat(drawn)
}
