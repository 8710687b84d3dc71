import { existsSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test, vi } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { modelEnv } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { type EngineOptions, openEngine } from '../../engine.ts'

const plan = planOf({ a: [], b: ['a'] })
const HOUR = 3_600_000

/** A run whose first call hangs until it is let go, and a way to open more engines on its folder. */
async function midCall() {
  const first = Promise.withResolvers<string>()
  const tested = await testEngine(() => (tested.server.calls.length === 1 ? first.promise : 'Text'), { runs: 'own' })
  const { id: projectId } = await tested.call('projects.create', { plan, start: true, review: false })
  await expect.poll(() => tested.server.calls.length).toBe(1)
  async function another(runs: EngineOptions['runs']) {
    const engine = await openEngine({ home: tested.home, env: modelEnv(tested.server.url), runs })
    onTestFinished(() => engine.close())
    return engine
  }
  function sql(statement: string) {
    const db = new Sqlite(join(tested.home, 'muster.db'))
    onTestFinished(() => void db.close())
    return db.prepare(statement)
  }
  return { ...tested, projectId, letGo: first.resolve, another, sql }
}

test('another process follows a run, cannot take it, and can cancel it', async () => {
  const { projectId, another, settled, server } = await midCall()
  const other = await another('all')
  await expect(other.call('projects.continue', { projectId })).rejects.toThrow('already running')
  await other.call('projects.cancel', { projectId })
  expect(await settled(projectId)).toMatchObject({ status: 'cancelled', costEstimated: true })
  expect(server.calls).toHaveLength(1)
})

test('an answer that one process only records is taken up by the app, which tells its views', async () => {
  const { run, home, engine, server } = await testEngine(() => 'Text')
  const { signals } = await run({ plan: planOf({ a: { gate: 'Good?' }, b: ['a'] }) })
  const statuses: string[] = []
  engine.subscribe((events) =>
    events.forEach((event) => event.type === 'project.updated' && statuses.push(event.project.status)),
  )
  const other = await openEngine({ home, env: {}, runs: 'none' })
  await other.call('signals.answer', { signalId: signals[0]!.id, action: 'approve' })
  await other.close()
  await expect.poll(() => statuses.at(-1)).toBe('done')
  expect(server.calls).toHaveLength(2)
})

/** `midCall`, with the holder's claim taken by another process, as after a suspension of over a minute. */
async function suspended() {
  const tested = await midCall()
  tested.sql('update claims set renewedAt = renewedAt - 75000').run()
  // From here on the holder's heartbeat changes nothing.
  tested.sql('create trigger hung before update on claims begin select raise(ignore); end').run()
  const heard = Promise.withResolvers<void>()
  tested.engine.subscribe((events) => {
    if (events.some((event) => event.type === 'project.updated' && event.project.status === 'failed')) heard.resolve()
  })
  const other = await tested.another('own')
  await heard.promise
  return { ...tested, other }
}

test('a suspended holder loses its claim, but stores the reply that it has paid for', async () => {
  const { projectId, other, letGo, engine, settled, server } = await suspended()
  letGo('Late')
  await engine.idle()
  expect(await settled(projectId)).toMatchObject({ status: 'failed', tasksDone: 0, costEstimated: false })
  await other.call('projects.continue', { projectId })
  expect(await settled(projectId)).toMatchObject({ status: 'done', tasks: { a: { attempts: 1 } } })
  expect(await other.call('tasks.replies', { projectId })).toEqual({ a: 'Late', b: 'Text' })
  expect(server.calls).toHaveLength(2)
})

test('a suspended holder writes nothing once another process has gone on with its job', async () => {
  const { projectId, other, letGo, engine, settled } = await suspended()
  await other.call('projects.continue', { projectId })
  await other.idle(projectId)
  letGo('Too late')
  await engine.idle()
  expect((await settled(projectId)).trace.map(({ text }) => text)).not.toContain('Too late')
  expect(await other.call('tasks.replies', { projectId })).toEqual({ a: 'Text', b: 'Text' })
})

test('eight hours of sleep fail nothing, whichever process wakes first', async () => {
  const { projectId, another, letGo, settled, sql } = await midCall()
  const watcher = await another('all')
  const renewedAt = () => sql('select renewedAt from claims').pluck().get() as number
  const before = renewedAt()

  // On macOS and Windows the monotonic clock runs on during sleep, as the time of day does everywhere.
  const [now, hrtime] = [Date.now, process.hrtime.bigint.bind(process.hrtime)]
  vi.spyOn(Date, 'now').mockImplementation(() => now() + 8 * HOUR)
  vi.spyOn(process.hrtime, 'bigint').mockImplementation(() => hrtime() + BigInt(8 * HOUR) * 1_000_000n)
  onTestFinished(() => void vi.restoreAllMocks())
  await another('none')
  await expect.poll(renewedAt).toBeGreaterThan(before + 7 * HOUR)

  expect(await watcher.call('projects.get', { projectId })).toMatchObject({ status: 'running', hold: null })
  letGo('Text')
  const project = await settled(projectId)
  expect(project).toMatchObject({ status: 'done', problem: null })
  expect(project.trace.filter(({ type }) => type === 'error')).toEqual([])
})

test('closing pauses the run and keeps a reply that arrives in time', async () => {
  const { projectId, engine, letGo, another, server } = await midCall()
  const closing = engine.close({ graceMs: 30_000 })
  letGo('Kept')
  await closing
  const next = await another('all')
  expect(await next.call('projects.get', { projectId })).toMatchObject({
    status: 'running',
    hold: 'paused',
    tasksDone: 1,
  })
  await next.call('projects.continue', { projectId })
  await next.idle(projectId)
  expect(await next.call('tasks.replies', { projectId })).toEqual({ a: 'Kept', b: 'Text' })
  expect(server.calls).toHaveLength(2)
})

test('a full disk stops the run with a clear error, and its reply is stored once there is room', async () => {
  const pragma = vi.spyOn(Sqlite.prototype, 'pragma')
  const { projectId, engine, letGo, call, settled, server, home } = await midCall()
  expect(existsSync(join(home, 'spare-room'))).toBe(true)
  const connection = pragma.mock.contexts[0] as Sqlite.Database
  pragma.mockRestore()
  // SQLite meets this limit with the error of a full disk.
  connection.pragma('max_page_count = 1')
  letGo('x'.repeat(200_000))
  await expect(engine.idle(projectId)).rejects.toMatchObject({ code: 'SQLITE_FULL' })
  expect(existsSync(join(home, 'spare-room'))).toBe(false)

  connection.pragma('max_page_count = 1000000')
  await expect.poll(async () => (await call('projects.get', { projectId })).hold).toBe('paused')
  expect((await settled(projectId)).trace.at(-1)!.text).toContain('The disk is full.')
  await call('projects.continue', { projectId })
  expect(await settled(projectId)).toMatchObject({ status: 'done', tasks: { a: { attempts: 1 } } })
  expect(server.calls.map(({ task }) => task)).toEqual(['a', 'b'])
})
