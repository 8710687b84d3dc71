import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openEngine } from '../../src-main/engine.ts'
import { modelEnv, PASSED, startModelServer } from '../../tests/support/model-server.ts'
import type { Figure } from '../figure.ts'

const FILES = 30
const PLAN = {
  tasks: [
    { key: 'read', each: 'reports/*.txt', instructions: 'Extract the figures of {file}.', reuse: true },
    { key: 'write', dependsOn: ['read'], instructions: 'Compare the branches.', output: 'comparison.md' },
  ],
}

/** About two pages. */
const report = (branch: number, week: number): string =>
  Array.from(
    { length: 100 },
    (_, line) => `Branch ${branch} sold ${(line * 37 + week) % 900} units of item ${line} in week ${week}.`,
  ).join('\n')

/** The first run of a reviewed job over 30 files against the next, with one of them changed. */
export async function measure(): Promise<Figure[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'muster-bench-'))
  const folder = join(scratch, 'reports')
  mkdirSync(folder)
  for (let at = 0; at < FILES; at++) writeFileSync(join(folder, `branch-${at}.txt`), report(at, 1))
  const server = await startModelServer(({ kind, task, prompt }) => {
    if (kind === 'review') return PASSED
    if (task?.startsWith('read'))
      return prompt
        .match(/^Branch .*$/gm)!
        .slice(0, 20)
        .join('\n')
    return 'Sales differ little between the branches. '.repeat(kind === 'task' ? 100 : 50)
  })
  const env = { MUSTER_KEYS: 'file', MUSTER_LOCAL_SERVERS: '', ...modelEnv(server.url) }
  const engine = await openEngine({ runs: 'all', home: join(scratch, 'home'), env })
  async function paidFor({ id: projectId }: { id: string }): Promise<{ usd: number; calls: number }> {
    await engine.idle(projectId)
    const { verdict, costUsd, problem } = await engine.call('projects.get', { projectId })
    if (verdict !== 'passed') throw new Error(`The run did not pass. ${problem}`)
    return { usd: costUsd!, calls: server.calls.splice(0).length }
  }
  try {
    const project = await engine.call('projects.create', { plan: PLAN, attachments: [folder], start: true })
    const first = await paidFor(project)
    writeFileSync(join(folder, 'branch-7.txt'), report(7, 2))
    const next = await paidFor(await engine.call('projects.again', { projectId: project.id }))
    return [
      {
        name: 'Cost of running again with 1 of 30 files changed, over the first run',
        value: next.usd / first.usd,
        unit: '×',
        atMost: 0.2,
      },
      { name: 'Model calls of the first run', value: first.calls, unit: '' },
      { name: 'Model calls of the next', value: next.calls, unit: '' },
    ]
  } finally {
    await engine.close()
    await server.close()
    rmSync(scratch, { recursive: true, force: true })
  }
}
