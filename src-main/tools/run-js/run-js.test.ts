import { expect, test } from 'vitest'
import { testTools } from '../../../tests/support/tools.ts'
import { runJs } from './run-js.ts'

test.each([
  ['console.log("sum", { a: 1 }); 6 * 7', 'sum {"a":1}\n42'],
  ['const n = await Promise.resolve(2)\nreturn new Map([["n", n / 0]])', '{"n":"Infinity"}'],
  ['Object.groupBy([1, 2, 3], (n) => (n % 2 ? "odd" : "even"))', '{"odd":[1,3],"even":[2]}'],
  ['[typeof process, typeof XMLHttpRequest, typeof fetch].join()', 'undefined,undefined,undefined'],
  ['console.log(1)\nnull.x', expect.stringMatching(/^TypeError.*\(line 2\)\nLogged before that:\n1$/)],
  ['(1234.5).toLocaleString("de", { minimumFractionDigits: 2 })', '1.234,50'],
  ['readFile("../x")', expect.stringContaining("not a path inside the project's folder")],
  ['const f = () => f() + 1; f()', expect.stringContaining('stack overflow')],
  ['for (let i = 0; i < 5000; i++) console.log(i)', expect.stringMatching(/^0\n1\n[^]{9000,9990}was cut/)],
])('%j', async (code, text) => {
  const { run } = await testTools()
  expect((await run('run_js', { code })).text).toEqual(text)
})

test("it reads the project's tables, and that counts as reading them", async () => {
  const { run, put, workspace, projectId } = await testTools()
  put({ 'inputs/sales.csv': 'Region;Amount\r\nNorth;1,5\r\nSouth;2,25\r\n' })
  const code = 'readTable(listFiles("inputs")[0]).reduce((sum, row) => sum + row.Amount, 0)'
  expect((await run('run_js', { code })).text).toBe('3.75')
  expect(workspace.sources(projectId)).toMatchObject([{ source: 'inputs/sales.csv', cause: null }])
})

test('a sheet is found by its name or its place', async () => {
  const { run } = await testTools()
  await run('files_write', { path: 'b.xlsx', content: '# Été\n\n| A |\n|-|\n| 1 |\n\n# Two\n\n| B |\n|-|\n| 2 |' })
  const code = '[listSheets("b.xlsx"), readTable("b.xlsx", "two"), readTable("b.xlsx", 0), readTables("b.xlsx").length]'
  expect((await run('run_js', { code })).text).toBe('[["Été","Two"],[{"B":2}],[{"A":1}],2]')
  expect((await run('run_js', { code: 'readTable("b.xlsx", "x")' })).text).toContain('It has: Été, Two')
})

test('an endless loop, a memory hog and an abort each end the run', async () => {
  const { run, workspace } = await testTools()
  const loop = await run(runJs(workspace, { ms: 100, megabytes: 32 }), { code: 'for (;;) try { for (;;); } catch {}' })
  expect(loop).toEqual({ text: expect.stringContaining('endless loop'), failed: true })
  const asking = await run(runJs(workspace, { ms: 20, megabytes: 32 }), { code: 'for (;;) listFiles()' })
  expect(asking).toEqual({ text: expect.stringContaining('endless loop'), failed: true })
  const hog = await run(runJs(workspace, { ms: 50_000, megabytes: 32 }), {
    code: 'const all = []; for (;;) all.push(new Array(1e5).fill(1))',
  })
  expect(hog).toEqual({ text: expect.stringContaining('memory'), failed: true })
  expect((await run('run_js', { code: 'for (;;);' }, { abort: AbortSignal.timeout(200) })).failed).toBe(true)
})
