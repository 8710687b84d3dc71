import { z } from 'zod'
import { AGENT_COLORS, AGENT_LIMIT, INSTRUCTIONS_LIMIT, profile } from './crews.ts'
import { slug } from './format.ts'
import { id, method } from './method.ts'
import { type ModelChoice, modelChoice } from './models.ts'
import { NAME_LIMIT } from './names.ts'
import { type Plan, plan } from './plan-file.ts'
import { BRIEF_LIMIT, type Project } from './projects.ts'

export const PRESET_LIMITS = {
  name: NAME_LIMIT,
  description: 1000,
  systemPrompt: INSTRUCTIONS_LIMIT,
  agents: AGENT_LIMIT,
}
export const DROP_LIMITS = { files: 200, megabytes: 2 }
/** How the refusal of a drop starts when nothing in it is part of a team, not even a broken file. */
export const NO_TEAM = 'No team was found'
export const DRAFT_LIMITS = { request: 12_000, atOnce: 2, minutes: 5 }

const name = z.string().trim().min(1).max(PRESET_LIMITS.name)
const description = z.string().max(PRESET_LIMITS.description)

const presetAgent = z.strictObject({
  key: z.string().min(1).max(PRESET_LIMITS.name),
  ...profile.omit({ skills: true }).shape,
  supervisorKey: z.string().optional(),
  skills: profile.shape.skills.optional(),
})
export type PresetAgent = z.infer<typeof presetAgent>

export const colorAt = (index: number): string => AGENT_COLORS[index % AGENT_COLORS.length] ?? AGENT_COLORS[0]

/** The keys of an agent's supervisor, of that one's, and so on. It ends where it would repeat. */
function supervisorsOf(agents: PresetAgent[], key: string): string[] {
  const above = (below: string): string | undefined => agents.find((agent) => agent.key === below)?.supervisorKey
  const chain: string[] = []
  for (let next = above(key); next !== undefined && !chain.includes(next); next = above(next)) chain.push(next)
  return chain
}

function checkKeys(agents: PresetAgent[], context: z.RefinementCtx): void {
  if (agents.length > PRESET_LIMITS.agents) return
  const keys = agents.map(({ key }) => key)
  for (const [index, { key, supervisorKey }] of agents.entries()) {
    const refuse = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [index, field], message })
    const chain = supervisorsOf(agents, key)
    if (keys.indexOf(key) < index) refuse('key', `two agents have the key "${key}"`)
    else if (supervisorKey !== undefined && !keys.includes(supervisorKey)) {
      refuse('supervisorKey', `"${key}" reports to "${supervisorKey}", who is not in the preset`)
    } else if (chain.includes(key)) {
      refuse('supervisorKey', `the reporting lines form a cycle: ${[key, ...chain].join(' → ')}`)
    }
  }
}

export const preset = z.strictObject({
  name,
  description: description.optional(),
  agents: z
    .array(presetAgent)
    .min(1, 'a team needs at least one agent')
    .max(PRESET_LIMITS.agents, `a team has at most ${PRESET_LIMITS.agents} agents`)
    .superRefine(checkKeys),
  plan: plan.optional(),
})
export type Preset = z.infer<typeof preset>

/** The inputs of `plan` that stand as a placeholder somewhere in `part`. */
export function inputsIn(part: object, plan: Plan | undefined): NonNullable<Plan['inputs']> {
  const text = JSON.stringify(part)
  return Object.fromEntries(Object.entries(plan?.inputs ?? {}).filter(([input]) => text.includes(`{${input}}`)))
}

/** Values for the placeholders in a preset's agents. */
export const agentInputs = z.record(z.string(), z.string().max(BRIEF_LIMIT)).default({})

/** What a team needs to be told when it is used without its plan. */
export const inputsOfAgents = ({ agents, plan }: Preset): NonNullable<Plan['inputs']> => inputsIn(agents, plan)

/** Every word must stand in the preset's name or description, or in an agent's name or role. */
export function matchesSearch({ name, description, agents }: Preset, search: string): boolean {
  const text = [name, description, ...agents.flatMap((agent) => [agent.name, agent.role])].join(' ').toLowerCase()
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word))
}

export interface TeamFile {
  name: string
  text: string
}

export const isTeamFileName = (name: string): boolean => /\.team\.json$/i.test(name)

/** In the contract because a drag needs its file at once, without a call. */
export function toTeamFile(team: Preset): TeamFile {
  return { name: `${slug(team.name) || 'preset'}.team.json`, text: `${JSON.stringify(team, null, 2)}\n` }
}

export interface SavedPreset {
  id: string
  builtIn: boolean
  preset: Preset
}

/** What dropped files would import as. */
export interface Reading {
  preset: Preset
  /** The tools that the files come from, such as "CrewAI". */
  sources: string[]
  /** One sentence for each thing in the files that the preset lacks. */
  leftOut: string[]
}

export type DraftStatus = 'running' | 'ready' | 'failed' | 'cancelled' | 'timedOut' | 'interrupted'

export interface Draft {
  id: string
  /** The hidden project that holds its trace and its cost. */
  projectId: string
  request: string
  model: ModelChoice | null
  status: DraftStatus
  error: string | null
  preset: Preset | null
  costUsd: number | null
  costEstimated: boolean
  createdAt: number
}

export interface Generator {
  id: string
  builtIn: boolean
  name: string
  description: string
  /** What the form calls the files, where the plan cannot run without some. */
  files?: string
  /** The agents that the user had added or edited in the project that it was saved from. */
  team?: Preset
  plan: Plan
}

export const presetMethods = {
  /** The user's own, last changed first, then the built-in ones. */
  'presets.list': method({ search: z.string().max(200).default('') }).returns<SavedPreset[]>(),
  /** By id, or by name in any letter case. */
  'presets.find': method({ name: id }).returns<SavedPreset>(),
  /** Reads files and folders as one drop. It saves nothing. */
  'presets.read': method({ paths: z.array(z.string().min(1)).min(1) }).returns<Reading>(),
  /** A project's team as a preset. It saves nothing. */
  'presets.fromProject': method({ projectId: id }).returns<Preset>(),
  /** Adds a preset to the library, or replaces the one with `id`. A name that is taken gets a number. */
  'presets.save': method({ id: id.optional(), preset }).returns<SavedPreset>(),
  'presets.remove': method({ id }).returns(),
  'presets.export': method({ id }).returns<TeamFile>(),
  /** Adds the agents to a project's team, all or none. A name that is taken gets a number. `projects.create` starts a new project from a preset. */
  'presets.import': method({
    projectId: id,
    preset,
    inputs: agentInputs,
  }).returns<Project>(),

  /** Newest first. */
  'drafts.list': method({}).returns<Draft[]>(),
  'drafts.start': method({
    request: z.string().trim().min(1).max(DRAFT_LIMITS.request),
    model: modelChoice.optional(),
  }).returns<Draft>(),
  'drafts.cancel': method({ id }).returns<Draft>(),
  /** Takes it off the list. Its trace and its cost are kept. */
  'drafts.dismiss': method({ id }).returns(),
  'drafts.restore': method({ id }).returns(),

  'generators.list': method({}).returns<Generator[]>(),
  /** Saves a plan as a generator. Wherever a field's `text` stands in the plan, the form will ask for a value. */
  'generators.save': method({
    name,
    description: description.default(''),
    plan,
    /** The project that the plan comes from, so that its agents are kept and its attachments are not named. */
    projectId: id.optional(),
    fields: z
      .array(z.strictObject({ label: name, text: z.string().trim().min(1).max(BRIEF_LIMIT) }))
      .max(20)
      .default([]),
  }).returns<Generator>(),
  'generators.remove': method({ id }).returns(),
  'generators.restore': method({ id }).returns(),
}
