import { decodeXML } from 'entities/decode'
import { MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import { wayOutside } from '../formulas/check.ts'
import { isError } from '../formulas/results.ts'
import { addressOf, placesIn } from '../formulas/syntax.ts'
import type { Materials } from '../materials.ts'
import type { Cell, Written } from '../types.ts'
import { compose } from '../write/compose.ts'
import { bindCells, createBinder, declare, reachesOutside } from '../write/sheets/bind.ts'
import { finishSheets } from '../write/sheets/build.ts'
import type { CellReader } from '../write/sheets/charts.ts'
import { readFence } from '../write/sheets/draft/layout.ts'
import { sheetsOf } from '../write/sheets/draft/sheets.ts'
import { isDateFormat } from '../write/sheets/draft/values.ts'
import { openStyles } from '../write/sheets/file/styles.ts'
import { calculateOnOpening, stylesPath, workbookPath } from '../write/sheets/file/workbook.ts'
import { shownAs } from '../write/sheets/formats.ts'
import { listed } from '../write/sheets/report.ts'
import { cellsOf } from '../write/sheets/types.ts'
import { openWorkbook, type OwnWorkbook, sheetNamed } from './workbook/open.ts'
import { type Recalculated, recalculate } from './workbook/recalculate.ts'
import { type CellEdit, type SetCell, setCells } from './workbook/set-cells.ts'
import { changeCells } from './workbook/sheet-part.ts'

const RESULTS_LISTED = 40

/**
 * A copy of the workbook with these cells set and the sheets of this Markdown added, recalculated. With nothing to
 * change, it is a workbook that a script made: all its formulas are checked and calculated.
 */
export async function editWorkbook(
  bytes: Uint8Array,
  name: string,
  edit: { cells: CellEdit[]; sheets?: string },
  materials: Materials,
): Promise<Written> {
  const book = openWorkbook(bytes, name)
  const { file } = book
  const isFromScript = edit.cells.length === 0 && !edit.sheets
  if (isFromScript) refuseOutside(book)
  const own = book.sheets.map((sheet) => sheet.name)
  const composed = await compose(
    edit.sheets ?? '',
    { ...materials, style: { ...materials.style, font: book.font, accent: book.accent ?? materials.style.accent } },
    readFence,
  )
  const added = sheetsOf(composed, new Set(own.map((one) => one.toLowerCase())))
  if (book.from1904 && added.flatMap(cellsOf).some(({ format }) => isDateFormat(format)))
    throw new MusterError(
      'invalid',
      `${name} counts its dates from 1904, so a new sheet cannot hold dates.`,
      'Set the dates as cells.',
    )
  const binder = createBinder({ sheets: own, names: book.names, regions: book.sheets.flatMap(({ tables }) => tables) })
  const names = declare(added, binder)
  const styleSource = file.text(stylesPath(file))
  const styles = openStyles(styleSource)
  const set = setCells(book, edit.cells, binder, styles)
  for (const sheet of added) bindCells(sheet, binder)
  binder.finish()
  const outcome = await recalculate(book, set, added, binder, isFromScript)

  const readOwn: CellReader = (sheet, area) =>
    placesIn(area).map(({ row, column }) => {
      const cell = sheetNamed(book, sheet)?.grid[row]?.[column]
      return { value: cell?.value ?? null, format: book.formats[cell?.style ?? 0] || undefined }
    })
  const report = finishSheets(added, names, { file, styles, binder, theme: composed.theme, footer: '' }, readOwn)
  for (const { path, part, changes } of book.sheets)
    if (changes.size > 0) file.put(path, { markup: changeCells(part, [...changes.values()]) })
  if (styles.write() !== styleSource) file.put(stylesPath(file), { markup: styles.write() })
  if (outcome.open.length > 0) calculateOnOpening(file)
  const remarks = [
    ...composed.remarks,
    ...describe(book, set, outcome),
    ...listed(
      'Added sheets',
      added.map((sheet) => sheet.name),
    ),
    ...report.remarks,
  ]
  return { bytes: file.zipEdited(), remarks }
}

/** Formulas stand in cells, names, highlights and the rules for inputs. */
function refuseOutside({ file, sheets }: OwnWorkbook): void {
  for (const part of [file.text(workbookPath(file)), ...sheets.map((sheet) => sheet.part)]) {
    for (const [, written = ''] of part.matchAll(/<(?:\w+:)?(?:f|formula\d?|definedName)(?:\s[^>]*)?>([^<]+)/g)) {
      const way = wayOutside(decodeXML(written))
      if (way)
        throw new MusterError(
          'invalid',
          `The formula =${clip(decodeXML(written), 120)} ${reachesOutside(way)}.`,
          'Leave it out.',
        )
    }
  }
}

function describe(book: OwnWorkbook, set: SetCell[], { changed, open }: Recalculated): string[] {
  type Located = Pick<SetCell, 'sheet' | 'cell'>
  const address = ({ sheet, cell }: Located): string => `${sheet.name}!${addressOf(cell)}`
  const shown = ({ cell }: Located, value: Cell): string =>
    clip(shownAs(value, book.formats[cell.style ?? 0]), 200) || 'empty'
  const result = (one: Recalculated['changed'][number]): string => {
    const label = one.sheet.grid[one.cell.row]?.find(
      (cell) => typeof cell?.value === 'string' && cell.column < one.cell.column && cell.formula === undefined,
    )?.value
    return `${address(one)}${label ? ` (${clip(String(label), 30)})` : ''} is ${shown(one, one.cell.value)}${one.before === null ? '' : `, was ${shown(one, one.before)}`}`
  }
  const hasPivots = set.length > 0 && book.file.links(workbookPath(book.file), 'pivotCacheDefinition').length > 0
  return [
    ...listed(
      'These formulas give errors',
      changed.filter(({ cell }) => isError(cell.value)).map((one) => `${address(one)} gives ${one.cell.value}`),
    ),
    ...listed(
      'These cells held formulas, which were replaced',
      set.flatMap((one) => (one.before.formula ? `${address(one)} =${clip(one.before.formula, 60)}` : [])),
    ),
    ...listed('Muster cannot calculate these formulas, so Excel will when it opens the file', open.map(address)),
    ...(hasPivots ? ['Pivot tables show the old figures until they are refreshed in Excel.'] : []),
    ...listed('Results', changed.map(result), RESULTS_LISTED),
  ]
}
