import type { SavedAgent, Seat } from '../../contract/crews.ts'
import { matchKey } from '../../contract/names.ts'
import { projectRow } from '../../projects/projects.ts'
import type { ProjectTables } from '../../projects/tables.ts'
import { queryBuilder, toFlag } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import {
  activeAgents,
  addSkills,
  assertTeamSize,
  detachReports,
  holderOfRole,
  insertAgent,
  patchAgent,
} from '../agents.ts'
import { bindCrew, crewSeats, getBinding } from '../directory/groups.ts'
import { getSavedAgent } from '../directory/saved-agents.ts'
import type { AgentRow, CrewTables } from '../tables.ts'
import { stockProfile } from './souls.ts'
import { choosePosts, DEFAULT_SKILLS, type Need, type Post } from './staffing.ts'

const db = queryBuilder<CrewTables & ProjectTables>()

type Assignee = { agentId: string } | { personId: string }

/** Gives each task its agent or person, adding the agents that are missing. Repeating it changes nothing. */
export function assemble(store: Store, projectId: string, needs: readonly Need[]): Map<string, Assignee> {
  const posts = choosePosts(store, projectId, needs)
  assertTeamSize(posts.filter((post) => post.rule !== 'seat' || post.seat.holder.kind === 'agent').length)
  // Until the first Start no seat has done anything, so a seat that has lost its tasks since leaves no record.
  if (projectRow(store, projectId).startedAt === null)
    store.run(db.deleteFrom('placements').where('projectId', '=', projectId))
  const assignees = new Map<string, Assignee>()
  for (const post of posts) {
    const assignee = fillPost(store, projectId, post)
    for (const key of post.taskKeys) assignees.set(key, assignee)
  }
  return assignees
}

/** Binds a crew to a project that has no plan, and brings in its agents so that there is someone to talk to. */
export function seatCrew(store: Store, projectId: string, groupId: string, includeDescendants: boolean): void {
  bindCrew(store, projectId, groupId, includeDescendants)
  for (const seat of crewSeats(store, projectId)) takeSeat(store, projectId, seat)
  assertTeamSize(activeAgents(store, projectId).length)
}

function fillPost(store: Store, projectId: string, post: Post): Assignee {
  switch (post.rule) {
    case 'seat':
      return takeSeat(store, projectId, post.seat)
    case 'member':
      if (post.agent.origin === 'ephemeral' && !post.agent.pinned) addSkills(store, post.agent, post.skills)
      return { agentId: post.agent.id }
    case 'saved':
      return { agentId: bringIn(store, projectId, post.saved, 'saved') }
    case 'ephemeral': {
      const profile = { ...stockProfile(post.role), skills: [...new Set([...DEFAULT_SKILLS, ...post.skills])] }
      return { agentId: insertAgent(store, projectId, profile, { origin: 'ephemeral' }) }
    }
  }
}

function takeSeat(store: Store, projectId: string, { id: seatId, groupId, role, holder }: Seat): Assignee {
  const holderId =
    holder.kind === 'person'
      ? holder.id
      : bringIn(store, projectId, { ...getSavedAgent(store, holder.id), role }, 'seat')
  const crewId = getBinding(store, projectId)?.groupId ?? groupId
  store.run(
    db.replaceInto('placements').values({ projectId, seatId, holderId, crewId, groupId, role, name: holder.name }),
  )
  return holder.kind === 'person' ? { personId: holderId } : { agentId: holderId }
}

/** The project's copy of a saved agent in one role, made on first use. */
function bringIn(store: Store, projectId: string, saved: SavedAgent, origin: 'seat' | 'saved'): string {
  const copies = activeAgents(store, projectId).filter(({ savedAgentId }) => savedAgentId === saved.id)
  const copy = holderOfRole(copies, saved.role)
  return copy?.id ?? insertAgent(store, projectId, saved, { origin, savedAgentId: saved.id }, { model: saved.model })
}

/** Follows `assemble`: drops the agents that it no longer needs, and marks the lead. `taskCounts` is by agent. */
export function settleTeam(store: Store, projectId: string, taskCounts: ReadonlyMap<string, number>): void {
  const tasksOf = ({ id }: AgentRow): number => taskCounts.get(id) ?? 0
  const team: AgentRow[] = []
  for (const agent of activeAgents(store, projectId)) {
    if (agent.pinned || tasksOf(agent) > 0 || hasWorked(store, agent)) team.push(agent)
    else drop(store, agent)
  }
  assertTeamSize(team.length)
  const [busiest] = team.filter(tasksOf).sort((a, b) => tasksOf(b) - tasksOf(a))
  const lead = team.find(({ role }) => matchKey(role) === 'lead') ?? busiest
  for (const agent of team) {
    if (agent.lead !== toFlag(agent === lead)) patchAgent(store, agent, { lead: toFlag(agent === lead) })
  }
}

function hasWorked(store: Store, { id, projectId }: AgentRow): boolean {
  const events = db.selectFrom('trace').select('seq').where('projectId', '=', projectId).where('agentId', '=', id)
  return store.get(events.limit(1)) !== undefined
}

function drop(store: Store, agent: AgentRow): void {
  detachReports(store, agent)
  store.run(db.deleteFrom('chats').where('id', '=', agent.id))
  store.run(db.deleteFrom('agents').where('id', '=', agent.id))
  store.changed('agents', agent.projectId)
  store.changed('chats', agent.projectId)
}
