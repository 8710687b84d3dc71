import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { testEngine } from '../../tests/support/engine.ts'
import { planOf } from '../../tests/support/plans.ts'
import { testTeam } from '../../tests/support/team.ts'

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
