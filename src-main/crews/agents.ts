import { sql, type Updateable } from 'kysely'
import { type Agent, AGENT_LIMIT, type NewProfile, type Profile } from '../contract/crews.ts'
import { MusterError } from '../contract/errors.ts'
import type { ModelChoice } from '../contract/models.ts'
import { matchKey } from '../contract/names.ts'
import type { Preset } from '../contract/presets.ts'
import { withMainModel } from '../contract/settings.ts'
import { projectRow } from '../projects/projects.ts'
import { newId } from '../store/ids.ts'
import { fromJson, prepare, queryBuilder, toFlag, toJson } from '../store/query.ts'
import { readSettings } from '../store/settings.ts'
import type { Store } from '../store/store.ts'
import { type ChatSettings, chatSettings, insertChat } from './chats.ts'
import { bindCrew, getBinding } from './directory/groups.ts'
import { isSaved } from './directory/saved-agents.ts'
import { toColumns, toProfile } from './profiles.ts'
import type { AgentRow, CrewTables } from './tables.ts'

const db = queryBuilder<CrewTables>()
const agentById = prepare((p: { id: string }) => db.selectFrom('agents').selectAll().where('id', '=', p.id))
const agentsOf = prepare((p: { projectId: string }) =>
  db
    .selectFrom('agents')
    .selectAll()
    .where('projectId', '=', p.projectId)
    .orderBy(sql`rowid`),
)

export function agentRow(store: Store, id: string): AgentRow {
  const row = store.get(agentById({ id }))
  if (!row) throw new MusterError('not_found', `There is no agent "${id}".`, "Look it up in the project's team.")
  return row
}

export function getAgent(store: Store, id: string): Agent {
  return toAgent(store, agentRow(store, id))
}

/** Oldest first, archived ones included. */
export function listAgents(store: Store, projectId: string): Agent[] {
  return allAgents(store, projectId).map((row) => toAgent(store, row))
}

export const allAgents = (store: Store, projectId: string): AgentRow[] => store.all(agentsOf({ projectId }))

export function activeAgents(store: Store, projectId: string): AgentRow[] {
  return allAgents(store, projectId).filter((row) => !row.archived)
}

/** The first of `agents` that has this role, or else the first that had it before an edit. */
export function holderOfRole(agents: AgentRow[], role: string): AgentRow | undefined {
  const isRole = (other: string): boolean => matchKey(other) === matchKey(role)
  return agents.find((agent) => isRole(agent.role)) ?? agents.find((agent) => fromJson(agent.formerRoles).some(isRole))
}

/** The agent's part of a system prompt. */
export function agentProfile({ name, role, systemPrompt }: Pick<Profile, 'name' | 'role' | 'systemPrompt'>): string {
  return `Your name is ${name}. Your role: ${role}.\n\n${systemPrompt}`.trim()
}

export function assertTeamSize(size: number): void {
  if (size <= AGENT_LIMIT) return
  throw new MusterError(
    'limit',
    `This needs a team of ${size} agents, and a project can have at most ${AGENT_LIMIT}.`,
    'Use fewer roles, or archive agents that are no longer needed.',
  )
}

type Provenance = Pick<AgentRow, 'origin'> & Partial<Pick<AgentRow, 'savedAgentId' | 'pinned'>>

/** Adds an agent with its chat. The caller answers for the size of the team. */
export function insertAgent(
  store: Store,
  projectId: string,
  profile: NewProfile,
  { origin, savedAgentId, pinned = toFlag(origin === 'added') }: Provenance,
  chat?: Partial<ChatSettings>,
): string {
  const id = newId()
  const taken = profile.color ? [] : activeAgents(store, projectId).map(({ color }) => color)
  store.run(
    db.insertInto('agents').values({ id, projectId, origin, savedAgentId, pinned, ...toColumns(profile, taken) }),
  )
  const model = chat?.model === undefined ? modelOfRole(store, projectId, profile.role) : chat.model
  insertChat(store, projectId, id, { ...chat, model })
  store.changed('agents', projectId)
  return id
}

function modelOfRole(store: Store, projectId: string, role: string): ModelChoice | undefined {
  const { roleModels } = withMainModel(readSettings(store), fromJson(projectRow(store, projectId).model))
  return roleModels.find((entry) => matchKey(entry.role) === matchKey(role))?.model
}

export function patchAgent(store: Store, agent: AgentRow, patch: Updateable<CrewTables['agents']>): void {
  store.run(db.updateTable('agents').set(patch).where('id', '=', agent.id))
  store.changed('agents', agent.projectId)
}

export function addSkills(store: Store, agent: AgentRow, skills: Iterable<string>): void {
  const had = fromJson(agent.skills)
  const all = [...new Set([...had, ...skills])]
  if (all.length > had.length) patchAgent(store, agent, { skills: toJson(all) })
}

export function detachReports(store: Store, agent: AgentRow): void {
  store.run(
    db
      .updateTable('agents')
      .set({ supervisorId: null })
      .where('projectId', '=', agent.projectId)
      .where('supervisorId', '=', agent.id),
  )
}

/** Adds fresh agents and chats to the team, with their reporting lines. */
export function addTeam(store: Store, projectId: string, agents: Preset['agents']): void {
  assertTeamSize(activeAgents(store, projectId).length + agents.length)
  const added = agents.map((agent) => ({ ...agent, id: insertAgent(store, projectId, agent, { origin: 'added' }) }))
  for (const { id, supervisorKey } of added) {
    const supervisor = added.find(({ key }) => key === supervisorKey)
    if (supervisor) setSupervisor(store, agentRow(store, id), supervisor.id)
  }
}

/** Copies the active agents, their chats' settings and the crew binding. Gives each copy's id by the original's. */
export function copyTeam(store: Store, fromId: string, toId: string): Map<string, string> {
  const originals = activeAgents(store, fromId)
  const ids = new Map(
    originals.map((row) => [row.id, insertAgent(store, toId, toProfile(row), row, chatSettings(store, row.id))]),
  )
  for (const { id, supervisorId, lead, formerRoles } of originals) {
    const copy = agentRow(store, ids.get(id) ?? '')
    patchAgent(store, copy, { lead, formerRoles, supervisorId: ids.get(supervisorId ?? '') ?? null })
  }
  const binding = getBinding(store, fromId)
  if (binding) bindCrew(store, toId, binding.groupId, binding.includeDescendants)
  return ids
}

export function setSupervisor(store: Store, agent: AgentRow, supervisorId: string | null): void {
  const team = new Map(activeAgents(store, agent.projectId).map((row) => [row.id, row]))
  if (supervisorId !== null && !team.has(supervisorId)) {
    throw new MusterError('invalid', `The supervisor "${supervisorId}" is not an active agent of this team.`)
  }
  const chain = [agent.name]
  for (let above = team.get(supervisorId ?? ''); above; above = team.get(above.supervisorId ?? '')) {
    chain.push(above.name)
    if (above.id === agent.id) {
      throw new MusterError('invalid', `Supervision would go in a circle: ${chain.join(' → ')}.`)
    }
  }
  patchAgent(store, agent, { supervisorId })
}

function toAgent(store: Store, row: AgentRow): Agent {
  const savedAgentId = isSaved(store, row.savedAgentId) ? row.savedAgentId : null
  return {
    id: row.id,
    ...toProfile(row),
    supervisorId: row.supervisorId,
    ephemeral: row.origin === 'ephemeral' && savedAgentId === null,
    savedAgentId,
    lead: row.lead === 1,
    archived: row.archived === 1,
  }
}

export function agentName(store: Store, id: string): string | undefined {
  return store.get(db.selectFrom('agents').select('name').where('id', '=', id))?.name
}
