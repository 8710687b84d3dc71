import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, test, vi } from 'vitest'
import { tempFolder } from '../../tests/support/core.ts'
import { testEngine } from '../../tests/support/engine.ts'
import type { Script } from '../../tests/support/model-server.ts'
import { writeFiles } from '../../tests/support/team-files.ts'
import type { MethodInput } from '../contract/methods.ts'
import type { PlanTask } from '../contract/plan-file.ts'
import { QUIET_MS } from '../contract/routines.ts'

const DAY = 86_400_000
const pass = (ms: number) => vi.setSystemTime(Date.now() + ms)

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(2031, 0, 6, 12), shouldAdvanceTime: true })
  return () => vi.useRealTimers()
})

interface Setup extends MethodInput<'routines.add'> {
  task?: Partial<PlanTask>
  files?: Record<string, string>
  attach?: string[]
  script?: Script
}

async function withRoutine({ task, files = {}, attach, script = () => 'A report.', ...choices }: Setup) {
  const world = await testEngine(script, { runs: 'own' })
  const { call, engine } = world
  const [desk, out] = [tempFolder(), tempFolder()]
  writeFiles(desk, files)
  const first = await world.run({
    plan: { title: 'Report', tasks: [{ key: 'a', instructions: 'Report.', output: 'report.md', ...task }] },
    attachments: (attach ?? Object.keys(files)).map((name) => join(desk, name)),
  })
  const { id } = await call('routines.add', { projectId: choices.generatorId ? undefined : first.id, out, ...choices })

  /** Runs all that is due, and gives the runs. */
  async function due() {
    const ran: string[] = []
    for (let waits = 0; waits < 2;) {
      const { moving, settling } = await call('routines.runDue', {})
      for (const projectId of moving) await engine.idle(projectId)
      ran.push(...moving)
      if (moving.length === 0) waits += settling ? 1 : 2
      pass(QUIET_MS)
    }
    return Promise.all(ran.map(world.settled))
  }
  const routine = async () => (await call('routines.list', {}))[0]!
  return { ...world, id, first, desk, out, due, routine }
}

const inputsOf = ({ folder }: { folder: string }) =>
  (readdirSync(join(folder, 'inputs'), { recursive: true }) as string[])
    .filter((name) => /^(?!last-run).*\./.test(name))
    .sort()

test('a routine runs when due, catches up once, and copies its outputs, also after a change', async () => {
  let text = 'A report.'
  const { due, routine, out, call, engine } = await withRoutine({ schedule: 'daily at 9', script: () => text })
  expect((await routine()).next).toEqual([7, 8, 9].map((day) => new Date(2031, 0, day, 9).getTime()))
  expect(await due()).toEqual([])
  pass(5 * DAY)
  const [run, ...more] = await due()
  expect(more).toEqual([])
  const copy = join(out, '2031-01-11 12.00', 'report.md')
  expect(readFileSync(copy, 'utf8')).toContain('A report.')
  expect(await routine()).toMatchObject({
    news: { kind: 'ready', text: 'report.md is ready.' },
    lastRun: { id: run!.id },
  })

  text = 'A better report.'
  await call('outputs.revise', { projectId: run!.id, path: 'report.md', request: 'Make it better.' })
  await engine.idle(run!.id)
  await due()
  expect(readFileSync(copy, 'utf8')).toContain('A better report.')
  pass(DAY)
  const [next] = await due()
  expect(await call('directions.list', { projectId: next!.id })).toMatchObject([{ text: 'Make it better.' }])
})

test('a run that waits at a gate holds the next back, which then starts once', async () => {
  const { due, routine, call, id, engine } = await withRoutine({ schedule: 'daily', task: { gate: 'Good?' } })
  pass(DAY)
  const [waiting] = await due()
  pass(3 * DAY)
  expect(await due()).toEqual([])
  expect((await routine()).news).toMatchObject({ kind: 'waiting', projectId: waiting!.id })
  await expect(call('routines.run', { id })).rejects.toThrow('has not ended')
  await call('signals.answer', { signalId: waiting!.signals[0]!.id, action: 'approve' })
  await engine.idle(waiting!.id)
  expect(await due()).toHaveLength(1)
})

test('three failures in a row pause it, and a resume does not catch up', async () => {
  let fails = false
  const script: Script = () => (fails ? { status: 400, text: 'No.' } : 'A report.')
  const { due, routine, call, id } = await withRoutine({ schedule: 'daily', script })
  for (fails of [true, true, false, true, true, true]) {
    pass(DAY)
    expect(await due()).toHaveLength(1)
  }
  expect(await routine()).toMatchObject({
    paused: true,
    next: [],
    news: { text: expect.stringMatching(/after 3 failures in a row/) },
  })
  pass(2 * DAY)
  expect(await due()).toEqual([])
  await call('routines.resume', { id })
  expect(await due()).toEqual([])
})

test("a month's budget holds runs back until the next month, even if the earlier runs are deleted", async () => {
  const script: Script = () => ({ text: 'A report.', usage: { input: 400_000, output: 0 } })
  const { due, routine, call } = await withRoutine({ schedule: 'daily', monthlyBudgetUsd: 1, script })
  const runs = []
  for (let day = 0; day < 4; day++, pass(DAY)) runs.push(...(await due()))
  expect(runs.map(({ budgetUsd }) => budgetUsd)).toEqual([1, 0.6])
  await call('projects.delete', { projectId: runs[0]!.id })
  await call('trash.empty', {})
  expect(await due()).toEqual([])
  expect(await routine()).toMatchObject({ spentThisMonthUsd: 0.8, news: { kind: 'waiting' } })
  pass(25 * DAY)
  expect(await due()).toHaveLength(1)
})

test('a routine pauses when its project is deleted, goes with it for good, and is never exported', async () => {
  const { call, first, routine, id, desk } = await withRoutine({ schedule: 'daily' })
  await call('projects.export', { projectId: first.id, path: join(desk, 'a.muster') })
  await call('projects.import', { path: join(desk, 'a.muster') })
  expect(await call('routines.list', {})).toHaveLength(1)
  await call('projects.delete', { projectId: first.id })
  expect(await routine()).toMatchObject({ paused: true, news: { kind: 'paused' } })
  await expect(call('routines.resume', { id })).rejects.toThrow('in the trash')
  await call('trash.empty', {})
  expect(await call('routines.list', {})).toEqual([])
})

test("closing Muster does not end a run, while the user's own pause stands", async () => {
  let hangs = false
  const script: Script = () => (hangs ? new Promise(() => {}) : 'A report.')
  const { call, engine, home, id, server } = await withRoutine({ schedule: 'daily', script })
  hangs = true
  const { id: projectId } = await call('routines.run', { id })
  await expect.poll(() => server.calls).toHaveLength(2)
  await engine.close()
  const next = await testEngine(script, { home, runs: 'own', env: { OPENAI_BASE_URL: server.url } })
  expect((await next.call('routines.runDue', {})).moving).toEqual([projectId])
  await next.call('projects.pause', { projectId })
  await next.engine.close()
  const last = await testEngine(script, { home, runs: 'own' })
  expect((await last.call('routines.runDue', {})).moving).toEqual([])
})

test('a watched folder waits for quiet, and ignores old files, litter and its own outputs', async () => {
  const watch = tempFolder()
  writeFiles(watch, { 'old.csv': 'a\n0' })
  const files = { 'sales-w1.csv': 'a\n1', 'rates.csv': 'r\n1' }
  const task = { instructions: 'Total sales-w1.csv at rates.csv.' }
  const { call, due, server, routine } = await withRoutine({ watch, out: watch, files, task })
  writeFiles(watch, { '~$x.xlsx': 'x', 'big.csv.crdownload': 'x', 'big.csv': '', 'done/a.csv': 'x' })
  expect(await due()).toEqual([])
  for (const text of ['a\n', 'a\n22']) {
    writeFiles(watch, { 'sales-w2.csv': text })
    expect(await call('routines.runDue', {})).toEqual({ moving: [], settling: true })
    pass(QUIET_MS)
  }
  writeFiles(watch, { 'sales-w3.csv': 'a\n33' })
  // The plan has room for one such file, so each gets a run.
  expect((await due()).map(inputsOf)).toEqual([
    ['rates.csv', 'sales-w2.csv'],
    ['rates.csv', 'sales-w3.csv'],
  ])
  expect(server.calls.at(-1)!.prompt).toContain('Total sales-w3.csv at rates.csv.')
  expect(await due()).toEqual([])
  rmSync(watch, { recursive: true })
  await due()
  expect(await routine()).toMatchObject({ paused: false, news: { kind: 'waiting' } })
})

test.each([
  ['files', 'inputs/*.txt', undefined, ''],
  ['a folder', 'inputs/bills/*', ['bills', 'style.md'], 'bills/'],
])('arrivals take the place of the last batch of %s', async (_, each, attach, within) => {
  const watch = tempFolder()
  const files = { 'bills/a.txt': 'A', 'bills/b.txt': 'B', 'style.md': 'Short.' }
  const { due } = await withRoutine({ watch, files, attach, task: { each, output: undefined } })
  for (const names of [['c.txt', 'd.txt', 'e.txt'], ['f.txt']]) {
    for (const name of names) writeFileSync(join(watch, name), name)
    const runs = await due()
    expect(runs.map(inputsOf)).toEqual([[...names.map((name) => within + name), 'style.md']])
    expect(runs[0]).toMatchObject({ status: 'done', tasksDone: names.length })
  }
})

test('an attached folder that is watched is read whole, and cannot hold the outputs', async () => {
  const { call, id, desk, due } = await withRoutine({ schedule: 'daily', files: { 'in/a.txt': 'A' }, attach: ['in'] })
  await expect(call('routines.update', { id, out: join(desk, 'in/out') })).rejects.toThrow('would become inputs')
  await call('routines.update', { id, watch: join(desk, 'in') })
  writeFiles(desk, { 'in/b.txt': 'B' })
  expect((await due()).map(inputsOf)).toEqual([['in/a.txt', 'in/b.txt']])
})

test('a file that could replace either of two inputs is not guessed at', async () => {
  const watch = tempFolder()
  const files = { 'sales.csv': 'a\n1', 'rates.csv': 'r\n1' }
  const { due, routine } = await withRoutine({ watch, files, task: { instructions: 'Use sales.csv and rates.csv.' } })
  writeFiles(watch, { 'export.csv': 'a\n2' })
  expect(await due()).toEqual([])
  expect(await routine()).toMatchObject({
    paused: false,
    news: { text: expect.stringMatching(/unclear whether export.csv replaces/) },
  })
})

test("a generator's runs get the new files, and form a series", async () => {
  const watch = tempFolder()
  const { call, due, out, id } = await withRoutine({ schedule: 'daily' })
  await call('routines.remove', { id })
  await call('settings.update', { review: false })
  const plan = { inputs: { tone: {} }, tasks: [{ key: 'a', instructions: 'Be {tone}.', output: 'note.md' }] }
  const { id: generatorId } = await call('generators.save', { name: 'Notes', plan })
  await expect(call('routines.add', { generatorId, watch })).rejects.toThrow('Missing input')
  await call('routines.add', { generatorId, watch, inputs: { tone: 'kind' }, out })
  const runs = []
  for (const name of ['a.txt', 'b.txt']) {
    writeFileSync(join(watch, name), name)
    runs.push(...(await due()))
  }
  expect(runs.map(inputsOf)).toEqual([['a.txt'], ['b.txt']])
  expect(await call('series.runs', { projectId: runs[0]!.id })).toHaveLength(2)
  expect(readdirSync(out).map((folder) => existsSync(join(out, folder, 'note.md')))).toEqual([true, true])
})

test('bad choices are refused, and add nothing', async () => {
  const { call, first, desk, home } = await withRoutine({ schedule: 'daily', files: { 'a.txt': 'A' } })
  mkdirSync(join(home, 'inside'))
  for (const [choices, cause] of [
    [{}, 'needs a schedule or a folder'],
    [{ schedule: 'daily', watch: desk }, 'not both'],
    [{ watch: join(desk, 'none') }, 'no folder'],
    [{ watch: join(home, 'inside') }, 'own data'],
    [{ schedule: 'daily', out: join(desk, 'a.txt') }, 'need a folder'],
    [{ schedule: 'daily', budgetUsd: 3, monthlyBudgetUsd: 2 }, 'is more than'],
  ] as const)
    await expect(call('routines.add', { projectId: first.id, ...choices })).rejects.toThrow(cause)
  expect(await call('routines.list', {})).toHaveLength(1)
})

test('a routine stays local only once its latest run is, though that run did not finish', async () => {
  let fails = true
  const script: Script = ({ prompt }) => (fails && prompt.includes('Secret') ? { status: 400, text: 'No.' } : 'Done.')
  const { call, due, desk, server, routine } = await withRoutine({
    schedule: 'daily at 9',
    files: { 'a.txt': 'Open' },
    script,
  })
  writeFiles(desk, { 'a.txt': 'Secret' })
  pass(DAY)
  const [failed] = await due()
  await call('projects.update', { projectId: failed!.id, localOnly: true })
  fails = false
  pass(DAY)
  const before = server.calls.length
  expect([await due(), server.calls.length]).toEqual([[], before])
  expect((await routine()).news?.text).toMatch(/could not start.*local/is)
})
