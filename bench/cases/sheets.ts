import { writeFileSync } from 'node:fs'
import { readDocument, renderDocument } from '../../src-main/documents/documents.ts'
import type { Figure } from '../figure.ts'
import { cpuAndStall } from '../write-and-render.ts'

const ROWS = 5000

/** Each row is written out with two formulas, one of which builds on the row above. */
export function measure(): Promise<Figure[]> {
  const rows = Array.from({ length: ROWS }, (_, index) => {
    const row = index + 2
    return `| Item ${index} | 2031-01-${10 + (index % 19)} | ${index % 97} | $4.25 | \`=ROUND(C${row}*D${row},2)\` | \`=N(F${row - 1})+E${row}\` |`
  })
  const header = ['## Orders', '| Item | Day | Units | Price | Sum | So far |', '|-|-|-|-|-|-|']
  const markdown = [...header, ...rows, '| **Total** | | | | `=SUM([Sum])` | |'].join('\n')
  return cpuAndStall('orders.xlsx', async (file) => {
    writeFileSync(file, (await renderDocument(file, markdown)).bytes)
    await readDocument(file)
    return `${ROWS} rows with formulas`
  })
}
