import type { Chart } from '../../../contract/chart.ts'
import type { Region } from '../../formulas/fields.ts'
import type { Area, Expression, Place } from '../../formulas/syntax.ts'
import type { Cell } from '../../types.ts'
import type { Align, Inline, Tone } from '../markdown/blocks.ts'
import type { Series } from '../office/chart-data.ts'
import type { Settings } from './draft/settings.ts'

export type Role =
  | 'title'
  | 'lead'
  | 'verdict'
  | 'heading'
  | 'text'
  | 'header'
  | 'body'
  | 'section'
  | 'total'
  | 'label'
  | 'figure'
  | 'note'

export interface SheetCell extends Place {
  role: Role
  /** A date is its count of days. A formula's is its result, once that is known. */
  value: Cell
  spans: Inline[]
  /** Its own, and those of its row and column. */
  settings: Settings
  format?: string
  /** As its author wrote it. The cells that it fills share it. */
  source?: Place & { text: string }
  expression?: Expression
  table?: SheetTable
  tone?: Tone
  /** The last column that it is merged with. */
  right?: number
}

/** Cells that share one set of settings: a cell, a row, a column or a table. */
export interface Scope {
  area: Area
  settings: Settings
}

export interface SheetTable extends Region {
  rows: SheetCell[][]
  aligns: Align[]
  settings: Settings
  scopes: Scope[]
}

export interface SheetChart {
  /** The JSON of its block. */
  source: string
  drawn?: { chart: Chart; series: Series[]; format?: string }
}

/** What stands on a sheet. All but a table reach as far to the right as there is room. */
export type Piece = { area: Area } & (
  | { kind: 'text'; cell: SheetCell }
  | { kind: 'table'; table: SheetTable }
  | { kind: 'figures'; cards: SheetCell[][] }
  | { kind: 'charts'; charts: SheetChart[] }
)

export interface Sheet {
  name: string
  settings: Settings
  pieces: Piece[]
}

export function cellsOf({ pieces }: Pick<Sheet, 'pieces'>): SheetCell[] {
  return pieces.flatMap((piece) => {
    if (piece.kind === 'text') return piece.cell
    return piece.kind === 'table' ? piece.table.rows.flat() : piece.kind === 'figures' ? piece.cards.flat() : []
  })
}

export const tablesOf = ({ pieces }: Sheet): SheetTable[] =>
  pieces.flatMap((piece) => (piece.kind === 'table' ? piece.table : []))
