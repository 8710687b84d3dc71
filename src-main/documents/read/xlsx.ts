import { clip, count, oneLine } from '../../contract/format.ts'
import type { Formula } from '../formulas/calculate.ts'
import { NOT_CALCULATED } from '../formulas/results.ts'
import { checkCells, checkUnpacked } from '../limits.ts'
import { columnIndex, columnLetters } from '../tables/cells.ts'
import { parseSheets, type Sheet } from '../tables/sheets.ts'
import type { Cell, Parsed } from '../types.ts'
import { chartOfCells, wordsIn } from './drawings.ts'
import { builtInFormat, type Formatted, readFormat } from './number-formats.ts'
import { type OfficePart, openOffice } from './office.ts'
import { filledTo, isTotal, listFormulas } from './xlsx-formulas.ts'
import { all, child, type Element, isTrue, local, scanXml, textIn } from './xml.ts'

interface Workbook {
  strings: string[]
  /** By the number of a cell's style. */
  formats: ((value: number) => Formatted)[]
  struck: boolean[]
}

interface StoredFormula extends Formula {
  style: number
  /** Missing where the file has no result. */
  stored?: string
}

interface Cells extends Required<Pick<Sheet, 'grid' | 'shown' | 'cautions' | 'remarks'>> {
  /** The numbers as stored, before a format makes dates or codes of them. */
  raw: Cell[][]
  formulas: StoredFormula[]
  struck: Set<string>
}

const PLAIN = readFormat('', false)
/** Excel wraps a threaded comment in a notice for its older versions. */
const THREAD_NOTICE = /^\[Threaded comment\].*?Comment: /

export const readXlsx = (bytes: Buffer, name: string): Promise<Parsed> => readWorkbook(bytes, name, [])

/** `alsoStruck` names, for each sheet, the struck cells that a conversion to XLSX has lost. */
export async function readWorkbook(bytes: Buffer, name: string, alsoStruck: Set<string>[]): Promise<Parsed> {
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
  const fonts = child(styles, 'fonts')?.children.map((font) => child(font, 'strike')) ?? []
  const struck = all(child(styles, 'cellXfs'), 'xf').map(({ attributes }) => {
    const strike = fonts[Number(attributes.fontId)]
    return strike !== undefined && isTrue(strike.attributes.val ?? '1')
  })

  const sheets = all(workbook, 'sheet').flatMap(({ attributes: { name = '', id, state = 'visible' } }, at) => {
    // A sheet of macros has no part.
    if (!id) return []
    const part = main.byId(id)
    if (!part) throw new Error(`The sheet ${name} is missing.`)
    const { remarks, ...cells } = readCells(part, { strings, formats, struck })
    if (state !== 'visible') cells.cautions.unshift('This sheet is hidden in Excel.')
    for (const reference of alsoStruck[at] ?? []) cells.struck.add(reference)
    return { name, ...cells, sums: cells.formulas.filter(isTotal), remarks: remarks.concat(besideCells(part)) }
  })
  await fillPlaceholders(sheets, workbook, formats)
  sheets.forEach(markStruck)
  return parseSheets(
    sheets.map((sheet) => ({ ...sheet, remarks: [...listFormulas(sheet.formulas), ...sheet.remarks] })),
  )
}

/** Libraries that write workbooks cannot calculate. They store 0 or nothing, and leave the rest to Excel. */
async function fillPlaceholders(
  sheets: (Cells & { name: string })[],
  workbook: Element,
  formats: Workbook['formats'],
): Promise<void> {
  const distrustsZero = isTrue(child(workbook, 'calcPr')?.attributes.fullCalcOnLoad)
  const open = sheets.map(({ formulas }) =>
    formulas.filter(({ stored }) => stored === undefined || (distrustsZero && stored === '0')),
  )
  if (open.every(({ length }) => length === 0)) return
  const { calculate, namesOf, tryFormula } = await import('../formulas/calculate.ts')
  const results = await calculate({
    sheets: sheets.map(({ name, grid, raw }, at) => ({
      name,
      values: grid.map((cells, row) => cells.map((cell, column) => raw[row]?.[column] ?? cell)),
      formulas: open[at]?.map((one) => ({ ...one, expression: tryFormula(one.formula) })) ?? [],
    })),
    names: namesOf(workbook),
  })
  for (const [at, { grid, shown }] of sheets.entries()) {
    for (const [index, { row, column, style }] of open[at]?.entries() ?? []) {
      const result = results[at]?.[index] ?? null
      const [value, written = ''] =
        typeof result === 'number' ? (formats[style] ?? PLAIN)(result) : [result === '' ? null : result]
      ;(grid[row] ??= [])[column] = value
      if (written) (shown[row] ??= [])[column] = written
      else delete shown[row]?.[column]
    }
  }
}

function markStruck({ grid, shown, struck, cautions }: Cells): void {
  const filled = [...struck].filter((reference) => {
    const [row, column] = placeOf(reference)
    const value = grid[row]?.[column] ?? null
    if (value !== null) (shown[row] ??= [])[column] = `~~${shown[row]?.[column] ?? value}~~`
    return value !== null
  })
  if (filled.length > 0) cautions.push(`Struck through, and still in the data: ${clip(filled.join(', '), 200)}.`)
}

/** Excel spells out the characters that XML cannot hold. */
const plainText = (text: string): string =>
  text.replaceAll(/_x([\dA-Fa-f]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16))).trim()

/** Calls `found` with the text of each `item`. A reading aid above Japanese text is no part of it. */
function scanTexts(
  xml: string,
  item: string,
  found: (text: string, formula: string) => void,
  open?: (name: string, attributes: () => Record<string, string>) => void,
): void {
  let [text, isText, isAid] = ['', false, false]
  let [formula, isFormula] = ['', false]
  /** Where the text of a struck run starts. */
  let struckFrom: number | undefined
  scanXml(xml, {
    open(name, attributes) {
      // Some programs write an inline string as a value too.
      if (name === item || name === 'is') text = ''
      if (name === item) formula = ''
      if (name === 'strike' && isTrue(attributes().val ?? '1')) struckFrom = text.length
      isFormula = name === 'f'
      isAid ||= name === 'rPh'
      isText = !isAid && (name === 't' || name === 'v')
      open?.(name, attributes)
    },
    text: (more) => (isText ? (text += more) : isFormula && (formula += more)),
    close(name) {
      isText = isFormula = false
      if (name === 'r' && struckFrom !== undefined) {
        text = text.slice(0, struckFrom) + text.slice(struckFrom).replace(/\S(?:[^]*\S)?/, '~~$&~~')
        struckFrom = undefined
      }
      isAid &&= name !== 'rPh'
      if (name === item) found(text, formula)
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

function readCells(part: OfficePart, workbook: Workbook): Cells {
  const raw: Cell[][] = []
  const formulas: StoredFormula[] = []
  /** The first cells of formulas that are stored once for many. */
  const shared = new Map<string | undefined, Formula>()
  const struck = new Set<string>()
  const hiddenColumns: [from: number, to: number][] = []
  let sharedAs: string | undefined
  const grid: Cell[][] = []
  const shown: string[][] = []
  const remarks: string[] = []
  const hidden: number[] = []
  const [highlighted, dropDowns] = [new Set<string | undefined>(), new Set<string | undefined>()]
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

  function endCell(text: string, own: string): void {
    const [value, written] = valueOf(text, cell, hasFormula, workbook)
    if (value !== null) put(value)
    if (written) (shown[row] ??= [])[column] = written
    if (typeof value === 'string' && text && (cell.t ?? 'n') === 'n') (raw[row] ??= [])[column] = Number(text)
    const style = Number(cell.s ?? 0)
    if (workbook.struck[style]) struck.add(`${columnLetters(column)}${row + 1}`)
    if (!hasFormula) return
    const first = shared.get(sharedAs)
    const formula = own || (first ? filledTo(first, row, column) : '')
    if (own && sharedAs) shared.set(sharedAs, { row, column, formula })
    if (formula) formulas.push({ row, column, formula, style, stored: text || (cell.t === 'str' ? '' : undefined) })
  }

  scanTexts(part.xml(), 'c', endCell, (name, attributes) => {
    if (name === 'c') {
      cell = attributes()
      ;[row, column] = cell.r ? placeOf(cell.r) : [row, column + 1]
      hasFormula = false
    } else if (name === 'f') [hasFormula, sharedAs] = [true, attributes().si]
    else if (name === 'conditionalFormatting') highlighted.add(attributes().sqref)
    else if (name === 'dataValidation' && attributes().type === 'list') dropDowns.add(attributes().sqref)
    else if (name === 'col') {
      const { min, max, hidden: isHidden } = attributes()
      if (isTrue(isHidden)) hiddenColumns.push([Number(min) - 1, Number(max)])
    } else if (name === 'row') {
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
  for (const [lead, ranges] of [
    ['Coloured by their values', highlighted],
    ['Drop-downs', dropDowns],
  ] as const) {
    const list = [...ranges].filter(Boolean).join(', ')
    if (list) remarks.push(`(${lead}: ${clip(list, 200)})`)
  }
  const unseen = hidden.filter((at) => grid[at]).map((at) => at + 1)
  const caution = `Excel hides or filters out ${count(unseen.length, 'row')}, read here like the others: ${clip(unseen.join(', '), 200)}.`
  const width = grid.reduce((most, { length }) => Math.max(most, length), 0)
  const letters = Array.from({ length: width }, (_, at) => at)
    .filter((at) => hiddenColumns.some(([from, to]) => at >= from && at < to))
    .map(columnLetters)
  const cautions = [
    unseen.length > 0 && caution,
    letters.length > 0 && `Excel hides these columns, read here like the others: ${clip(letters.join(', '), 200)}.`,
  ].filter((line) => line !== false)
  return { grid, raw, shown, formulas, struck, cautions, remarks }
}

function valueOf(
  text: string,
  { t: type = 'n', s: style }: Record<string, string>,
  hasFormula: boolean,
  workbook: Workbook,
): Formatted {
  if (!text) return [hasFormula && type !== 'str' ? NOT_CALCULATED : null]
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
      ...part.related('chart').map((chart) => chartOfCells(chart.tree())),
      ...(pictures > 0 ? [`(${count(pictures, 'picture')})`] : []),
    ]
  })
  return comments.concat(drawn)
}
