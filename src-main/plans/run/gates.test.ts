import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { PASSED, type Script, useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'

const plan = planOf({ draft: { gate: 'Good?' }, publish: ['draft'], aside: [] })

async function atGate(input: object = { plan }, script: Script = ({ task }) => `By ${task}`) {
  const tested = await testEngine(script)
  const project = await tested.run(input)
  const { projectId } = project
  async function answer(action: any, more: object = {}) {
    const [signal] = await tested.call('signals.list', { projectId })
    await tested.call('signals.answer', { signalId: signal!.id, action, ...more })
    return tested.settled(projectId)
  }
  return { ...tested, project, projectId, answer }
}

test('a gate holds its dependants alone, and Approve hands them the note and the edit', async () => {
  const { project, answer, server, call } = await atGate()
  expect(project).toMatchObject({
    status: 'running',
    hold: 'signal',
    statuses: { draft: 'done', publish: 'pending', aside: 'done' },
    signals: [{ kind: 'decision', question: 'Good?', taskKey: 'draft' }],
  })
  expect(await answer('approve', { note: 'Mind the tone', output: 'My version' })).toMatchObject({
    status: 'done',
    hold: null,
  })
  expect(server.calls.at(-1)!.prompt).toMatch(/My version[^]*Mind the tone/)
  await expect(call('signals.answer', { signalId: project.signals[0]!.id, action: 'reject' })).rejects.toThrow(
    'already been answered',
  )
})

test('Changes runs the task again with the note and asks again', async () => {
  const { answer, server } = await atGate()
  await expect(answer('changes')).rejects.toThrow('needs a note')
  expect(await answer('changes', { note: 'Shorter' })).toMatchObject({
    hold: 'signal',
    tasks: { draft: { attempts: 2 }, publish: { status: 'pending' } },
  })
  expect(server.calls.at(-1)!.prompt).toMatch(/By draft[^]*Shorter/)
})

test('after Reject or Cancel, Continue asks again and runs nothing', async () => {
  const { answer, call, settled, projectId, server } = await atGate()
  expect(await answer('reject')).toMatchObject({ status: 'done', statuses: { publish: 'cancelled' }, signals: [] })
  for (const round of [1, 2]) {
    expect(await call('projects.resume', { projectId })).toMatchObject({ run: [], held: ['publish'] })
    await call('projects.continue', { projectId })
    expect(await settled(projectId), `round ${round}`).toMatchObject({
      hold: 'signal',
      signals: [{ kind: 'decision' }],
    })
    await call('projects.cancel', { projectId })
    expect((await settled(projectId)).signals).toEqual([])
  }
  expect(server.calls).toHaveLength(2)
})

test('a leaf is delivered only once approved, and a rewrite by review asks again', async () => {
  const reviews = [JSON.stringify({ verdict: 'changes', reasons: ['Too dull'] }), PASSED]
  const { project, answer } = await atGate(
    { plan: planOf({ a: { gate: 'Good?' } }), review: true },
    ({ kind, prompt }) => (kind === 'review' ? reviews.shift()! : prompt.includes('Too dull') ? 'Lively' : 'Dull'),
  )
  expect(project.outputs).toEqual([])
  const again = await answer('approve', { output: 'Dull, edited' })
  expect([again.read('a.md'), again.hold]).toEqual(['Dull, edited', 'signal'])
  const done = await answer('approve')
  expect([done.read('a.md'), done.verdict]).toEqual(['Lively', 'passed'])
})

test('a gate names the files that its task wrote, since the reply is only a note on them', async () => {
  const { project } = await atGate({ plan: planOf({ a: { gate: 'Good?' } }) }, ({ turn }) =>
    turn === 0 ? useTool('files_write', { path: 'offer.md', content: 'Our offer' }) : 'Wrote it.',
  )
  expect(project.signals).toMatchObject([{ detail: { files: ['offer.md'] } }])
})

test('a rejected leaf is no output', async () => {
  const { answer } = await atGate({ plan: planOf({ a: { gate: 'Good?' } }) })
  expect(await answer('reject')).toMatchObject({ status: 'failed', outputs: [] })
})

test("a person's step is not run, and their text and files reach what follows", async () => {
  const { project, answer, server } = await atGate({ plan: planOf({ quote: { assignee: 'me' }, write: ['quote'] }) })
  expect(project.signals).toMatchObject([{ kind: 'task', question: 'Do quote.' }])
  expect(server.calls).toEqual([])
  const file = join(tempFolder(), 'call.txt')
  writeFileSync(file, 'Transcript')
  const done = await answer('done', { note: 'They love it', files: [file] })
  expect([done.status, done.read('inputs/call.txt')]).toEqual(['done', 'Transcript'])
  expect(server.calls[0]!.prompt).toMatch(/They love it[^]*inputs\/call.txt/)
})

test('no edit gets past an open gate', async () => {
  const { call, projectId } = await atGate()
  for (const edit of [
    () => call('tasks.update', { projectId, key: 'draft', gate: null }),
    () => call('tasks.update', { projectId, key: 'publish', dependsOn: [] }),
    () => call('tasks.update', { projectId, key: 'publish', status: 'done' }),
    () => call('tasks.remove', { projectId, key: 'draft' }),
    () => call('plans.revise', { projectId, request: 'Drop the gate' }),
  ]) {
    await expect(edit()).rejects.toMatchObject({ code: 'invalid', message: expect.stringContaining('gate') })
  }
})

test('a file that a gated leaf rewrites is no output until it is approved again', async () => {
  const reviews = [JSON.stringify({ verdict: 'changes', reasons: ['Too dull'] }), PASSED]
  const { answer } = await atGate({ plan: planOf({ a: { gate: 'Good?' } }), review: true }, (call) => {
    if (call.kind === 'review') return reviews.shift()!
    const content = call.prompt.includes('Too dull') ? 'Lively' : 'Dull'
    return call.turn > 0 ? 'Written.' : useTool('files_write', { path: 'post.md', content })
  })
  const asked = await answer('approve')
  expect([asked.read('post.md'), asked.hold, asked.outputs]).toEqual(['Lively', 'signal', []])
  expect(await answer('approve')).toMatchObject({ status: 'done', outputs: [{ path: 'post.md', verdict: 'passed' }] })
})

test.each([
  ['an approved leaf', { gate: 'Good?' }],
  ['any other leaf', {}],
])('when the file of %s cannot be written, Continue writes it and pays for nothing', async (_, gate) => {
  const { call, settled, server } = await testEngine(() => 'The report')
  const input = { plan: planOf({ a: { ...gate, output: 'reports/a.md' } }), review: false, start: false }
  const { id: projectId, folder } = await call('projects.create', input)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'reports'), 'A file where the folder should be')
  await call('projects.start', { projectId })
  for (const { id } of (await settled(projectId)).signals)
    await call('signals.answer', { signalId: id, action: 'approve' })
  expect(await settled(projectId)).toMatchObject({
    status: 'failed',
    problem: expect.stringContaining('reports/a.md could not be written'),
  })

  rmSync(join(folder, 'reports'))
  expect(await call('projects.resume', { projectId })).toMatchObject({ keep: ['a'], run: [] })
  await call('projects.continue', { projectId })
  const done = await settled(projectId)
  expect(done).toMatchObject({ status: 'done', problem: null, tasks: { a: { error: null } } })
  expect([done.read('reports/a.md'), server.calls.length]).toEqual(['The report', 1])
})

test('a reply that cannot be made into its file goes back to the agent before the gate asks', async () => {
  const { project, server } = await atGate({ plan: planOf({ a: { gate: 'Good?', output: 'a.docx' } }) }, ({ turn }) =>
    turn ? 'No chart' : '```chart\nnot a chart\n```',
  )
  expect(project).toMatchObject({ hold: 'signal', tasks: { a: { attempts: 1 } } })
  expect(server.calls[1]!.last).toContain('chart')
})
