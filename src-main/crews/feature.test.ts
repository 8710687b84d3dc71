import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { testEngine } from '../../tests/support/engine.ts'
import type { Script } from '../../tests/support/model-server.ts'
import { planOf } from '../../tests/support/plans.ts'
import { heldReply, testTeam } from '../../tests/support/team.ts'

const done = () => 'Done.'

test('binding needs the user in the group, and the groups below need its lead or owner', async () => {
  const { call, projectId } = await testTeam(done)
  const { id: groupId } = await call('groups.create', { name: 'Studio', membership: null })
  const bind = (includeDescendants: boolean) => call('crews.bind', { projectId, groupId, includeDescendants })
  const binding = async () => (await call('crews.staffing', { projectId })).binding
  await expect(bind(false)).rejects.toMatchObject({ code: 'forbidden' })
  await call('groups.update', { groupId, membership: 'member' })
  await expect(bind(true)).rejects.toMatchObject({ code: 'forbidden' })
  await call('groups.update', { groupId, membership: 'lead' })
  await bind(true)
  await call('groups.update', { groupId, membership: 'member' })
  expect(await binding()).toEqual({ groupId, includeDescendants: false })
  await call('groups.update', { groupId, membership: null })
  expect(await binding()).toBeNull()
})

test('no sequence of moves makes a circle of groups or of supervisors', async () => {
  const { call, projectId } = await testTeam(done)
  const agents = await call('agents.list', { projectId })
  const groups = await Promise.all(agents.map(({ name }) => call('groups.create', { name })))
  const refusal = (error: unknown) => expect(error).toMatchObject({ code: 'invalid' })
  const property = fc.property(fc.nat(2), fc.nat(3), async (item, parent) => {
    await call('groups.update', { groupId: groups[item]!.id, parentId: groups[parent]?.id ?? null }).catch(refusal)
    await call('agents.update', { agentId: agents[item]!.id, supervisorId: agents[parent]?.id ?? null }).catch(refusal)
    const parents = new Map([
      ...(await call('crews.list', {})).groups.map(({ id, parentId }) => [id, parentId] as const),
      ...(await call('agents.list', { projectId })).map(({ id, supervisorId }) => [id, supervisorId] as const),
    ])
    const up = (id: string | null | undefined) => parents.get(id ?? '')
    for (const id of parents.keys()) expect(up(up(up(id))) ?? null).toBeNull()
  })
  await fc.assert(property, { seed: 1, numRuns: 100 })
})

test('removing a group, a person or a saved agent leaves nothing dangling', async () => {
  const { call } = await testEngine(done)
  const top = await call('groups.create', { name: 'Top' })
  const middle = await call('groups.create', { name: 'Middle', parentId: top.id })
  const { id: groupId } = await call('groups.create', { name: 'Low', parentId: middle.id })
  const { id: savedAgentId } = await call('savedAgents.save', { name: 'Wren', role: 'writer' })
  await call('seats.save', { groupId, role: 'writer', holder: { savedAgentId } })
  const { holder } = await call('seats.save', { groupId, role: 'legal', holder: { person: 'Dana' } })
  expect(await call('people.save', { name: ' DANA ' })).toEqual({ id: holder.id, name: 'Dana' })
  await expect(call('people.save', { id: holder.id, name: 'me' })).rejects.toMatchObject({ code: 'conflict' })
  await expect(call('people.remove', { personId: 'me' })).rejects.toMatchObject({ code: 'invalid' })

  await call('groups.remove', { groupId: middle.id })
  await call('people.remove', { personId: holder.id })
  await call('savedAgents.remove', { savedAgentId })
  expect(await call('crews.list', {})).toMatchObject({
    groups: [{ name: 'Top' }, { name: 'Low', parentId: top.id, seats: [] }],
    people: [{ id: 'me' }],
    savedAgents: [],
  })
})

test('an ephemeral agent is reused only once the user keeps it', async () => {
  const { call } = await testEngine(done)
  async function writer() {
    const { id: projectId } = await call('projects.create', { plan: planOf({ a: { role: 'writer' } }) })
    return (await call('agents.list', { projectId }))[0]!
  }
  const { id: agentId } = await writer()
  await call('agents.update', { agentId, name: 'Wren' })
  expect(await writer()).toMatchObject({ name: 'Writer', ephemeral: true })
  await call('agents.keep', { agentId })
  await call('agents.keep', { agentId })
  expect(await writer()).toMatchObject({ name: 'Wren', ephemeral: false })
  expect((await call('crews.list', {})).savedAgents).toHaveLength(1)
})

test('an archived agent supervises nobody, and its tasks go to another', async () => {
  const { call, settled } = await testEngine(done)
  const { id: projectId } = await call('projects.create', { plan: planOf({ a: { role: 'writer' } }), review: false })
  const { id: agentId } = await call('agents.find', { projectId, reference: 'writer' })
  await call('agents.create', { projectId, name: 'Junior', role: 'intern', supervisorId: agentId })
  await call('agents.archive', { agentId })
  await call('projects.start', { projectId })
  const { tasks, status } = await settled(projectId)
  const [archived, junior, successor] = await call('agents.list', { projectId })
  expect([archived!.archived, junior!.supervisorId]).toEqual([true, null])
  expect([status, tasks.a!.agentId]).toEqual(['done', successor!.id])
})

test("a team project that starts from a crew has that crew's agents to talk to", async () => {
  const { call } = await testEngine(done)
  const { id: groupId } = await call('groups.create', { name: 'Studio' })
  const { id: savedAgentId } = await call('savedAgents.save', { name: 'Wren', role: 'poet' })
  await call('seats.save', { groupId, role: 'writer', holder: { savedAgentId } })
  await call('seats.save', { groupId, role: 'legal', holder: { person: 'Dana' } })
  const { id: projectId } = await call('teams.create', { crewId: groupId })
  expect(await call('agents.list', { projectId })).toMatchObject([{ name: 'Wren', role: 'writer', savedAgentId }])
})

/** A plan that waits for Start, with Wren in the writer's seat. */
async function withSeat(script: Script = done) {
  const world = await testEngine(script)
  const { call } = world
  const { id: groupId } = await call('groups.create', { name: 'Studio' })
  const { id: savedAgentId } = await call('savedAgents.save', { name: 'Wren', role: 'writer' })
  const seat = await call('seats.save', { groupId, role: 'writer', holder: { savedAgentId } })
  const plan = planOf({ a: { role: 'writer' }, b: { role: 'writer', dependsOn: ['a'] }, c: { role: 'editor' } })
  const { id: projectId } = await call('projects.create', { plan, crewId: groupId, review: false })
  const team = () => call('agents.list', { projectId })
  const start = () => call('projects.start', { projectId }).then(() => world.settled(projectId))
  return { ...world, groupId, savedAgentId, seat, projectId, team, start }
}

test('an agent that is archived during a run gets no double, and Continue finds someone else', async () => {
  const first = heldReply()
  const replies = [first.script]
  const { call, team, settled, projectId } = await withSeat((c) => ((c.task === 'a' && replies.shift()) || done)(c))
  await call('projects.start', { projectId })
  await first.asked
  await call('agents.archive', { agentId: (await team())[0]!.id })
  const { statuses, tasks } = await settled(projectId)
  expect([statuses, (await team()).length]).toEqual([{ a: 'failed', b: 'blocked', c: 'done' }, 2])
  expect(tasks.a!.error).toContain('Wren was archived')
  await call('projects.continue', { projectId })
  expect((await settled(projectId)).statuses).toEqual({ a: 'done', b: 'done', c: 'done' })
  expect((await team()).map(({ name }) => name)).toEqual(['Wren', 'Editor', 'Writer'])
})

test('the tasks of an agent that is archived during a pause are staffed by Continue', async () => {
  const first = heldReply()
  const replies = [first.script]
  const { call, team, settled, projectId } = await withSeat((c) => ((c.task === 'a' && replies.shift()) || done)(c))
  await call('projects.start', { projectId })
  await first.asked
  await call('projects.pause', { projectId })
  await call('agents.archive', { agentId: (await team())[0]!.id })
  expect([(await settled(projectId)).statuses.a, (await team()).length]).toEqual(['pending', 2])
  await call('projects.continue', { projectId })
  expect((await settled(projectId)).statuses).toEqual({ a: 'done', b: 'done', c: 'done' })
})

test('agents keep their work after edits of their roles, and after Delete and Undo of a saved agent', async () => {
  const { call, team, start, savedAgentId } = await withSeat()
  const ids = (await team()).map(({ id }) => id)
  for (const role of ['Senior', 'Chief']) for (const agentId of ids) await call('agents.update', { agentId, role })
  await call('savedAgents.remove', { savedAgentId })
  await call('savedAgents.restore', { savedAgentId })
  const { tasks } = await start()
  expect([(await team()).map(({ id }) => id), [tasks.a!.agentId, tasks.c!.agentId]]).toEqual([ids, ids])
})

test('Undo puts a seat, and the seats of a person, back in their place', async () => {
  const { call, groupId, seat } = await withSeat()
  const { holder } = await call('seats.save', { groupId, role: 'writer', holder: { person: 'Dana' } })
  await call('seats.save', { groupId, role: 'writer', holder: { person: 'me' } })
  const before = await call('crews.list', {})
  await call('seats.remove', { seatId: seat.id })
  await call('people.remove', { personId: holder.id })
  expect((await call('crews.list', {})).groups[0]!.seats).toHaveLength(1)
  await call('people.restore', { personId: holder.id })
  await call('seats.restore', { seatId: seat.id })
  expect(await call('crews.list', {})).toEqual(before)
})

test('a group that was unbound before Start gets no credit, even if its agent does the work', async () => {
  const { call, groupId, savedAgentId, projectId, start } = await withSeat()
  const other = await call('groups.create', { name: 'Other' })
  await call('seats.save', { groupId: other.id, role: 'writer', holder: { savedAgentId } })
  await call('crews.bind', { projectId, groupId: other.id })
  await start()
  expect(await call('groups.history', { groupId })).toEqual([])
  expect(await call('groups.history', { groupId: other.id })).toMatchObject([{ seats: [{ name: 'Wren', tasks: 2 }] }])
})

test('a new project can take a company with its groups', async () => {
  const { call, groupId } = await withSeat()
  const { id: crewId } = await call('groups.create', { name: 'Company' })
  await call('groups.update', { groupId, parentId: crewId })
  const crew = { crewId, includeDescendants: true }
  const plan = planOf({ a: { role: 'writer' } })
  for (const { id } of [await call('projects.create', { plan, ...crew }), await call('teams.create', crew)]) {
    expect(await call('agents.list', { projectId: id })).toMatchObject([{ name: 'Wren' }])
  }
})

test('a refusal of input is in plain words', async () => {
  const { call, projectId } = await testTeam(done)
  await expect(call('agents.create', { projectId, name: ' ', role: 'x'.repeat(121) })).rejects.toThrow(
    'name: it cannot be empty; role: it is over the limit of 120 characters.',
  )
  await expect(call('groups.create', { membership: 'boss', size: 1 } as never)).rejects.toThrow(
    'name: it is missing; membership: it must be one of "owner", "lead", "member"; there is no field "size".',
  )
})
