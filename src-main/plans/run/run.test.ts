import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'

const topLevel = (folder: string) =>
  readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => (entry.isFile() ? [entry.name] : []))
    .sort()

test('a failing branch is retried once and blocks only its dependants, until Continue', async () => {
  let broken = true
  const { run, call, settled, server } = await testEngine(({ task }) =>
    task === 'bad' && broken ? { status: 400, text: 'No such thing' } : `By ${task}`,
  )
  const project = await run({
    plan: planOf({ bad: [], next: ['bad'], last: ['next', 'good'], good: [], fine: ['good'] }),
  })
  const { projectId } = project
  expect(project).toMatchObject({
    status: 'done',
    problem: '1 task failed, 2 tasks blocked.',
    statuses: { bad: 'failed', next: 'blocked', last: 'blocked', good: 'done', fine: 'done' },
    tasks: { bad: { attempts: 2 } },
  })
  expect(server.calls.filter(({ task }) => task === 'bad')[1]!.prompt).toContain('No such thing')
  expect(await call('projects.resume', { projectId })).toMatchObject({
    keep: ['good', 'fine'],
    run: ['bad', 'next', 'last'],
  })

  broken = false
  server.calls.length = 0
  await call('projects.continue', { projectId })
  expect(await settled(projectId)).toMatchObject({ status: 'done', problem: null, tasksDone: 5 })
  expect(server.calls.map(({ task }) => task)).toEqual(['bad', 'next', 'last'])
  await expect(call('projects.continue', { projectId })).rejects.toMatchObject({ code: 'conflict' })
})

test('a run with no output fails', async () => {
  const { run } = await testEngine(() => ({ status: 400, text: 'Refused' }))
  expect(await run({ plan: planOf({ a: [] }) })).toMatchObject({
    status: 'failed',
    problem: expect.stringContaining('Refused'),
  })
})

test('only leaves reach the top level, under names that do not collide', async () => {
  const { run, server } = await testEngine(({ prompt, turn }) => {
    if (!prompt.includes('Do inner.') || turn > 0) return /Do (\w+)\./.exec(prompt)![1]!
    const paths = ['top.md', '../out.md', 'work/notes.md']
    return { calls: paths.map((path) => ({ name: 'files_write', input: { path, content: 'x' } })) }
  })
  const leaf = { title: 'The Report', dependsOn: ['inner'] }
  const project = await run({ plan: planOf({ inner: [], a: leaf, b: leaf, c: { output: 'the-report.md' } }) })
  expect(topLevel(project.folder)).toEqual(['the-report-2.md', 'the-report-3.md', 'the-report.md'])
  expect(project.outputs.map(({ path }) => project.read(path))).toEqual(['a', 'b', 'c'])
  expect(project.read('work/notes.md')).toBe('x')
  expect(existsSync(join(project.folder, '../out.md'))).toBe(false)
  expect(server.calls.find(({ turn }) => turn === 1)!.results[0]).toContain('work/')
})

test("a leaf's reply never replaces a file of the user's", async () => {
  const { run, call, settled } = await testEngine(() => 'Theirs')
  const { projectId, folder } = await run({ plan: planOf({ notes: [] }), start: false })
  writeFileSync(join(folder, 'notes.md'), 'Mine')
  await call('projects.start', { projectId })
  const { read } = await settled(projectId)
  expect([read('notes.md'), read('notes-2.md')]).toEqual(['Mine', 'Theirs'])
})

test('files that a leaf writes are outputs, and its reply is then a note', async () => {
  const { run } = await testEngine(({ task, turn }) => {
    if (turn === 0) return useTool('files_write', { path: `${task}.csv`, content: 'a,b\n' })
    return task === 'other' ? '```json\n{"a": 1}\n```' : 'Wrote it.'
  })
  const project = await run({
    plan: planOf({ named: { output: 'named.csv' }, free: [], other: { output: 'other.json' } }),
  })
  expect(project.outputs.map(({ path, note }) => [path, note])).toEqual([
    ['named.csv', 'Wrote it.'],
    ['free.csv', 'Wrote it.'],
    ['other.csv', null],
    ['other.json', null],
  ])
  expect(project.read('other.json')).toBe('{"a": 1}')
})

test('dependencies share 14,000 characters fairly, and task_output reads past a cut', async () => {
  const sizes: Record<string, number> = { α: 100, β: 30_000, γ: 9000, δ: 9000 }
  const { run, server } = await testEngine(
    ({ task, turn }) => {
      if (task !== 'sum') return `${task!.repeat(sizes[task!]! - 1)}$`
      return turn === 0 ? useTool('task_output', { task: 'β', offset: 29_990 }) : 'Summed'
    },
    { routes: { '/v1/models': { data: [{ id: 'scripted', context_length: 32_000 }] } } },
  )
  await run({
    plan: planOf({ α: [], β: [], γ: [], δ: [], sum: Object.keys(sizes) }),
    brief: 'The brief text',
    instructions: 'Be kind',
  })
  const { prompt, system, results } = server.calls.at(-1)!
  expect(prompt.match(/(α{9,}|β{9,}|γ{9,}|δ{9,})\$?/g)!.map(({ length }) => length)).toEqual([100, 4633, 4633, 4634])
  expect(prompt).toContain('of 30000 characters')
  expect(prompt).toContain('The brief text')
  expect(prompt).not.toContain('Do β.')
  expect(system).toContain('Be kind')
  expect(results[0]).toContain('βββββββββ$')
})

test('a task starts as soon as its own dependencies are done, within the slots', async () => {
  const slow = Promise.withResolvers<string>()
  let [open, most] = [0, 0]
  const { run } = await testEngine(async ({ task }) => {
    most = Math.max(most, ++open)
    if (task === 'c') slow.resolve('Late')
    const reply = await (task === 'slow' ? slow.promise : 'Quick')
    open--
    return reply
  })
  const plan = planOf({ slow: [], after: ['slow'], a: [], b: ['a'], c: ['b'], x: [], y: [] })
  expect(await run({ plan, concurrency: 2 })).toMatchObject({ status: 'done', tasksDone: 7 })
  expect(most).toBe(2)
})

test('Cancel aborts calls and skips review; Continue resumes the same attempt', async () => {
  let hang = true
  const { call, settled, server } = await testEngine(({ turn }) => {
    if (turn === 0) return useTool('files_list', {})
    return hang ? new Promise(() => {}) : 'Finished'
  })
  const { id: projectId } = await call('projects.create', {
    plan: planOf({ a: [], b: ['a'] }),
    start: true,
    review: false,
  })
  await expect.poll(() => server.calls.length).toBe(2)
  await call('projects.cancel', { projectId })
  expect(await settled(projectId)).toMatchObject({
    status: 'cancelled',
    statuses: { a: 'cancelled', b: 'cancelled' },
    outputs: [],
  })

  hang = false
  await call('projects.continue', { projectId })
  expect(await settled(projectId)).toMatchObject({ status: 'done', tasks: { a: { attempts: 1 } } })
  expect(server.calls.filter(({ task, turn }) => task === 'a' && turn === 0)).toHaveLength(1)
})

test('Pause keeps the reply in flight and starts nothing more', async () => {
  const first = Promise.withResolvers<void>()
  const { call, settled, server } = await testEngine(async ({ turn }) => {
    await first.promise
    return turn === 0 ? useTool('files_list', {}) : 'Finished'
  })
  const { id: projectId } = await call('projects.create', { plan: planOf({ a: [] }), start: true, review: false })
  await expect.poll(() => server.calls.length).toBe(1)
  await call('projects.pause', { projectId })
  first.resolve()
  expect(await settled(projectId)).toMatchObject({ status: 'running', hold: 'paused', statuses: { a: 'ready' } })
  expect(server.calls).toHaveLength(1)
  await call('projects.continue', { projectId })
  expect(await settled(projectId)).toMatchObject({ status: 'done', tasks: { a: { attempts: 1 } } })
  expect(server.calls).toHaveLength(2)
})

test('Run again takes fresh copies of the attachments and the last outputs', async () => {
  const { run, call, settled } = await testEngine(() => 'Digest')
  const attached = join(tempFolder(), 'news.txt')
  writeFileSync(attached, 'Monday')
  const first = await run({ plan: planOf({ digest: { role: 'writer' } }), attachments: [attached], budgetUsd: 2 })
  writeFileSync(attached, 'Tuesday')
  const second = await settled((await call('projects.duplicate', { projectId: first.id, again: true })).id)
  expect(second).toMatchObject({ status: 'done', budgetUsd: 2 })
  expect([second.read('inputs/news.txt'), second.read('inputs/last-run/digest.md')]).toEqual(['Tuesday', 'Digest'])
  expect(await call('projects.duplicate', { projectId: first.id })).toMatchObject({
    status: 'draft',
    title: 'Test plan (copy)',
  })
  const third = await settled((await call('projects.duplicate', { projectId: second.id, again: true })).id)
  for (const { title } of [second, third]) expect(title).toMatch(/^Test plan \(\d{4}-\d\d-\d\d \d\d:\d\d\)$/)
})

test('a deleted project can be read in the trash and restored', async () => {
  const { run, call, settled } = await testEngine(() => 'Kept')
  const { projectId } = await run({ plan: planOf({ a: [] }) })
  await call('projects.delete', { projectId })
  expect(await call('projects.list', {})).toEqual([])
  expect((await settled(projectId)).read('a.md')).toBe('Kept')
  await expect(call('projects.update', { projectId, title: 'New' })).rejects.toThrow('in the trash')
  await call('projects.restore', { projectId })
  expect(await call('projects.list', {})).toMatchObject([{ id: projectId, status: 'done' }])
  expect((await settled(projectId)).read('a.md')).toBe('Kept')
})

test('subscribers get each change after its commit, in order, and the trace pages through all of it', async () => {
  const { run, call, engine } = await testEngine(() => ({ text: 'x'.repeat(4000), chunks: 10 }))
  const events: any[] = []
  engine.subscribe((batch) => events.push(...batch))
  const { projectId, trace } = await run({ plan: planOf({ a: [], b: ['a'] }) })
  const numbers = events.flatMap(({ seq }) => seq ?? [])
  expect(numbers).toEqual(numbers.toSorted((a, b) => a - b))
  expect(events.flatMap(({ event }) => event ?? [])).toEqual(trace)
  expect(events.findLast(({ project }) => project).project).toMatchObject({ status: 'done', tasksDone: 2 })
  expect(
    events
      .filter(({ type, taskKey }) => type === 'stream' && taskKey === 'a')
      .map(({ text }) => text)
      .join(''),
  ).toHaveLength(4000)
  expect(Math.max(...trace.map(({ text }) => text.length))).toBe(2500)

  const first = await call('trace.list', { projectId, limit: 2 })
  const rest = await call('trace.list', { projectId, after: first.cursor! })
  expect([[...first.events, ...rest.events], rest.cursor]).toEqual([trace, null])
  expect((await call('trace.list', { projectId, last: true, limit: 2 })).events).toEqual(trace.slice(-2))
  expect((await call('trace.list', { projectId, search: 'DELIVERED' })).events).toHaveLength(1)
})

test('on Run again, `each` does not take the last outputs for attached files', async () => {
  const { run, call, settled } = await testEngine(() => 'Digest')
  const attached = join(tempFolder(), 'news.txt')
  writeFileSync(attached, 'Monday')
  const first = await run({ plan: planOf({ read: { each: 'inputs/**/*' }, sum: ['read'] }), attachments: [attached] })
  const second = await settled((await call('projects.duplicate', { projectId: first.id, again: true })).id)
  expect(second.statuses).toEqual({ 'read:news.txt': 'done', sum: 'done' })
})

test("a task's prompt names the plan's output, and ends in its instructions", async () => {
  const { run, server } = await testEngine(() => 'Text')
  await run({ brief: 'Be brief.', plan: planOf({ a: { output: 'one.md' } }) })
  expect(server.calls[0]!.prompt).toMatch(/Be brief.[^]*saved as one.md[^]*Do a.$/)
})
