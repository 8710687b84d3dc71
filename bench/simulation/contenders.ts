import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { LanguageModelV4FunctionTool } from '@ai-sdk/provider'
import Sqlite from 'better-sqlite3'
import { startMuster } from '../../tests/support/muster-process.ts'
import { asCrew, asSingleAgent, BRIEF, feesIn } from './policy.ts'
import { type Bill, PRICES, type SimulatedProvider, simulatedProvider } from './provider.ts'
import { runSingleAgent } from './single-agent.ts'

type Files = Map<string, string>

/** Muster can do nothing until a reply comes once each of its running jobs has a call that the provider has received. */
const AWAITS_REPLIES = `select (select count(*) from ledger where state = 'reserved') = ? and not exists (
  select 1 from jobs where status = 'running' and id not in (select jobId from ledger where state = 'reserved'))`

/** Sends the next reply whenever the contender has nothing left to do without one. */
async function play<Result>(
  provider: SimulatedProvider,
  work: Promise<Result>,
  isWaiting: () => unknown,
): Promise<Result> {
  const ended = work.then(() => true)
  while (!(await Promise.race([ended, sleep(2, false)]))) if (provider.open() > 0 && isWaiting()) provider.step()
  return work
}

function assertComplete(report: string, files: Files): void {
  const found = feesIn(report).length
  if (found !== files.size) throw new Error(`The report has the fees of ${found} of ${files.size} contracts.`)
}

export interface CrewRun extends Bill {
  /** The tools that its agents had for files and calculations. */
  tools: LanguageModelV4FunctionTool[]
}

/** Runs the built command with its default settings. */
export async function crewRun(files: Files, { fast = false, review = false }): Promise<CrewRun> {
  const provider = await simulatedProvider(asCrew)
  const folder = mkdtempSync(join(tmpdir(), 'muster-bench-'))
  let db: Sqlite.Database | undefined
  try {
    mkdirSync(join(folder, 'inputs'))
    for (const [path, text] of files) writeFileSync(join(folder, path), text)
    const price = (model: string): string => `${PRICES[model]!.input},${PRICES[model]!.output}`
    const args = ['run', BRIEF, '--out', join(folder, 'out'), '--base-url', provider.url]
    args.push('--model', 'main', '--price', price('main'))
    if (fast) args.push('--fast-model', 'fast', '--fast-price', price('fast'))
    if (!review) args.push('--no-review')
    for (const path of files.keys()) args.push('--attach', join(folder, path))
    const { ended } = startMuster(args, { MUSTER_HOME: join(folder, 'home') })
    const { status, stdout, stderr } = await play(provider, ended, () => {
      db ??= new Sqlite(join(folder, 'home', 'muster.db'), { readonly: true })
      return db.prepare(AWAITS_REPLIES).pluck().get(provider.open())
    })
    if (status !== 0) throw new Error(stdout + stderr)
    assertComplete(readFileSync(join(folder, 'out', 'report.md'), 'utf8'), files)
    const declared: { function: { name: string; description: string; parameters: object } }[] =
      provider.calls[1]!.body.tools
    const tools = declared
      .map(({ function: { name, description, parameters } }) => ({
        type: 'function' as const,
        name,
        description,
        inputSchema: parameters,
      }))
      .filter(({ name }) => name !== 'task_output')
    return { ...provider.bill, tools }
  } finally {
    db?.close()
    await provider.close()
    rmSync(folder, { recursive: true, force: true })
  }
}

export async function singleAgentRun(files: Files, tools: LanguageModelV4FunctionTool[]): Promise<Bill> {
  const provider = await simulatedProvider(asSingleAgent)
  try {
    assertComplete(await play(provider, runSingleAgent(provider.url, files, tools), () => true), files)
    return provider.bill
  } finally {
    await provider.close()
  }
}
