import { expect, test } from 'vitest'
import { addProject, testCore } from '../../../tests/support/core.ts'
import { teamOf } from '../../../tests/support/team-scripts.ts'
import { trace } from '../../projects/trace.ts'
import { addTeam, copyTeam, getAgent, listAgents } from '../agents.ts'
import { chatSettings, updateChat } from '../chats.ts'
import { bindCrew, createGroup, getBinding } from '../directory/groups.ts'
import { listPeople } from '../directory/people.ts'
import { saveAgent } from '../directory/saved-agents.ts'
import { saveSeat } from '../directory/seats.ts'
import { updateAgent } from '../team-edits.ts'
import { assemble, settleTeam } from './assembly.ts'

async function world() {
  const core = await testCore()
  const { store } = core
  const projectId = addProject(core)

  /** Staffs one task for each `role:skill,skill`, and gives the names of those who got them. */
  const staff = (roles: string[], id = projectId) =>
    store.write(() => {
      const needs = roles.map((text, index) => {
        const [role = '', skills] = text.split(':')
        return { key: `t${index}`, role, skills: skills?.split(',') ?? [] }
      })
      const assignees = assemble(store, id, needs)
      const counts = new Map<string, number>()
      for (const one of assignees.values())
        if ('agentId' in one) counts.set(one.agentId, (counts.get(one.agentId) ?? 0) + 1)
      settleTeam(store, id, counts)
      return needs.map(({ key }) => {
        const one = assignees.get(key)!
        return 'agentId' in one
          ? getAgent(store, one.agentId).name
          : listPeople(store).find((p) => p.id === one.personId)!.name
      })
    })
  const save = (name: string, role: string, skills: string[] = []) =>
    store.write(() => saveAgent(store, { name, role, skills }))
  const group = (parentId: string | null, seats: Record<string, string>) =>
    store.write(() => {
      const { id } = createGroup(store, { name: 'Group', parentId, membership: 'owner' })
      for (const [role, person] of Object.entries(seats)) saveSeat(store, { groupId: id, role, holder: { person } })
      return id
    })
  const bind = (groupId: string | null, below = false) => store.write(() => bindCrew(store, projectId, groupId, below))
  return { core, store, projectId, staff, save, group, bind, team: (id = projectId) => listAgents(store, id) }
}

test('tasks that share a role share an agent, whatever its case or spacing', async () => {
  const { staff, team } = await world()
  const roles = ['Fact checker:web', ' fact  CHECKER', 'fact-checker:shell', 'beekeeper']
  expect(staff(roles)).toEqual(['Fact checker', 'Fact checker', 'Fact checker', 'Beekeeper'])
  const first = team()
  expect(first).toMatchObject([
    { ephemeral: true, lead: true, skills: ['files', 'compute', 'web', 'shell'] },
    { ephemeral: true, lead: false, systemPrompt: expect.stringContaining('experienced professional') },
  ])
  staff(roles)
  expect(team()).toEqual(first)
})

test('a soul is the same in every project, and differs between roles', async () => {
  const { core, staff, team } = await world()
  const other = addProject(core)
  staff(['juggler', 'beekeeper'])
  staff(['Beekeeper'], other)
  expect(team(other)[0]!.systemPrompt).toBe(team()[1]!.systemPrompt)
  expect(team()[0]!.systemPrompt).not.toBe(team()[1]!.systemPrompt)
})

test('a saved agent is reused unchanged from 60% of the skills, with a new chat in each project', async () => {
  const { core, staff, save, team } = await world()
  save('Weak', 'analyst', ['a'])
  save('Strong', 'Analyst', ['a', 'b', 'c'])
  const [second, third] = [addProject(core), addProject(core)]
  expect(staff(['analyst:a,b,c', 'analyst:d,e'])).toEqual(['Strong', 'Strong'])
  expect(team()).toMatchObject([{ ephemeral: false, skills: ['a', 'b', 'c'] }])
  expect(staff(['analyst:a,b,d,e'], second)).toEqual(['Analyst'])
  expect(staff(['analyst:c'], third)).toEqual(['Strong'])
  expect(team(third)[0]!.id).not.toBe(team()[0]!.id)
})

test('a seat comes before the team, which comes before saved agents, and unbinding undoes it', async () => {
  const { store, projectId, staff, save, group, bind, team } = await world()
  const groupId = group(null, { legal: 'Dana' })
  store.write(() => {
    addTeam(store, projectId, [{ ...teamOf('Member').agents[0]!, role: 'writer' }])
    saveSeat(store, { groupId, role: 'Writer', holder: { savedAgentId: save('Seated', 'poet').id } })
  })
  save('Saved', 'writer')
  bind(groupId)
  expect(staff(['writer', 'legal', 'editor'])).toEqual(['Seated', 'Dana', 'Editor'])
  bind(null)
  expect(staff(['writer', 'legal', 'editor'])).toEqual(['Member', 'Legal', 'Editor'])
  expect(team().map(({ name }) => name)).toEqual(['Member', 'Editor', 'Legal'])
})

test('nested groups get work only when included, nearest first', async () => {
  const { staff, group, bind } = await world()
  const company = group(null, { a: 'Top' })
  const first = group(company, { a: 'First' })
  group(first, { b: 'Deep', c: 'Deep' })
  group(company, { b: 'Second' })
  bind(company)
  expect(staff(['a', 'b', 'c'])).toEqual(['Top', 'B', 'C'])
  bind(company, true)
  expect(staff(['a', 'b', 'c'])).toEqual(['Top', 'Second', 'Deep'])
})

test('the role lead leads, however few its tasks', async () => {
  const { staff, team } = await world()
  staff(['writer', 'writer', 'LEAD'])
  expect(team().map(({ lead }) => lead)).toEqual([false, true])
})

test('an agent without tasks is dropped, unless it has worked or been edited', async () => {
  const { store, projectId, staff, team } = await world()
  staff(['worked', 'edited', 'idle'])
  const [worked, edited] = team()
  store.write(() => {
    trace(store, projectId, { type: 'message', text: 'Hi', agentId: worked!.id })
    updateAgent(store, edited!.id, { systemPrompt: 'Mine.' })
  })
  staff(['new'])
  expect(team().map(({ role }) => role)).toEqual(['worked', 'edited', 'new'])
})

test('more than 32 agents are refused and nothing changes, but 32 can be replaced', async () => {
  const { store, projectId, staff, team } = await world()
  const roles = (prefix: string, length: number) => Array.from({ length }, (_, index) => `${prefix}${index}`)
  expect(() => staff(roles('a', 33))).toThrow('at most 32')
  staff(roles('a', 32))
  staff(roles('b', 32))
  staff(['c'])
  store.write(() => addTeam(store, projectId, teamOf('X').agents))
  expect(() => staff(roles('d', 32))).toThrow('at most 32')
  expect(team().map(({ name }) => name)).toEqual(['C', 'X'])
})

test('a copy of a team has its reporting lines, chat settings and crew', async () => {
  const { core, store, projectId, group, bind, team } = await world()
  const [boss, report] = teamOf('Boss', 'Report').agents
  const copyId = addProject(core)
  bind(group(null, {}), true)
  store.write(() => {
    addTeam(store, projectId, [{ ...report!, supervisorKey: 'Boss' }, boss!])
    updateChat(store, team()[0]!.id, { mode: 'ask' })
    copyTeam(store, projectId, copyId)
  })
  const [copiedReport, copiedBoss] = team(copyId)
  expect(copiedReport!.supervisorId).toBe(copiedBoss!.id)
  expect(chatSettings(store, copiedReport!.id).mode).toBe('ask')
  expect(getBinding(store, copyId)).toEqual(getBinding(store, projectId))
})
