import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { tempFolder } from './support/core.ts'
import { type ModelCall, modelEnv, PASSED, type Scripted, startModelServer, useTool } from './support/model-server.ts'
import { startMuster } from './support/muster-process.ts'
import { planOf, seededRandom } from './support/plans.ts'

const KILLS = Number(process.env.MUSTER_TEST_KILLS ?? 20)
const NOTE = 'Keep it short.'
const USAGE = { input: 100, output: 10 }
const plan = planOf({
  a: [],
  b: [],
  c: ['a'],
  report: { dependsOn: ['b', 'c'], output: 'report.md' },
  table: { dependsOn: ['a'], output: 'table.csv' },
})

/** Depends on the request alone. The edits are not idempotent, so a repeated tool call shows in the outputs. */
function reply({ kind, task, turn, prompt, results, body }: ModelCall): Scripted {
  if (kind === 'plan') return { text: turn === 0 ? 'No JSON here.' : JSON.stringify(plan) }
  if (kind === 'review') {
    if (turn === 0) return useTool('files_read', { path: 'report.md' })
    const changes = JSON.stringify({
      verdict: 'changes',
      outputs: [{ path: 'report.md', verdict: 'changes', reasons: ['Sign it'] }],
    })
    return { text: prompt.includes('Signed') ? PASSED : changes }
  }
  if (prompt.includes('Sign it')) return { text: `Signed: ${/report of .*/.exec(prompt)![0]}` }
  if (task === 'b') {
    const notes = JSON.stringify(body).split(NOTE).length - 1
    const tasks = ['x', 'y'].map((title) => ({ title, instructions: `Do ${title}.` }))
    return [
      useTool('add_tasks', { tasks }),
      // After a kill, the note is there before this turn is asked for again.
      notes > 0 ? useTool('files_list', {}) : { text: 'Too early.' },
      { text: `b of ${notes} note: ${results[0]?.match(/^\w of .*/gm)?.join(' + ')}` },
    ][turn]!
  }
  if (task === 'x' || task === 'y') return { text: `${task} of b` }
  const path = task === 'table' ? 'table.csv' : `work/${task}.txt`
  const before = prompt.match(/^\w+ of .*/gm)?.join(' + ') ?? 'nothing'
  return [
    useTool('files_write', { path, content: `${task},x\n` }),
    { calls: [1, 2].map(() => ({ name: 'files_edit', input: { path, old: ',x', new: ',xy' } })) },
    useTool('files_read', { path }),
    { text: `${task} of ${before}: ${results.at(-1)?.trim()}` },
  ][turn]!
}

async function scriptedHome(onCall: (call: ModelCall) => void | Promise<void> = () => {}) {
  let steered: Promise<unknown> | undefined
  const server = await startModelServer(async (call) => {
    // Another process sends the note while the reply that it overtakes is on its way.
    if (call.task === 'b' && call.turn === 1)
      await (steered ??= startMuster(['steer', rows('select id from projects')[0].id, 'b', NOTE], env).ended)
    await onCall(call)
    return { ...reply(call), usage: USAGE, chunkDelayMs: 2 }
  })
  onTestFinished(() => server.close())
  const home = tempFolder()
  const env = { ...modelEnv(server.url), MUSTER_HOME: home, LLM_BUDGET_PER_PROJECT_USD: '50' }
  function rows(sql: string): any[] {
    const db = new Sqlite(join(home, 'muster.db'))
    const found = db.prepare(sql).all()
    db.close()
    return found
  }
  return { server, rows, muster: (...args: string[]) => startMuster([...args, '--json'], env) }
}

function resultOf({ status, folder, outputs, tasks, review }: any) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((file) => [relative(folder, file), readFileSync(file, 'utf8')])
  const replies = tasks.map(({ key, attempts, output }: any) => ({ key, attempts, output }))
  return { status, outputs, review, replies, files: Object.fromEntries(files) }
}

test(
  'a run that is killed at random moments ends as an undisturbed one does',
  { timeout: KILLS * 20_000 },
  async () => {
    const calm = await scriptedHome()
    const expected = resultOf((await calm.muster('run', 'Write a report.').ended).json())
    expect(expected).toMatchObject({
      status: 'done',
      review: { verdict: 'passed' },
      files: {
        'report.md': expect.stringContaining('b of 1 note: x of b + y of b'),
        'table.csv': expect.stringContaining('table,xyy'),
      },
    })

    const random = seededRandom(Number(process.env.MUSTER_TEST_SEED ?? 5))
    const killedDuring = new Set<string>()
    for (let kills = 0; kills < KILLS;) {
      let countdown = 0
      let running: ReturnType<typeof startMuster>
      const committed = new Set<string>()
      const resent: string[] = []
      const { server, rows, muster } = await scriptedHome(({ kind, task, prompt, turn }) => {
        if (committed.has(`${turn} ${prompt}`)) resent.push(`${task ?? kind}, turn ${turn}`)
        if (--countdown !== 0) return
        // From before the reply, through its stream, to the tools and commits that follow it.
        const victim = running
        setTimeout(() => victim.child.kill('SIGKILL'), random() ** 2 * 60)
        killedDuring.add(kind)
      })

      let args = ['run', 'Write a report.']
      for (;;) {
        countdown = 1 + Math.floor(random() * (args[0] === 'run' ? 2 : 6))
        running = muster(...args)
        const ended = await running.ended
        if (ended.status !== null) {
          expect(resultOf(ended.json()), ended.stderr).toEqual(expected)
          break
        }
        kills++
        const journal = rows(
          `select jobId, entry ->> 'role' as role, entry ->> 'text' as text from journal order by id`,
        )
        for (const entries of Map.groupBy(journal, ({ jobId }) => jobId).values()) {
          entries
            .filter(({ role }) => role === 'assistant')
            .forEach((_, turn) => committed.add(`${turn} ${entries[0].text}`))
        }
        args = ['continue', rows('select id from projects')[0].id]
        if (random() < 0.3) {
          const shown = (await muster('show', args[1]!).ended).json()
          expect(['failed', 'done']).toContain(shown.status)
          expect(shown.tasks.filter(({ status }: any) => status === 'running')).toEqual([])
        }
      }

      expect(resent).toEqual([])
      expect(rows('pragma integrity_check')).toEqual([{ integrity_check: 'ok' }])
      expect(rows(`select id from jobs where status != 'completed' union all select pid from claims`)).toEqual([])
      // A request that was cut off may or may not have reached the server. Every other one is known exactly.
      const ledger = rows('select state, costUsd from ledger')
      expect(ledger.filter(({ state }) => state === 'reported')).toHaveLength(calm.server.calls.length)
      expect(ledger.filter(({ state }) => state !== 'reported' && state !== 'estimated')).toEqual([])
      expect(ledger.length).toBeGreaterThanOrEqual(server.calls.length)
      expect(rows('select spentUsd from projects')[0].spentUsd).toBeCloseTo(
        ledger.reduce((sum, { costUsd }) => sum + costUsd, 0),
        9,
      )
    }
    expect([...killedDuring].sort()).toEqual(['plan', 'review', 'task'])
  },
)

test('a request for changes outlives a kill while it is routed', async () => {
  const routing = Promise.withResolvers<void>()
  let hang = true
  const server = await startModelServer(({ task, prompt }) => {
    if (task) return prompt.includes('Choose Beta') ? 'Beta' : 'Alpha'
    routing.resolve()
    return hang ? new Promise(() => {}) : '{"tasks":["choice"]}'
  })
  onTestFinished(() => server.close())
  const home = tempFolder()
  const muster = (...args: string[]) => startMuster(args, { ...modelEnv(server.url), MUSTER_HOME: home })
  const file = join(home, 'plan.json')
  writeFileSync(file, JSON.stringify(planOf({ choice: [], report: ['choice'] })))
  const { id, folder } = (await muster('run', '--plan', file, '--no-review', '--json').ended).json()

  const killed = muster('revise', id, 'Choose Beta')
  await routing.promise
  await killed.kill()
  hang = false
  const { status, stdout } = await muster('continue', id).ended
  expect([status, readFileSync(join(folder, 'report.md'), 'utf8')]).toEqual([0, 'Beta'])
  expect(stdout).toMatch(/Your directions\n.*the whole project: Choose Beta/)
})

test('two processes racing to continue one project run it once', async () => {
  const loserGone = Promise.withResolvers<void>()
  const { server, muster } = await scriptedHome(({ kind }) => (kind === 'plan' ? undefined : loserGone.promise))
  const { id } = (await muster('run', 'Write a report.', '--plan-only').ended).json()
  const racers = [muster('continue', id).ended, muster('continue', id).ended]
  expect(await Promise.race(racers)).toMatchObject({ status: 1, stderr: expect.stringContaining('already running') })
  loserGone.resolve()
  expect((await Promise.all(racers)).map(({ status }) => status).sort((a, b) => a! - b!)).toEqual([0, 1])
  expect(new Set(server.calls.map(({ body }) => JSON.stringify(body))).size).toBe(server.calls.length)
})

test("a gate and a person's step outlive a kill and a quit, while another branch finishes", async () => {
  let asked = Promise.withResolvers<void>()
  let hang = true
  const server = await startModelServer(({ task }) => {
    if (task !== 'aside' || !hang) return `By ${task}`
    asked.resolve()
    return new Promise(() => {})
  })
  onTestFinished(() => server.close())
  const home = tempFolder()
  const muster = (...args: string[]) => startMuster([...args, '--json'], { ...modelEnv(server.url), MUSTER_HOME: home })
  const file = join(home, 'plan.json')
  const steps = { draft: { gate: 'Good?' }, quote: { assignee: 'me' }, publish: ['draft', 'quote'], aside: [] }
  writeFileSync(file, JSON.stringify(planOf(steps)))

  // With one slot, the side branch starts only once the gate has been reached.
  const killed = muster('run', '--plan', file, '--concurrency', '1', '--no-review')
  await asked.promise
  await killed.kill()
  const [{ id }] = (await muster('list').ended).json()
  const { status, hold, signals } = (await muster('show', id).ended).json()
  expect([status, hold, signals.map(({ kind }: any) => kind)]).toEqual(['failed', null, ['task', 'decision']])

  asked = Promise.withResolvers()
  const quit = muster('continue', id)
  await asked.promise
  quit.child.kill('SIGINT')
  await quit.prints(/Pausing/)
  quit.child.kill('SIGINT')
  expect((await quit.ended).json()).toMatchObject({ hold: 'paused', signals })

  hang = false
  expect((await muster('continue', id).ended).json()).toMatchObject({ hold: 'signal', outputs: ['aside.md'], signals })
  await muster('answer', signals[0].id, 'done', '--note', 'They love it').ended
  await muster('answer', signals[1].id, 'approve').ended
  expect((await muster('continue', id).ended).json()).toMatchObject({ status: 'done', tasksDone: 4 })
  expect(server.calls.filter(({ task }) => task === 'draft')).toHaveLength(1)
})
