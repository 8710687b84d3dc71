import type { Agent, NewProfile, Profile } from '../contract/crews.ts'
import { MusterError } from '../contract/errors.ts'
import { liveProjectRow } from '../projects/projects.ts'
import type { Core } from '../store/core.ts'
import { fromJson, toJson } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import {
  activeAgents,
  agentRow,
  assertTeamSize,
  detachReports,
  getAgent,
  insertAgent,
  patchAgent,
  setSupervisor,
} from './agents.ts'
import type { ChatSettings } from './chats.ts'
import type { AgentRow } from './tables.ts'

type Supervised = { supervisorId?: string | null }

/** The row of an agent that may be changed and given work. */
export function liveAgentRow(store: Store, id: string): AgentRow {
  const row = agentRow(store, id)
  liveProjectRow(store, row.projectId)
  if (row.archived) throw new MusterError('conflict', `${row.name} is archived.`, 'Choose an active agent.')
  return row
}

export function assertTakesAgents(store: Store, projectId: string): void {
  if (liveProjectRow(store, projectId).mode !== 'agents') {
    throw new MusterError('invalid', 'A chat project has no team.', 'Start a team project for that.')
  }
}

export function createAgent(
  store: Store,
  projectId: string,
  { supervisorId, ...profile }: NewProfile & Supervised,
  chat?: Partial<ChatSettings>,
): Agent {
  assertTakesAgents(store, projectId)
  assertTeamSize(activeAgents(store, projectId).length + 1)
  const id = insertAgent(store, projectId, profile, { origin: 'added' }, chat)
  if (supervisorId) setSupervisor(store, agentRow(store, id), supervisorId)
  return getAgent(store, id)
}

export function updateAgent(store: Store, id: string, changes: Partial<Profile> & Supervised): Agent {
  const { supervisorId, skills, ...texts } = changes
  const row = liveAgentRow(store, id)
  const formerRoles =
    texts.role === undefined ? undefined : toJson([...new Set([...fromJson(row.formerRoles), row.role])])
  patchAgent(store, row, { ...texts, formerRoles, skills: skills && toJson(skills), pinned: 1 })
  if (supervisorId !== undefined) setSupervisor(store, row, supervisorId)
  return getAgent(store, id)
}

export function archiveAgent({ store, lifecycle }: Pick<Core, 'store' | 'lifecycle'>, id: string): void {
  const row = liveAgentRow(store, id)
  patchAgent(store, row, { archived: 1, lead: 0, supervisorId: null })
  detachReports(store, row)
  lifecycle.emit('archive', row.projectId, id)
}
