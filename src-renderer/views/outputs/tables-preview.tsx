import { Sheet } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Preview } from '../../../src-main/contract/files.ts'
import { count } from '../../../src-main/contract/format.ts'
import { cx } from '../../ui/cx.ts'
import { Empty } from '../../ui/states.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { Scroll } from './paper.tsx'

const FIGURE = /^-?\p{Sc}?[\d.,]+(?:%|[A-Z]{3})?$/u

export function TablesPreview({ tables }: Pick<Extract<Preview, { kind: 'tables' }>, 'tables'>): ReactNode {
  const [chosen, setChosen] = useState<string>()
  const table = tables.find(({ name }) => name === chosen) ?? tables[0]
  if (!table) return <Empty icon={Sheet} title="This file holds no rows" />
  const [header = [], ...rows] = table.rows
  const sides = header.map((_, column) =>
    rows.filter((row) => FIGURE.test(row[column] ?? '')).length * 2 > rows.length ? 'text-right' : 'text-left',
  )
  return (
    <>
      <Scroll label="Preview">
        <table className="border-separate border-spacing-0 tabular-nums">
          <thead>
            <tr>
              {header.map((name, column) => (
                <th
                  key={column}
                  className={cx(
                    'sticky top-0 h-8 min-w-28 border-r border-b bg-sunken px-3 font-medium whitespace-nowrap first:pl-5',
                    sides[column],
                  )}
                >
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index} className="hover:bg-hover">
                {row.map((cell, column) => (
                  <td
                    key={column}
                    title={cell.length > 40 ? cell : undefined}
                    className={cx('h-7 max-w-120 truncate border-r border-b px-3 first:pl-5', sides[column])}
                  >
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroll>
      <div className="flex min-h-10 shrink-0 items-center gap-3 border-t px-3">
        {tables.length > 1 && (
          <Tabs
            label="Sheets"
            className="min-w-0 overflow-x-auto"
            value={table.name}
            onChange={setChosen}
            tabs={tables.map(({ name }) => ({ value: name, label: name }))}
          />
        )}
        <p className="ml-auto shrink-0 text-sm text-muted tabular-nums">
          {table.rows.length < table.totalRows && `First ${rows.length} of `}
          {count(table.totalRows - 1, 'row')}
        </p>
      </div>
    </>
  )
}
