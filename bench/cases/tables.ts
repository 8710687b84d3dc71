import { execFileSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DEFAULT_SETTINGS } from '../../src-main/contract/settings.ts'
import { renderDocument } from '../../src-main/documents/documents.ts'
import { insertProject } from '../../src-main/projects/projects.ts'
import { createLifecycle } from '../../src-main/store/core.ts'
import { openStore } from '../../src-main/store/open.ts'
import type { ToolReply } from '../../src-main/tools/tool.ts'
import { createToolbox } from '../../src-main/tools/toolbox.ts'
import { createWorkspace } from '../../src-main/workspace/workspace.ts'
import { type Figure, timed } from '../figure.ts'

const CSV_BYTES = 200e6
const REGIONS = ['North', 'South', 'East', 'West']

type Run = (tool: string, input: object) => Promise<string>

const lines = (amount: number, line: (index: number) => string) =>
  Array.from({ length: amount }, (_, index) => `${line(index)}\n`).join('')

export async function measure(): Promise<Figure[]> {
  const home = mkdtempSync(join(tmpdir(), 'muster-bench-'))
  const store = await openStore(join(home, 'muster.db'))
  const core = { store, home, env: { MUSTER_KEYS: 'file' }, lifecycle: createLifecycle(), live: () => {} }
  const workspace = createWorkspace(core)
  const projectId = insertProject(store, DEFAULT_SETTINGS, { title: 'Tables', mode: 'agents' })
  await workspace.attach(projectId, [])
  const tools = await createToolbox({ ...core, workspace }).forJob(projectId, [])
  let calls = 0
  const run: Run = async (name, input) => {
    const job = { projectId, jobId: 1, taskKey: null, agentId: null, callKey: `${++calls}`, pageChars: 10_000 }
    const search = (): never => {
      throw new Error('A query does not search the web.')
    }
    const context = { ...job, search, writes: 'scratch', sight: 'blind', abort: new AbortController().signal } as const
    const result = await tools.find((tool) => tool.name === name)!.run(input as never, context)
    return (typeof result === 'function' ? (store.write(result) as ToolReply) : result).text
  }
  try {
    const folder = workspace.folder(projectId)
    return [...(await measureCsv(folder, run)), ...(await measureSheets(folder, run))]
  } finally {
    rmSync(home, { recursive: true, force: true })
  }
}

/** The memory of this process and its children, in MB. */
function megabytes(): number {
  const processes = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n')
  const own = processes
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([pid, parent]) => pid === process.pid || parent === process.pid)
  return own.reduce((sum, [, , kilobytes]) => sum + kilobytes! / 1024, 0)
}

async function measureCsv(folder: string, run: Run): Promise<Figure[]> {
  const file = join(folder, 'sales.csv')
  writeFileSync(file, 'Order,Day,Customer,Region,Product,Units,Sum\n')
  let rows = 0
  const row = (at: number) =>
    `${at + 1},2031-01-${10 + (at % 19)},Customer ${at % 9973},${REGIONS[at % 4]},Heat pump type ${at % 31},2,${at % 5000}.25`
  while (statSync(file).size < CSV_BYTES)
    appendFileSync(
      file,
      lines(10_000, () => row(rows++)),
    )

  async function group(): Promise<void> {
    const text = await run('run_sql', { sql: 'select Region, sum(Units), sum(Sum) from "sales.csv" group by 1' })
    if (!text.includes(`North | ${rows / 2} |`)) throw new Error(text)
  }
  let peak = 0
  const watch = setInterval(() => (peak = Math.max(peak, megabytes())), 250)
  const [first, second] = [await timed(group, 1), await timed(group, 1)]
  clearInterval(watch)
  return [
    { name: '200 MB CSV: first query', value: first / 1000, unit: 's' },
    { name: '200 MB CSV: memory of all processes', value: peak, unit: 'MB', atMost: 500 },
    { name: '200 MB CSV: second query over the first', value: second / first, unit: 'x', atMost: 0.25 },
  ]
}

async function measureSheets(folder: string, run: Run): Promise<Figure[]> {
  async function readEach(sheets: number): Promise<number> {
    const table = `| Item | Units |\n|-|-|\n${lines(200, (at) => `| Item ${at} | 1 |`)}`
    const name = `${sheets}.xlsx`
    const { bytes } = await renderDocument(
      name,
      lines(sheets, (at) => `# S${at}\n\n${table}`),
    )
    writeFileSync(join(folder, name), bytes)
    const code = `listSheets('${name}').reduce((sum, sheet) => sum + readTable('${name}', sheet).length, 0)`
    return timed(async () => {
      const text = await run('run_js', { code })
      if (!text.includes(`${sheets * 200}`)) throw new Error(text)
    }, 1)
  }
  // Loads the parser.
  await readEach(3)
  const [few, many] = [await readEach(30), await readEach(300)]
  return [{ name: 'readTable on each sheet: time for 300 sheets over 30', value: many / few, unit: 'x', atMost: 12 }]
}
