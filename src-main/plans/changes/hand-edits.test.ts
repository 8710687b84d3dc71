import { expect, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { PASSED, type Script, useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'

const writes =
  (path: string): Script =>
  ({ kind, task, turn }) =>
    kind === 'review'
      ? PASSED
      : task === 'a' && turn === 0
        ? useTool('files_write', { path, content: 'Our offer' })
        : 'Wrote it.'

test.each([
  ['as its output', { output: 'My offer' }],
  ['by its path', { edits: { 'offer.docx': 'My offer' } }],
])('a file that is edited at a gate %s is what gets delivered and reviewed', async (_, edit) => {
  const { run, call, settled, server } = await testEngine(writes('offer.docx'))
  const { projectId, signals } = await run({
    plan: planOf({ a: { gate: 'Good?', output: 'offer.docx' } }),
    review: true,
  })
  const answer = { signalId: signals[0]!.id, action: 'approve' } as const
  await expect(call('signals.answer', { ...answer, edits: { 'other.md': 'No' } })).rejects.toThrow(
    'not one of the files',
  )
  await call('signals.answer', { ...answer, ...edit })
  expect(await settled(projectId)).toMatchObject({
    outputs: [{ path: 'offer.docx', note: 'Wrote it.', verdict: 'passed' }],
  })
  expect(await call('files.text', { projectId, path: 'offer.docx' })).toBe('My offer')
  expect(server.calls.at(-1)!.prompt).toMatch(
    /Edited offer.docx by hand[^]*Took out: Our offer[^]*<content>\s*My offer/,
  )
})

test('a gate before other tasks shows the draft that its task wrote, and they hear of an edit to it', async () => {
  const { run, call, settled, server } = await testEngine(writes('work/draft.md'))
  const { projectId, signals } = await run({ plan: planOf({ a: { gate: 'Good?' }, b: ['a'] }) })
  expect(signals[0]!.detail.files).toEqual(['work/draft.md'])
  await call('signals.answer', { signalId: signals[0]!.id, action: 'approve', edits: { 'work/draft.md': 'My offer' } })
  expect((await settled(projectId)).read('work/draft.md')).toBe('My offer')
  expect(server.calls.at(-1)!.prompt).toContain('Put in: My offer')
})

test('Ask for changes at a gate starts from the edit that was typed there', async () => {
  const { run, call, settled, server } = await testEngine(() => 'Theirs')
  const { projectId, signals } = await run({ plan: planOf({ a: { gate: 'Good?' } }) })
  await call('signals.answer', { signalId: signals[0]!.id, action: 'changes', note: 'Go on', output: 'Mine' })
  await settled(projectId)
  expect(server.calls[1]!.prompt).toMatch(/# Your earlier result\s+Mine/)
})

test('a task at a gate is stale once what it rests on has changed', async () => {
  const { run, call, settled } = await testEngine(() => 'Text')
  const { projectId } = await run({ plan: planOf({ a: [], b: { dependsOn: ['a'], gate: 'Good?' } }) })
  await call('tasks.update', { projectId, key: 'a', output: 'Other facts' })
  expect(await settled(projectId)).toMatchObject({ signals: [{ taskKey: 'b' }], tasks: { b: { stale: true } } })
})

test.each([
  ['its reply', (({ kind }) => (kind === 'review' ? PASSED : 'Our offer')) as Script],
  ['a file that it wrote', writes('offer.md')],
])("editing a leaf's output changes its file at once, where that is %s", async (_, script) => {
  const { run, call, settled } = await testEngine(script)
  const { projectId } = await run({ plan: planOf({ a: { output: 'offer.md' } }), review: true })
  expect(await call('tasks.update', { projectId, key: 'a', output: 'Mine' })).toMatchObject({ file: 'offer.md' })
  const edited = await settled(projectId)
  expect([edited.read('offer.md'), edited.verdict, edited.problem]).toEqual(['Mine', 'unreviewed', null])
  await call('projects.continue', { projectId })
  const reviewed = await settled(projectId)
  expect([reviewed.read('offer.md'), reviewed.verdict]).toEqual(['Mine', 'passed'])
  expect(await call('files.versions', { projectId, path: 'offer.md' })).toHaveLength(2)
})

test.each(['a', 'b', 'c', 'bad', 'stuck'])('undoing the removal of %s restores the project as it was', async (key) => {
  const { run, call, settled, server } = await testEngine(({ kind, task }) =>
    kind === 'review' ? PASSED : task === 'bad' ? { status: 400, text: 'No' } : 'Text',
  )
  const plan = planOf({ a: [], b: { dependsOn: ['a'], gate: 'Good?' }, c: ['b'], bad: [], stuck: ['bad'] })
  const { projectId, signals } = await run({ plan, review: true })
  await call('signals.answer', { signalId: signals[0]!.id, action: 'approve' })
  const { status, verdict, problem, tasks, outputs } = await settled(projectId)
  const calls = server.calls.length
  await call('tasks.remove', { projectId, key })
  await call('tasks.restore', { projectId, key })
  const after = await settled(projectId)
  expect(after).toMatchObject({ status, verdict, problem, tasks, outputs })
  expect([Object.keys(after.tasks), server.calls.length]).toEqual([Object.keys(tasks), calls])
  await expect(call('tasks.restore', { projectId, key })).rejects.toMatchObject({ code: 'not_found' })
})

test('a task that is restored after the graph has changed comes back stale', async () => {
  const { run, call, settled } = await testEngine(() => 'Text')
  const { projectId } = await run({ plan: planOf({ a: [], b: ['a'], c: ['b'] }) })
  await call('tasks.remove', { projectId, key: 'b' })
  await call('tasks.update', { projectId, key: 'a', output: 'Other facts' })
  await call('tasks.restore', { projectId, key: 'b' })
  expect((await settled(projectId)).tasks).toMatchObject({
    b: { stale: true },
    c: { stale: true, dependsOn: ['a', 'b'] },
  })
})

test("renaming a leaf keeps its file's history", async () => {
  let replies = 0
  const { run, call, settled } = await testEngine(() => `Text ${++replies}`)
  const { projectId } = await run({ plan: planOf({ a: { title: 'Poem' } }) })
  await call('tasks.update', { projectId, key: 'a', title: 'Ode', status: 'pending' })
  await call('projects.continue', { projectId })
  expect((await settled(projectId)).outputs).toMatchObject([{ path: 'poem.md' }])
  expect(await call('files.versions', { projectId, path: 'poem.md' })).toHaveLength(2)
})
