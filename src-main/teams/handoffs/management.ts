import { MusterError } from '../../contract/errors.ts'
import { matchKey } from '../../contract/names.ts'
import { activeAgents } from '../../crews/agents.ts'
import { chatSettings } from '../../crews/chats.ts'
import { archiveAgent, createAgent, updateAgent } from '../../crews/team-edits.ts'
import { liveProjectRow } from '../../projects/projects.ts'
import type { Store } from '../../store/store.ts'
import type { ToolReply } from '../../tools/tool.ts'
import type { Desk, Turn } from '../chats/turns.ts'
import { describeAgent, findColleague } from './colleagues.ts'
import { type HandoffInput, required } from './handoff-input.ts'
import { ancestry } from './handoffs.ts'

/** Why this turn may not change the team now, if it may not. */
export function managementBar(store: Store, turn: Turn): string | undefined {
  if (!liveProjectRow(store, turn.projectId).allowAgentManagement) {
    return 'Agents may not manage this team: "Allow agents to manage the team" is off, and only the user can turn it on.'
  }
  return turn.mode === 'agent' ? undefined : 'This work is read-only (ask mode), so it cannot change the team.'
}

/** The approval's question. It names each agent, because the call itself may hold only ids. */
export function askToManage(store: Store, { projectId }: Turn, input: HandoffInput): string {
  const nameOf = (reference: string): string => findColleague(store, projectId, reference).name
  const supervisor = input.agent?.supervisorId ? `, reporting to ${nameOf(input.agent.supervisorId)}` : ''
  if (input.action === 'create_agent') return `Add ${input.agent?.name ?? 'an agent'} to the team${supervisor}?`
  const name = nameOf(required(input, 'agentId'))
  if (input.action === 'update_agent') return `Change the profile of ${name}${supervisor}?`
  return `Archive ${name}? Their work is cancelled for good.`
}

/** Runs in the transaction that journals the call, which is refused unless the job is still running. */
export function manageTeam(desk: Desk, turn: Turn, input: HandoffInput): ToolReply {
  const { store } = desk
  const { projectId, chatId, policy } = turn
  const bar = managementBar(store, turn)
  if (bar) throw new MusterError('forbidden', bar)

  if (input.action === 'archive_agent') {
    const { id, name } = findColleague(store, projectId, required(input, 'agentId'))
    if (id === chatId) throw new MusterError('forbidden', 'You cannot archive yourself.')
    if (ancestry(store, turn.handoffId).some(({ senderId }) => senderId === id)) {
      throw new MusterError('forbidden', `${name} is waiting for this work, so you cannot archive them.`)
    }
    archiveAgent(desk, id)
    return { text: `Archived ${name}.`, summary: `Archived ${name}` }
  }

  const { name, role, supervisorId: supervisor, ...rest } = required(input, 'agent')
  const supervisorId = supervisor
    ? findColleague(store, projectId, supervisor).id
    : supervisor === null
      ? null
      : undefined
  if (input.action === 'update_agent') {
    const { id } = findColleague(store, projectId, required(input, 'agentId'))
    if (name) assertNameIsFree(store, projectId, name, id)
    const updated = updateAgent(store, id, { name, role, supervisorId, ...rest })
    return { text: `Updated ${describeAgent(updated)}.`, summary: `Updated ${updated.name}` }
  }
  if (!name || !role) throw new MusterError('invalid', 'A new agent needs a "name" and a "role".')
  assertNameIsFree(store, projectId, name)
  const { model } = chatSettings(store, chatId)
  const created = createAgent(store, projectId, { name, role, supervisorId, ...rest }, { model, policy })
  return { text: `Added ${describeAgent(created)} to the team.`, summary: `Added ${name} to the team` }
}

/** Handoffs address agents by name. */
function assertNameIsFree(store: Store, projectId: string, name: string, ownId?: string): void {
  const twin = activeAgents(store, projectId).find(
    (agent) => agent.id !== ownId && matchKey(agent.name) === matchKey(name),
  )
  if (twin) throw new MusterError('conflict', `${describeAgent(twin)} is already on the team.`, 'Choose another name.')
}
