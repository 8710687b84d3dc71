import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { getHeapCodeStatistics, setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { openEngine } from '../../src-main/engine.ts'
import { STARTER_TEAM } from '../../src-main/teams/starter-team.ts'
import { modelEnv, PASSED, startModelServer, useTool } from '../../tests/support/model-server.ts'
import { planOf } from '../../tests/support/plans.ts'
import type { Figure } from '../figure.ts'

const MINUTES = Number(process.env.MUSTER_SOAK_MINUTES ?? 20)
const plan = planOf({ a: [], b: [], c: { dependsOn: ['a', 'b'], gate: 'Good?' }, d: ['c'] })

setFlagsFromString('--expose-gc')
const collect = runInNewContext('gc')

async function sample() {
  // Long enough for idle connections to close.
  await sleep(6000)
  collect()
  const { heapUsed, rss } = process.memoryUsage()
  const handles = readdirSync('/dev/fd').length + process.getActiveResourcesInfo().length
  // V8 compiles and drops code as it pleases, which moves the heap by a tenth.
  const { code_and_metadata_size: code, bytecode_and_metadata_size: bytecode } = getHeapCodeStatistics()
  return { heap: heapUsed / 2 ** 20, data: heapUsed - code - bytecode, rss: rss / 2 ** 20, handles }
}

/** One engine does a round every second: a reviewed run through a gate, a cancelled run, and a chat with a handoff. */
export async function measure(): Promise<Figure[]> {
  let hung = Promise.withResolvers<void>()
  const server = await startModelServer(({ kind, turn, prompt, last }) => {
    if (kind === 'review') return PASSED
    if (prompt.includes('Hang')) return (hung.resolve(), { text: 'word '.repeat(50), chunks: 50, chunkDelayMs: 20 })
    if (last === 'Delegate')
      return useTool('project_handoff', { action: 'delegate', to: 'Tester', task: 'Test', wait: true })
    if (kind === 'task' && turn === 0)
      return useTool('files_write', { path: `work/${crypto.randomUUID()}`, content: 'x' })
    return { text: 'word '.repeat(200), chunks: 50 }
  })
  const home = mkdtempSync(join(tmpdir(), 'muster-bench-'))
  const engine = await openEngine({ home, env: modelEnv(server.url), runs: 'all' })
  const { call } = engine
  engine.subscribe(() => {})

  async function round() {
    const { id: projectId } = await call('projects.create', { plan, start: true })
    await call('files.watch', { projectId, on: true })
    await engine.idle(projectId)
    const [gate] = await call('signals.list', { projectId })
    await call('signals.answer', { signalId: gate!.id, action: 'approve' })
    await engine.idle(projectId)
    await call('files.watch', { projectId, on: false })
    if ((await call('projects.get', { projectId })).verdict !== 'passed') throw new Error('A run did not pass.')

    hung = Promise.withResolvers()
    const cancelled = await call('projects.create', { plan, brief: 'Hang', start: true })
    await hung.promise
    await call('projects.cancel', { projectId: cancelled.id })

    const team = await call('teams.create', { title: 'Team', team: STARTER_TEAM })
    const lead = await call('agents.find', { projectId: team.id, reference: 'Coordinator' })
    await call('chats.send', { chatId: lead.id, text: 'Delegate' })
    await engine.idle()
    server.calls.length = 0
  }

  let rounds = 0
  async function runFor(minutes: number) {
    for (const end = Date.now() + minutes * 60_000; Date.now() < end; rounds++)
      await Promise.all([round(), sleep(1000)])
    return sample()
  }
  const warm = await runFor(MINUTES / 4)
  const last = await runFor((MINUTES * 3) / 4)
  await engine.close()
  await server.close()
  rmSync(home, { recursive: true })
  return [
    { name: `Rounds in ${MINUTES} minutes`, value: rounds, unit: '' },
    { name: 'Heap after the first quarter', value: warm.heap, unit: 'MiB' },
    { name: 'Heap at the end, over that', value: last.heap / warm.heap, unit: '×' },
    { name: '  without compiled code', value: last.data / warm.data, unit: '×', atMost: 1.1 },
    { name: 'Resident memory after the first quarter', value: warm.rss, unit: 'MiB' },
    { name: 'Resident memory at the end, over that', value: last.rss / warm.rss, unit: '×' },
    { name: 'Open files and timers gained', value: last.handles - warm.handles, unit: '', atMost: 0 },
  ]
}
