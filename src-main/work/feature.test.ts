import { expect, test } from 'vitest'
import { testEngine } from '../../tests/support/engine.ts'
import { planOf } from '../../tests/support/plans.ts'
import { heldReply } from '../../tests/support/team.ts'

const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toLocaleDateString('sv')
const titles = (items: { title: string }[]) => items.map(({ title }) => title)

test('Work lists Signals, plans to start and paused runs, but nothing finished or in the trash', async () => {
  const held = heldReply()
  const { call, run, engine } = await testEngine((c) => (c.task === 'slow' ? held.script(c) : 'Done.'))
  await run({ title: 'Gated', plan: planOf({ a: { gate: 'Good?' } }) })
  await run({ title: 'Finished', plan: planOf({ a: [] }), due: inDays(-2) })
  await call('projects.create', { title: 'Draft', plan: planOf({ a: [] }) })
  await call('teams.create', { title: 'Only a team' })
  const trashed = await call('projects.create', { title: 'Trashed', plan: planOf({ a: [] }), due: inDays(0) })
  await call('projects.delete', { projectId: trashed.id })
  const paused = await call('projects.create', {
    title: 'Paused',
    plan: planOf({ slow: [], b: ['slow'] }),
    start: true,
  })
  await held.asked
  await call('projects.pause', { projectId: paused.id })
  held.give('Done.')
  await engine.idle(paused.id)

  const { signals, toStart, interrupted, due } = await call('work.list', {})
  expect(signals).toMatchObject([{ projectTitle: 'Gated', question: 'Good?' }])
  expect([titles(toStart), titles(interrupted), due]).toEqual([['Draft'], ['Paused'], []])
})

test.each([
  ['in front of a task', planOf({ a: { gate: 'Good?' }, b: ['a'] })],
  ['on a leaf', planOf({ a: { gate: 'Good?' } })],
])('a run is listed when its gate %s was answered with no process to go on', async (_, plan) => {
  const { run, engine, home } = await testEngine(() => 'Done.')
  const { signals } = await run({ title: 'Stranded', plan })
  await engine.close()
  const { call } = await testEngine(() => 'Done.', { home, runs: 'none' })
  expect((await call('work.list', {})).interrupted).toEqual([])
  await call('signals.answer', { signalId: signals[0]!.id, action: 'approve' })
  expect(titles((await call('work.list', {})).interrupted)).toEqual(['Stranded'])
})

test('Work lists what is overdue or due within a week, soonest first', async () => {
  const { call } = await testEngine(() => 'Done.')
  const plan = planOf({ late: [], today: [], far: [] })
  const { id: projectId } = await call('projects.create', { title: 'Launch', plan, due: inDays(5) })
  for (const [key, days] of Object.entries({ late: -2, today: 0, far: 9 })) {
    await call('tasks.setDue', { projectId, key, due: inDays(days) })
  }
  expect((await call('work.list', {})).due).toMatchObject([
    { taskKey: 'late', overdue: true },
    { taskKey: 'today', overdue: false },
    { taskKey: null, title: 'Launch', overdue: false },
  ])
})

test("a binding shows who would get work, applies at the run, and ends up in the group's past", async () => {
  const { call, settled } = await testEngine(() => ({ text: 'Done.', usage: { input: 1000, output: 500 } }))
  const { id: groupId } = await call('groups.create', { name: 'Studio' })
  const { id: savedAgentId } = await call('savedAgents.save', { name: 'Wren', role: 'writer' })
  const seat = await call('seats.save', { groupId, role: 'writer', holder: { savedAgentId } })
  await call('seats.save', { groupId, role: 'legal', holder: { person: 'Dana' } })
  await call('seats.save', { groupId, role: 'Legal', holder: { person: 'me' } })
  const plan = planOf({ a: { role: 'writer' }, b: { role: 'writer' }, c: { role: 'legal' }, d: { role: 'editor' } })
  const { id: projectId } = await call('projects.create', { plan, review: false })
  await call('crews.bind', { projectId, groupId })
  expect(await call('crews.staffing', { projectId })).toMatchObject({
    seats: [{ tasks: 2 }, { tasks: 1, shadowed: false }, { tasks: 0, shadowed: true }],
    others: [{ role: 'editor', source: 'ephemeral', tasks: 1 }],
  })
  expect(await call('groups.history', { groupId })).toEqual([])

  await call('projects.start', { projectId })
  expect((await settled(projectId)).signals).toMatchObject([{ kind: 'task', taskKey: 'c', detail: { person: 'Dana' } }])
  await call('seats.remove', { seatId: seat.id })
  const [past] = await call('groups.history', { groupId })
  expect(past!.seats).toEqual([
    {
      role: 'writer',
      name: 'Wren',
      person: false,
      tasks: 2,
      tasksDone: 2,
      costUsd: expect.closeTo(0.004, 6),
      costEstimated: false,
    },
    { role: 'legal', name: 'Dana', person: true, tasks: 1, tasksDone: 0, costUsd: 0, costEstimated: false },
  ])
})

test("a group's past holds a run that needed none of its seats, but not one that ended before the binding", async () => {
  const { call, run } = await testEngine(() => 'Done.')
  const { id: groupId } = await call('groups.create', { name: 'Studio' })
  await run({ title: 'With the crew', plan: planOf({ a: [] }), crewId: groupId })
  const { projectId } = await run({ title: 'Bound too late', plan: planOf({ a: [] }) })
  await call('crews.bind', { projectId, groupId })
  expect(await call('groups.history', { groupId })).toMatchObject([{ project: { title: 'With the crew' }, seats: [] }])
})
