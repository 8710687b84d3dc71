import { z } from 'zod'
import { id, method } from './method.ts'
import { type ModelChoice, modelChoice } from './models.ts'

export const AGENT_LIMIT = 32
export const INSTRUCTIONS_LIMIT = 20_000

/** The user's id among the people. */
export const ME = 'me'

export const AGENT_COLORS = [
  '#5b6ee1',
  '#0f8b8d',
  '#c2571a',
  '#9b4dca',
  '#2f855a',
  '#c53064',
  '#2b7bb9',
  '#8a6d1b',
] as const

export const executionMode = z.enum(['ask', 'agent'])
export type ExecutionMode = z.infer<typeof executionMode>

/** Ask before every change, only before commands and outside actions, or never. */
export const approvalPolicy = z.enum(['changes', 'outside', 'never'])
export type ApprovalPolicy = z.infer<typeof approvalPolicy>

const label = z.string().trim().min(1).max(120)

/** What makes an agent itself, in a project or saved for reuse. */
export const profile = z.strictObject({
  name: label,
  role: label,
  systemPrompt: z.string().max(INSTRUCTIONS_LIMIT),
  skills: z.array(z.string().min(1).max(200)).max(200),
  color: z.string().regex(/^#[0-9a-f]{6}$/i, 'expected a colour such as #5b6ee1'),
})
export type Profile = z.infer<typeof profile>

const newProfile = profile.partial({ systemPrompt: true, skills: true, color: true })
export type NewProfile = z.infer<typeof newProfile>

/** Its chat has the same id. */
export interface Agent extends Profile {
  id: string
  supervisorId: string | null
  /** Made by assembly for this project, and not saved for reuse. */
  ephemeral: boolean
  /** The saved agent that it is a copy of, or was kept as. */
  savedAgentId: string | null
  lead: boolean
  archived: boolean
}

export interface SavedAgent extends Profile {
  id: string
  /** Its own model, which its copies in projects get. */
  model?: ModelChoice
}

export interface Person {
  id: string
  name: string
}

export interface Seat {
  id: string
  groupId: string
  role: string
  holder: { kind: 'agent'; id: string; name: string; color: string } | { kind: 'person'; id: string; name: string }
}

/** The user's place in a group. */
const membership = z.enum(['owner', 'lead', 'member']).nullable()
export type Membership = z.infer<typeof membership>

export const leadsGroup = (place: Membership): boolean => place === 'owner' || place === 'lead'

export interface Group {
  id: string
  name: string
  parentId: string | null
  membership: Membership
  seats: Seat[]
}

export interface Binding {
  groupId: string
  includeDescendants: boolean
}

/** The crew of a new project, and whether the groups below it get work too. */
export const crewChoice = { crewId: id.optional(), includeDescendants: z.boolean().default(false) }

export const crewMethods = {
  /** A project's agents, archived ones included. */
  'agents.list': method({ projectId: id }).returns<Agent[]>(),
  'agents.create': method({ projectId: id, ...newProfile.shape, supervisorId: id.nullish() }).returns<Agent>(),
  'agents.update': method({ agentId: id, ...profile.partial().shape, supervisorId: id.nullish() }).returns<Agent>(),
  /** Cancels its work for good. Its chat stays readable, and its tasks are staffed again at the next run. */
  'agents.archive': method({ agentId: id }).returns(),
  /** Keeps a project's agent for reuse, or brings the saved agent that it came from up to date. */
  'agents.keep': method({ agentId: id }).returns<SavedAgent>(),
  'crews.list': method({}).returns<{ groups: Group[]; people: Person[]; savedAgents: SavedAgent[] }>(),
  /** Null restores automatic assembly. It takes effect at the next run. */
  'crews.bind': method({
    projectId: id,
    groupId: id.nullable(),
    includeDescendants: z.boolean().default(false),
  }).returns(),
  'groups.create': method({
    name: label,
    parentId: id.nullable().default(null),
    membership: membership.default('owner'),
  }).returns<Group>(),
  'groups.update': method({
    groupId: id,
    name: label.optional(),
    parentId: id.nullish(),
    membership: membership.optional(),
  }).returns<Group>(),
  /** The groups below it move up, and its projects go back to automatic assembly. */
  'groups.remove': method({ groupId: id }).returns(),
  /** Adds a seat, or changes the one with `id`. A person is given by name, and is added if new. */
  'seats.save': method({
    id: id.optional(),
    groupId: id,
    role: label,
    holder: z.union([z.strictObject({ savedAgentId: id }), z.strictObject({ person: label })]),
  }).returns<Seat>(),
  'seats.remove': method({ seatId: id }).returns(),
  /** Undoes the removal. The seat has its old place in the order, which decides who gets the work. */
  'seats.restore': method({ seatId: id }).returns(),
  /** Adds a person, or renames the one with `id`. */
  'people.save': method({ id: id.optional(), name: label }).returns<Person>(),
  /** Their seats go with them. Their name stays on their steps. */
  'people.remove': method({ personId: id }).returns(),
  /** Undoes the removal, with their seats. */
  'people.restore': method({ personId: id }).returns(),
  /** Adds a saved agent, or replaces the one with `id`. Projects keep the copy that they have. */
  'savedAgents.save': method({
    id: id.optional(),
    ...newProfile.shape,
    model: modelChoice.nullish(),
  }).returns<SavedAgent>(),
  /** Its seats go with it. */
  'savedAgents.remove': method({ savedAgentId: id }).returns(),
  /** Undoes the removal, with its seats. Projects know their copies of it again. */
  'savedAgents.restore': method({ savedAgentId: id }).returns(),
}
