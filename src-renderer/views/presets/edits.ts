import { matchKey } from '../../../src-main/contract/names.ts'
import type { Plan } from '../../../src-main/contract/plan-file.ts'
import { colorAt, PRESET_LIMITS, type Preset, type PresetAgent } from '../../../src-main/contract/presets.ts'

/** A preset being edited. Tasks point at agents by key here, so that they follow while a role is retyped. */
export interface Editing extends Preset {
  doers: Record<string, string | undefined>
}

const sameRole = (a: string, b = ''): boolean => matchKey(a) === matchKey(b)

export function startEditing(preset: Preset): Editing {
  const doerOf = (role?: string): string | undefined => preset.agents.find((agent) => sameRole(agent.role, role))?.key
  return { ...preset, doers: Object.fromEntries(preset.plan?.tasks.map(({ key, role }) => [key, doerOf(role)]) ?? []) }
}

export function toPreset({ doers, plan, description, ...team }: Editing): Preset {
  const roleOf = (task: string): string | undefined => team.agents.find(({ key }) => key === doers[task])?.role
  return {
    ...team,
    description: description || undefined,
    plan: plan && { ...plan, tasks: plan.tasks.map((task) => ({ ...task, role: roleOf(task.key) ?? task.role })) },
  }
}

export function changeAgent(team: Editing, key: string, change: Partial<PresetAgent>): Editing {
  return { ...team, agents: team.agents.map((agent) => (agent.key === key ? { ...agent, ...change } : agent)) }
}

export function blankAgent(agents: PresetAgent[]): PresetAgent {
  let n = agents.length + 1
  while (agents.some(({ key }) => key === `agent-${n}`)) n++
  return { key: `agent-${n}`, name: '', role: '', systemPrompt: '', color: colorAt(n - 1) }
}

/** Its reports are detached. Its tasks keep their role, for which assembly finds someone. */
export function removeAgent(team: Editing, key: string): Editing {
  return {
    ...team,
    doers: Object.fromEntries(Object.entries(team.doers).filter(([, doer]) => doer !== key)),
    agents: team.agents
      .filter((agent) => agent.key !== key)
      .map((agent) => (agent.supervisorKey === key ? { ...agent, supervisorKey: undefined } : agent)),
  }
}

/** What the editor shows beside its list. */
export type Pane = 'team' | 'plan' | `agent:${string}`

export const paneOf = ({ key }: PresetAgent): Pane => `agent:${key}`

interface Fault {
  pane: Pane
  message: string
}

/** The first thing that cannot be saved as it is, and why. */
export function findFault({ name: teamName, agents, doers }: Editing): Fault | undefined {
  if (!teamName.trim()) return { pane: 'team', message: 'The team needs a name.' }
  const unnamed = agents.find(({ name, role }) => !name.trim() || !role.trim())
  if (unnamed) return { pane: paneOf(unnamed), message: 'Every agent needs a name and a role.' }
  const wordy = agents.find(({ systemPrompt }) => systemPrompt.length > PRESET_LIMITS.systemPrompt)
  if (wordy) return { pane: paneOf(wordy), message: `The instructions of ${wordy.name} are too long.` }
  const busy = Object.values(doers)
  const twin = agents.find(
    (agent) => busy.includes(agent.key) && agents.find(({ role }) => sameRole(role, agent.role)) !== agent,
  )
  return twin && { pane: paneOf(twin), message: `Tasks find their agent by role, and two agents are “${twin.role}”.` }
}

export function findUnanswered(inputs: Plan['inputs'] = {}, values: Record<string, string>): Fault | undefined {
  const [name, input] =
    Object.entries(inputs).find(([key, field]) => field.default !== '' && !values[key]?.trim()) ?? []
  return input && { pane: 'team', message: `Fill in “${input.label ?? name}” first.` }
}
