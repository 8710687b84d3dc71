import { expect, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { type ModelCall, PASSED, type Script, useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'

/** Starts a plan, and holds the first call for which `holds` is true until `finish` is called. */
async function held(plan: object | undefined, holds: (call: ModelCall) => boolean, script: Script, options = {}) {
  const [reached, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()]
  const muster = await testEngine(async (call) => {
    if (holds(call)) {
      reached.resolve()
      await released.promise
    }
    return script(call)
  })
  const { id: projectId } = await muster.call('projects.create', { plan, start: true, review: false, ...options })
  await reached.promise
  function finish() {
    released.resolve()
    return muster.settled(projectId)
  }
  return { ...muster, projectId, finish }
}

const adding = (...titles: string[]) =>
  useTool('add_tasks', { tasks: titles.map((title) => ({ title, instructions: `Profile ${title}.` })) })

test('a note overtakes the reply in flight, reaches only its task, and stays', async () => {
  const { call, projectId, finish, server } = await held(
    planOf({ a: [], b: [], c: ['b'] }),
    ({ task }) => task !== 'c',
    ({ last }) => (last.includes('Use euros') ? 'In euros.' : 'In dollars.'),
  )
  await expect.poll(() => server.calls.length).toBe(2)
  await call('projects.steer', { projectId, key: 'a', text: 'Use euros.' })
  const { read, tasks } = await finish()
  expect([read('a.md').trim(), tasks.a!.attempts]).toEqual(['In euros.', 1])
  expect(server.calls.map(({ task }) => task!).sort()).toEqual(['a', 'a', 'b', 'c'])
  expect(server.calls.find(({ task }) => task === 'c')!.prompt).toContain('Sent a note to the task "a": Use euros.')
  await expect(call('projects.steer', { projectId, text: 'Late.' })).rejects.toMatchObject({ code: 'conflict' })
})

test('a note to the run joins the next turn once, and reaches a reviewer at work', async () => {
  const script: Script = ({ kind, turn }) =>
    kind === 'review' ? PASSED : turn < 2 ? useTool('files_list', { path: ['work', 'inputs'][turn] }) : 'Text.'
  for (const [kind, calls] of [
    ['task', 4],
    ['review', 5],
  ] as const) {
    const { call, projectId, finish, server } = await held(planOf({ a: [] }), (asked) => asked.kind === kind, script, {
      review: true,
    })
    await call('projects.steer', { projectId, text: 'Leave out Acme.' })
    expect(await finish()).toMatchObject({ verdict: 'passed' })
    expect(server.calls).toHaveLength(calls)
    const own = server.calls.filter((asked) => asked.kind === kind)
    expect(own[1]!.last).toContain('Leave out Acme.')
    expect(JSON.stringify(own.at(-1)!.body).match(/Leave out Acme/g)).toHaveLength(1)
  }
})

test('tasks that have not started are edited without a pause, and no running attempt is lost', async () => {
  const plan = planOf({ a: [], leaf: [], b: ['a'], c: ['a'] })
  const { call, projectId, finish, server } = await held(
    plan,
    () => true,
    ({ prompt }) => prompt.split('\n').at(-1)!,
  )
  await expect.poll(() => server.calls.length).toBe(2)
  await call('tasks.update', { projectId, key: 'b', instructions: 'Be brief.' })
  await call('tasks.remove', { projectId, key: 'c' })
  await call('tasks.add', {
    projectId,
    task: { key: 'd', role: 'lawyer', instructions: 'Add terms.', dependsOn: ['a'] },
  })
  await expect(call('tasks.update', { projectId, key: 'a', instructions: 'No.' })).rejects.toThrow('has started')
  await expect(call('tasks.update', { projectId, key: 'b', dependsOn: ['a', 'leaf'] })).rejects.toThrow('"leaf" afresh')
  const { read, statuses } = await finish()
  expect(statuses).toEqual({ a: 'done', leaf: 'done', b: 'done', d: 'done' })
  expect([read('b.md').trim(), server.calls.length]).toEqual(['Be brief.', 4])
})

test('added tasks run side by side, report to their task, and can be edited until they start', async () => {
  const script: Script = ({ task, turn, results, prompt }) =>
    task !== 'survey'
      ? prompt.split('\n').at(-1)!
      : turn === 0
        ? adding('Acme', 'Bolt', 'Cato', 'Dune')
        : `# All\n\n${results[0]}`
  const { call, projectId, finish, server } = await held(
    planOf({ survey: [] }),
    ({ task }) => task !== 'survey',
    script,
    { concurrency: 2 },
  )
  await expect.poll(() => server.calls.length).toBe(3)
  await call('tasks.update', { projectId, key: 'cato', instructions: 'Skip the prices.' })
  await call('tasks.remove', { projectId, key: 'dune' })
  const { read, tasks, outputs, outcome } = await finish()
  expect(read('survey.md')).toMatch(/Profile Acme[^]*Profile Bolt[^]*Skip the prices[^]*removed 1 task/)
  expect([outputs.length, outcome, server.calls.length]).toEqual([1, 'done', 5])
  expect(tasks.survey).toMatchObject({ attempts: 1, dependsOn: ['acme', 'bolt', 'cato'] })
  expect(tasks.acme).toMatchObject({ addedBy: 'survey', agentId: tasks.survey!.agentId })
  expect((await call('plans.get', { projectId })).tasks).toMatchObject([{ key: 'survey', dependsOn: undefined }])
})

test('added tasks keep to the limits on depth and number, and to the gates', async () => {
  const many = Array.from({ length: 25 }, (_, index) => `More ${index}`)
  const { run, call, settled, server } = await testEngine(({ task, turn, tools }) => {
    if (task === 'first' || !tools.includes('add_tasks')) return 'Plain.'
    return [adding(`${task} part`), adding(...many)][turn] ?? 'Joined.'
  })
  const { projectId, signals } = await run({
    plan: planOf({ first: { gate: 'Go?' }, top: { dependsOn: ['first'], gate: 'Good?' } }),
  })
  await call('signals.answer', { signalId: signals[0]!.id, action: 'approve' })
  const after = await settled(projectId)
  expect(Object.keys(after.tasks)).toEqual(['first', 'top', 'top-part', 'top-part-part'])
  expect(after.tasks['top-part-part']!.dependsOn).toEqual(['first'])
  expect(server.calls.at(-1)!.last).toContain('room for 24 more')
  expect([after.outputs, after.signals]).toMatchObject([[], [{ kind: 'decision', taskKey: 'top' }]])
})

test('a failed added task blocks its task, and Continue goes on without adding it again', async () => {
  let fails = true
  const { run, call, settled, server } = await testEngine(({ task, turn }) =>
    task === 'top' ? (turn === 0 ? adding('Acme') : 'Joined.') : fails ? { status: 400, text: 'No.' } : 'Acme.',
  )
  const { projectId, statuses } = await run({ plan: planOf({ top: [] }) })
  expect(statuses).toEqual({ top: 'blocked', acme: 'failed' })
  fails = false
  await call('projects.continue', { projectId })
  expect((await settled(projectId)).statuses).toEqual({ top: 'done', acme: 'done' })
  expect(server.calls.filter(({ task }) => task === 'top')).toHaveLength(2)
})

test('a note reaches the planner at work, and the tasks after it', async () => {
  const { call, projectId, finish, server } = await held(
    undefined,
    ({ kind }) => kind === 'plan',
    ({ kind, last }) =>
      kind === 'plan' ? JSON.stringify(planOf({ [last.includes('Norway') ? 'no' : 'all']: [] })) : 'Text.',
    { brief: 'Size the market.' },
  )
  await call('projects.steer', { projectId, text: 'Only Norway.' })
  expect((await finish()).statuses).toEqual({ no: 'done' })
  expect(server.calls.at(-1)!.prompt).toContain('Only Norway.')
})

test.each([
  ['keeps them with their task', { top: [], end: ['top'] }, ['acme', 'end', 'top'], 1],
  ['adds them anew when their task changes', { top: { instructions: 'Look again.' } }, ['acme', 'top'], 2],
  ['drops them with their task', { end: [] }, ['end'], 1],
])('revising a plan that has added tasks %s', async (_, revised, keys, paid) => {
  const { run, call, settled, server } = await testEngine(({ kind, task, turn }) => {
    if (kind === 'plan') return JSON.stringify(planOf(revised))
    return task === 'top' && turn === 0 ? adding('Acme') : `Text of ${task}.`
  })
  const { projectId } = await run({ plan: planOf({ top: [] }) })
  await call('plans.revise', { projectId, request: 'Change it.' })
  await settled(projectId)
  await call('projects.start', { projectId })
  const { tasks, outcome, outputs } = await settled(projectId)
  expect([Object.keys(tasks).sort(), outcome, outputs.length]).toEqual([keys, 'done', 1])
  expect(server.calls.filter(({ task }) => task === 'Acme')).toHaveLength(paid)
})

test('a task with new instructions does not build on the tasks that its last attempt added', async () => {
  let name = 'Acme'
  const { run, call, settled, server } = await testEngine(({ task, turn }) =>
    task === 'top' && turn === 0 ? adding(name) : `Text of ${task}.`,
  )
  const { projectId } = await run({ plan: planOf({ top: [] }) })
  name = 'Bolt'
  await call('tasks.update', { projectId, key: 'top', instructions: 'Only the Swedish ones.' })
  await call('projects.continue', { projectId, stale: true })
  expect((await settled(projectId)).statuses).toEqual({ top: 'done', bolt: 'done' })
  expect(server.calls.at(-1)!.prompt).not.toContain('Text of Acme')
})
