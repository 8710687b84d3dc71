import type { SavedAgent, Seat } from '../contract/crews.ts'
import { matchKey } from '../contract/names.ts'
import type { Store } from '../store/store.ts'
import { activeAgents } from './agents.ts'
import { crewSeats } from './groups.ts'
import { listSavedAgents } from './saved-agents.ts'
import type { AgentRow } from './tables.ts'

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
  const seats = crewSeats(store, projectId)
  // An agent that came in on a seat gets work only while that seat does.
  const members = activeAgents(store, projectId).filter(({ origin }) => origin !== 'seat')
  // One that the user added comes before one that assembly had to find.
  members.sort((a, b) => Number(b.origin === 'added') - Number(a.origin === 'added'))
  const savedAgents = listSavedAgents(store)

  function choose(key: string, skills: Set<string>): Choice {
    const hasRole = ({ role }: { role: string }): boolean => matchKey(role) === key
    const seat = seats.find(hasRole)
    if (seat) return { rule: 'seat', seat }
    const agent = members.find(hasRole)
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
