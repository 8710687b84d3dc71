import { matchKey } from '../../../src-main/contract/names.ts'
import { colorAt, type Preset, type PresetAgent } from '../../../src-main/contract/presets.ts'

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

/** The first agent that cannot be saved as it is, and why. */
export function findFault({ agents, doers }: Editing): { key: string; message: string } | undefined {
  const unnamed = agents.find(({ name, role }) => !name.trim() || !role.trim())
  if (unnamed) return { key: unnamed.key, message: 'Every agent needs a name and a role.' }
  const busy = Object.values(doers)
  const twin = agents.find(
    (agent) => busy.includes(agent.key) && agents.find(({ role }) => sameRole(role, agent.role)) !== agent,
  )
  return twin && { key: twin.key, message: `Tasks find their agent by role, and two agents are “${twin.role}”.` }
}
