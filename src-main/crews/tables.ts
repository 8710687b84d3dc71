import type { Generated, Selectable } from 'kysely'
import type { Membership, Profile } from '../contract/crews.ts'
import type { ModelChoice } from '../contract/models.ts'
import type { Flag, Json } from '../store/query.ts'

export type ProfileColumns = Omit<Profile, 'skills'> & { skills: Json<string[]> }

/** A removed row stays, so that Undo brings back the same one, in its old place and with all that refers to it. */
type Removable = { removed: Generated<Flag> }

export interface CrewTables {
  people: Removable & { id: string; name: string }
  savedAgents: Removable & ProfileColumns & { id: string; model: Json<ModelChoice> | null }
  groups: { id: string; name: string; parentId: string | null; membership: Membership }
  seats: Removable & { id: string; groupId: string; role: string; savedAgentId: string | null; personId: string | null }
  bindings: { projectId: string; groupId: string; includeDescendants: Flag; createdAt: number }
  agents: ProfileColumns & {
    id: string
    projectId: string
    supervisorId: string | null
    /** `added` by the user, a preset or an agent, or else the rule by which assembly brought it in. */
    origin: 'added' | 'seat' | 'saved' | 'ephemeral'
    savedAgentId: string | null
    /** The roles that it had before edits. Tasks and seats still call it by those. */
    formerRoles: Generated<Json<string[]>>
    /** Someone has added, edited or talked to it, so assembly may neither change nor drop it. */
    pinned: Flag
    lead: Generated<Flag>
    archived: Generated<Flag>
  }
  /** An agent's chat has the agent's id. The others are the conversations of a chat project. */
  chats: {
    id: string
    projectId: string
    agentId: string | null
    title: string | null
    model: Json<ModelChoice> | null
    mode: string
    policy: string
    deleted: Flag
  }
  /** A seat that was given work, as it was then, so that a group's past outlives changes to its seats. */
  placements: {
    projectId: string
    seatId: string
    /** The project's agent, or the person. */
    holderId: string
    /** The group that was bound: the seat's own, or one above it. */
    crewId: string
    groupId: string
    role: string
    name: string
  }
}

export type AgentRow = Selectable<CrewTables['agents']>
