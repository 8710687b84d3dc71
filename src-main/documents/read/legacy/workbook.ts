import { CFB, read, set_cptable, write } from '@e965/xlsx'
import * as codePages from '@e965/xlsx/dist/cpexcel'
import { zipSync } from 'fflate'
import { checkCells } from '../../limits.ts'
import { columnLetters } from '../../tables/cells.ts'
import type { Parsed } from '../../types.ts'
import { readCsv } from '../csv.ts'
import { passwordProtected } from '../office.ts'
import type { Enclosed } from '../parts.ts'
import { decodeText } from '../text.ts'
import { readWorkbook } from '../xlsx.ts'
import { all, child, type Element, parseXml } from '../xml.ts'
import { unzip } from '../zip.ts'

set_cptable(codePages)

/** Excel 97, binary and OpenDocument workbooks are converted to XLSX, so that all are read by the same rules. */
export async function readOldWorkbook(bytes: Buffer, name: string): Promise<Parsed> {
  const isArchive = bytes.toString('latin1', 0, 2) === 'PK'
  const isCompound = bytes[0] === 0xd0 && bytes[1] === 0xcf
  // Banks and shops export plain text and web pages under an Excel name.
  const text = isArchive || isCompound || bytes[0] === 9 ? undefined : decodeText(bytes, name)
  if (text !== undefined && !text.trimStart().startsWith('<')) return readCsv(bytes, name)
  const files = isArchive ? unzip(bytes, name) : []
  if (files.some((file) => file.name.endsWith('manifest.xml') && file.bytes.includes('encryption-data')))
    throw passwordProtected(name)
  const content = files.find((file) => file.name === 'content.xml')?.bytes.toString()
  const looks = content ? looksInOds(content) : undefined
  const struck = looks?.map((sheet) => sheet.struck) ?? (isCompound ? struckInXls(bytes) : [])
  try {
    const options = { cellNF: true, cellStyles: true, raw: true }
    const workbook =
      text === undefined
        ? read(content ? withPlainFormats(files) : bytes, options)
        : read(text, { ...options, type: 'string' })
    for (const [at, { rows, columns, isHidden }] of looks?.entries() ?? []) {
      Object.assign(workbook.Sheets[workbook.SheetNames[at] ?? ''] ?? {}, { '!rows': rows, '!cols': columns })
      ;((workbook.Workbook ??= {}).Sheets ??= [])[at] = { Hidden: isHidden ? 1 : 0 }
    }
    return await readWorkbook(write(workbook, { type: 'buffer', bookType: 'xlsx' }), name, struck)
  } catch (error) {
    throw /password|encrypt/i.test(String(error)) ? passwordProtected(name) : error
  }
}

/** The library knows one condition in a number format. At any other it loses the unit, and prints a warning. */
function withPlainFormats(files: Enclosed[]): Uint8Array {
  const simplify = (xml: string): string =>
    xml.replaceAll(/<style:map style:condition="value\(\)(.*?)"[^>]*\/>/g, (map, test: string) =>
      /^&gt;=?0$/.test(test) ? map.replace(test, '&gt;=0') : '',
    )
  const sheets = files
    .filter(({ name }) => name.endsWith('.xml'))
    .map(({ name, bytes }) => [name, Buffer.from(simplify(bytes.toString()))])
  return zipSync(Object.fromEntries(sheets), { level: 0 })
}

const [SHEET_START, FONT, CELL_STYLE, NUMBERS] = [0x809, 0x31, 0xe0, 0xbd]
/** A formula, a number in two forms and a text in two forms. */
const CELLS = [0x06, 0x203, 0x27e, 0xfd, 0x204]

/** For each sheet, the cells that are struck through. The library drops fonts. */
function struckInXls(bytes: Buffer): Set<string>[] {
  const stream = Buffer.from(CFB.find(CFB.read(bytes, { type: 'buffer' }), 'Workbook')?.content ?? [])
  const [fonts, styles, sheets]: [boolean[], boolean[], Set<string>[]] = [[], [], []]
  for (let at = 0; at + 4 <= stream.length; at += 4 + stream.readUInt16LE(at + 2)) {
    const [type, length] = [stream.readUInt16LE(at), stream.readUInt16LE(at + 2)]
    const word = (index: number): number => stream.readUInt16LE(at + 4 + 2 * index)
    if (type === SHEET_START && word(1) === 0x10) sheets.push(new Set())
    // No font has the number 4.
    if (type === FONT && fonts.push((word(1) & 8) !== 0) === 4) fonts.push(false)
    if (type === CELL_STYLE) styles.push(fonts[word(0)] ?? false)
    const cells = type === NUMBERS ? (length - 6) / 6 : Number(CELLS.includes(type))
    for (let cell = 0; cell < cells; cell++)
      if (styles[word(2 + 3 * cell)]) sheets.at(-1)?.add(`${columnLetters(word(1) + cell)}${word(0) + 1}`)
  }
  return sheets
}

interface SheetLook {
  struck: Set<string>
  rows: { hidden: true }[]
  columns: { hidden: true }[]
  isHidden: boolean
}

/** The rows or columns that are hidden, at their indexes. */
function hiddenIn(sheet: Element, kind: 'row' | 'column'): { hidden: true }[] {
  const hidden: { hidden: true }[] = []
  let index = 0
  for (const { attributes } of all(sheet, `table-${kind}`)) {
    const times = Number(attributes[`number-${kind}s-repeated`] ?? 1)
    // A long stretch is the empty rest of the sheet.
    if ((attributes.visibility ?? 'visible') !== 'visible' && times < 1000)
      for (let at = index; at < index + times; at++) hidden[at] = { hidden: true }
    index += times
  }
  return hidden
}

/** What the library drops. It also counts the cells, since a few bytes can repeat one a billion times. */
function looksInOds(content: string): SheetLook[] {
  const document = parseXml(content)
  const isStruck = (line = 'none'): boolean => line !== 'none'
  const styles = new Set(
    all(document, 'style').flatMap((style) =>
      isStruck(child(style, 'text-properties')?.attributes['text-line-through-style']) ? style.attributes.name : [],
    ),
  )
  const hiddenStyles = all(document, 'style').flatMap((style) =>
    child(style, 'table-properties')?.attributes.display === 'false' ? style.attributes.name : [],
  )
  let total = 0
  return all(document, 'table').map((sheet) => {
    const struck = new Set<string>()
    let row = 1
    for (const { attributes, children } of all(sheet, 'table-row')) {
      const rows = Number(attributes['number-rows-repeated'] ?? 1)
      let column = 0
      for (const cell of children) {
        const columns = Number(cell.attributes['number-columns-repeated'] ?? 1)
        const filled = cell.children.length > 0 || cell.attributes['value-type'] ? rows * columns : 0
        checkCells((total += filled))
        if (styles.has(cell.attributes['style-name']))
          for (let at = 0; at < filled; at++)
            struck.add(`${columnLetters(column + (at % columns))}${row + Math.floor(at / columns)}`)
        column += columns
      }
      row += rows
    }
    const isHidden = hiddenStyles.includes(sheet.attributes['style-name'])
    return { struck, rows: hiddenIn(sheet, 'row'), columns: hiddenIn(sheet, 'column'), isHidden }
  })
}
