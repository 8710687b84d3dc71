import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openEngine } from '../../src-main/engine.ts'
import { BUILT_MUSTER, isolatedEnv } from '../../tests/support/muster-process.ts'
import { type Figure, median, timed } from '../figure.ts'

const PROJECTS = 1000
const ROUNDS = 15

export async function measure(): Promise<Figure[]> {
  const home = mkdtempSync(join(tmpdir(), 'muster-bench-'))
  try {
    const engine = await openEngine({ home, env: {}, runs: 'none' })
    const tasks = [{ key: 'only', instructions: 'Do it.' }]
    for (let at = 0; at < PROJECTS; at++) await engine.call('projects.create', { plan: { title: `No. ${at}`, tasks } })
    await engine.close()

    const env = isolatedEnv({ MUSTER_HOME: home })
    const node = (...args: string[]) => timed(() => execFileSync(process.execPath, args, { env }), 1)
    const empty: number[] = []
    const list: number[] = []
    // In turns, so that a busy moment slows both.
    for (let round = 0; round < ROUNDS; round++) {
      empty.push(await node('-e', ''))
      list.push(await node(BUILT_MUSTER, 'list'))
    }
    return [
      { name: 'muster list with 1,000 projects', value: median(list), unit: 'ms' },
      { name: 'muster list over an empty Node process', value: median(list) / median(empty), unit: 'x', atMost: 6 },
    ]
  } finally {
    rmSync(home, { recursive: true, force: true })
  }
}
