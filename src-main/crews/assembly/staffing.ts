import type { SavedAgent, Seat } from '../../contract/crews.ts'
import { matchKey } from '../../contract/names.ts'
import type { Store } from '../../store/store.ts'
import { allAgents, holderOfRole } from '../agents.ts'
import { crewSeats } from '../directory/groups.ts'
import { listSavedAgents } from '../directory/saved-agents.ts'
import type { AgentRow } from '../tables.ts'

export const DEFAULT_SKILLS = ['files', 'compute']
const REUSE_SHARE = 0.6

/** What a task asks of whoever does it. */
export interface Need {
  key: string
  role: string
  skills: readonly string[]
}

type Choice =
  | { rule: 'seat'; seat: Seat }
  | { rule: 'member'; agent: AgentRow }
  | { rule: 'saved'; saved: SavedAgent }
  | { rule: 'ephemeral' }

interface Role {
  role: string
  taskKeys: string[]
  skills: Set<string>
}

export type Post = Role & Choice

/** Who would take each role. It changes nothing. */
export function choosePosts(store: Store, projectId: string, needs: readonly Need[]): Post[] {
  const agents = allAgents(store, projectId)
  // The user has sent an archived agent away, so neither its seat nor its saved agent may bring in a double.
  const wasArchived = (savedAgentId: string, role: string): boolean =>
    holderOfRole(
      agents.filter((agent) => agent.archived && agent.savedAgentId === savedAgentId),
      role,
    ) !== undefined
  const seats = crewSeats(store, projectId).filter(({ holder, role }) => !wasArchived(holder.id, role))
  // An agent that came in on a seat gets work only while that seat does.
  const members = agents.filter(({ archived, origin }) => !archived && origin !== 'seat')
  // An agent that the user added comes before an agent that assembly had to find.
  members.sort((a, b) => Number(b.origin === 'added') - Number(a.origin === 'added'))
  const savedAgents = listSavedAgents(store).filter(({ id, role }) => !wasArchived(id, role))

  function choose(key: string, skills: Set<string>): Choice {
    const hasRole = ({ role }: { role: string }): boolean => matchKey(role) === key
    const seat = seats.find(hasRole)
    if (seat) return { rule: 'seat', seat }
    const agent = holderOfRole(members, key)
    if (agent) return { rule: 'member', agent }
    const [saved] = savedAgents.filter(hasRole).sort((a, b) => share(b, skills) - share(a, skills))
    return saved && share(saved, skills) >= REUSE_SHARE ? { rule: 'saved', saved } : { rule: 'ephemeral' }
  }

  return [...byRole(needs)].map(([key, role]) => ({ ...role, ...choose(key, role.skills) }))
}

function byRole(needs: readonly Need[]): Map<string, Role> {
  const roles = new Map<string, Role>()
  for (const need of needs) {
    const key = matchKey(need.role)
    const role = roles.get(key) ?? { role: need.role.trim(), taskKeys: [], skills: new Set() }
    roles.set(key, role)
    role.taskKeys.push(need.key)
    for (const skill of need.skills) role.skills.add(skill)
  }
  return roles
}

/** How much of `needed` an agent has. */
function share({ skills }: SavedAgent, needed: Set<string>): number {
  const had = [...needed].filter((skill) => skills.includes(skill) || DEFAULT_SKILLS.includes(skill))
  return needed.size === 0 ? 1 : had.length / needed.size
}
