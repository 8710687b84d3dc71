import { z } from 'zod'
import { clip, count, oneLine } from '../../contract/format.ts'
import type { Cell } from '../../documents/types.ts'
import { authorOf, defineTool, type Tool, type ToolServices } from '../tool.ts'
import { runQuery, SQL_LIMITS } from './query.ts'

const DESCRIPTION = `Run one SQLite SELECT over CSV files and workbooks of any size. A table is a path in double quotes: FROM "inputs/a.csv" JOIN "inputs/b.xlsx!Sheet". Numbers are real and dates are ISO text. LIMIT 3 shows the columns.`
/** The rest of a page is left for the columns' names and the notes. */
const ROWS_SHARE = 0.7

const line = (cells: Cell[]): string =>
  cells.map((cell) => oneLine(String(cell ?? 'NULL')).replaceAll('|', '¦')).join(' | ')

export function runSql({ home, workspace }: Pick<ToolServices, 'home' | 'workspace'>, limits = SQL_LIMITS): Tool {
  return defineTool({
    name: 'run_sql',
    description: DESCRIPTION,
    input: z.object({ sql: z.string().min(1).max(100_000) }),
    effect: 'read',
    describe: () => 'Ran a query',
    async run({ sql }, context) {
      const { projectId, pageChars, abort } = context
      const query = { projectId, sql, mostChars: pageChars * ROWS_SHARE, abort }
      const { columns, rows, isCut, notes, inputs } = await runQuery(home, query, limits)
      for (const path of inputs) workspace.noteRead(projectId, path, authorOf(context), { extent: { queried: true } })
      const size = isCut
        ? `[Only the first ${count(rows.length, 'row')} fit. Group them, or use LIMIT and OFFSET.]`
        : `[${count(rows.length, 'row')}]`
      const lines = [line(columns), ...rows.map(line), size, ...notes.map((note) => `[${note}]`)]
      return { text: clip(lines.join('\n'), pageChars), calculation: { language: 'sql', code: sql, inputs } }
    },
  })
}
