import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testTools } from '../../../tests/support/tools.ts'
import { tablesFolder } from '../../workspace/folder.ts'
import { SQL_LIMITS } from './query.ts'
import { runSql } from './run-sql.ts'

const SALES = 'Sales 2031\r\n\r\nRegion;Amount\r\nNorth;1.000,5\r\nSouth;2\r\nSouth;n/a\r\nSouth;5\r\nTotal;1.007,5\r\n'
const ENDLESS = 'with recursive n(i) as (select 1 union all select i + 1 from n) '

async function withSales(limits = {}) {
  const tools = await testTools()
  tools.put({ 'inputs/sales.csv': SALES })
  const tool = runSql(tools.services, { ...SQL_LIMITS, ...limits })
  return { ...tools, query: async (sql: string, patch = {}) => (await tools.run(tool, { sql }, patch)).text }
}

test.each([{}, { smallCsv: 0 }])('a messy file is joined with a sheet, under the limits %j', async (limits) => {
  const { query, run, workspace, projectId } = await withSales(limits)
  const content = '# A\n\n| X |\n|-|\n| 1 |\n\n# Heads\n\n| Region | Head |\n|-|-|\n| North | Ann |\n| South | Bob |'
  await run('files_write', { path: 'b.xlsx', content })
  const text = await query(
    'select Head, avg(Amount) mean from "inputs/sales.csv" join "b.xlsx!heads" using (Region) group by 1;',
  )
  expect(text).toMatch(/^Head \| mean\nAnn \| 1000\.5\nBob \| 3\.5\n\[2 rows\]\n[^]*Row 8 is not data: Total/)
  expect(workspace.sources(projectId)).toContainEqual(
    expect.objectContaining({ source: 'inputs/sales.csv', extent: { queried: true } }),
  )
})

test('the rows of a large file are kept until it changes, and more than ten such files can be joined', async () => {
  const { query, put, home, projectId } = await withSales({ smallCsv: 0 })
  const paths = Array.from({ length: 12 }, (_, at) => `${at}.csv`)
  put(Object.fromEntries(paths.map((path) => [path, 'N\n1\n2'])))
  const sql = `select sum(N) from (${paths.map((path) => `select N from "${path}"`).join(' union all ')})`
  expect(await query(sql)).toContain('\n36\n')
  put({ '0.csv': 'N\n10\n2' })
  expect(await query(sql)).toContain('\n45\n')
  const kept = readdirSync(tablesFolder(home, projectId), { recursive: true, encoding: 'utf8' })
  expect(kept.filter((path) => path.includes('.db'))).toHaveLength(12)
})

test('removing an attachment removes the rows that were kept of it', async () => {
  const { query, methods, home, projectId } = await withSales({ smallCsv: 0 })
  await query('select * from "inputs/sales.csv"')
  expect(existsSync(tablesFolder(home, projectId))).toBe(true)
  await methods['files.detach']({ projectId, path: 'inputs/sales.csv' })
  expect(existsSync(tablesFolder(home, projectId))).toBe(false)
})

test('a query only reads, and only in the project', async () => {
  const { query, home } = await withSales()
  const other = join(home, 'other.db')
  for (const [sql, answer] of [
    [`/* select */ attach '${other}' as other`, 'Only one SELECT'],
    [`select 1; vacuum into '${other}'`, 'more than one statement'],
    ['with x as (select 1) delete from "inputs/sales.csv"', 'Only one SELECT'],
    [`select load_extension('${other}')`, 'not authorized'],
    ['select * from "../a.csv"', "not a path inside the project's folder"],
    ['select * from sales', 'Name a file in double quotes'],
    ['select "Amont" from "inputs/sales.csv"', 'has the columns "Region", "Amount", "Amount (text)"'],
    [`${ENDLESS} select i from n`, 'Only the first'],
  ] as const)
    expect(await query(sql)).toContain(answer)
  expect(existsSync(other)).toBe(false)
})

test('the time limit, the memory limit and an abort each end a query', async () => {
  const sql = `${ENDLESS} select count(*) from n`
  expect(await (await withSales({ ms: 50 })).query(sql)).toContain('was stopped after')
  expect(await (await withSales({ megabytes: 1 })).query(sql)).toContain('1 MB of memory')
  expect(await (await withSales()).query(sql, { abort: AbortSignal.timeout(200) })).toContain('aborted')
})
