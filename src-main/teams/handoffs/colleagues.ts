import { MusterError } from '../../contract/errors.ts'
import { matchKey } from '../../contract/names.ts'
import { activeAgents, listAgents } from '../../crews/agents.ts'
import type { AgentRow } from '../../crews/tables.ts'
import type { Store } from '../../store/store.ts'

export const describeAgent = ({ id, name, role }: Pick<AgentRow, 'id' | 'name' | 'role'>): string =>
  `${name} (${role}, id ${id})`

/** The active agent with this id, or else the only one with this name, or else the only one with this role. */
export function findColleague(store: Store, projectId: string, reference: string): AgentRow {
  const team = activeAgents(store, projectId)
  for (const field of ['id', 'name', 'role'] as const) {
    const found = team.filter((agent) => matchKey(agent[field]) === matchKey(reference))
    if (found.length > 1) {
      const candidates = found.map(describeAgent).join('; ')
      throw new MusterError('invalid', `"${reference}" fits several agents: ${candidates}.`, 'Use the id.')
    }
    if (found[0]) return found[0]
  }
  const known = team.length > 0 ? `The team is: ${team.map(({ name }) => name).join(', ')}.` : 'The team is empty.'
  throw new MusterError('not_found', `There is no active agent "${reference}" in this project.`, known)
}

/** What a person should read where a model may have written an id. */
export function colleagueName(store: Store, projectId: string, reference: string): string {
  return listAgents(store, projectId).find(({ id }) => id === reference)?.name ?? reference
}
