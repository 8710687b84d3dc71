import { clip, count, oneLine } from '../../contract/format.ts'
import { uniqueNames } from '../../contract/names.ts'
import type { PlanTask } from '../../contract/plan-file.ts'
import { colorAt, PRESET_LIMITS, type Preset, type PresetAgent, preset, type Reading } from '../../contract/presets.ts'
import { checkPlan } from '../../plans/format/plan-file.ts'
import { assertTeamSize, type Omission, type Part } from '../formats/part.ts'

const ITEMS_SHOWN = 12

/** Makes one valid preset of all that a drop holds. `fallbackName` serves unless a single part brings its own. */
export function mergeParts(parts: Part[], fallbackName: string, skipped: Omission[]): Reading {
  assertTeamSize(parts.reduce((sum, part) => sum + part.agents.length, 0))
  const omissions = [...parts.flatMap((part) => part.omissions), ...skipped]
  const { agents, tasks } = joinTeams(parts, omissions)
  const only = parts.length === 1 ? parts[0] : undefined
  if (!only && parts.some((part) => part.description)) {
    omissions.push({ what: 'The description in each file, as a preset has only one', items: [] })
  }
  const name = clip(oneLine(only?.name ?? '') || fallbackName, PRESET_LIMITS.name)
  const inputs = Object.fromEntries(parts.flatMap((part) => Object.entries(part.inputs ?? {})))
  const brief = parts.flatMap((part) => part.brief ?? []).join('\n\n') || undefined
  const team: Preset = {
    name,
    description: clip(only?.description ?? '', PRESET_LIMITS.description) || undefined,
    agents,
    plan: tasks.length > 0 ? checkPlan({ title: name, brief, inputs, tasks }) : undefined,
  }
  return {
    preset: preset.parse(team),
    sources: [...new Set(parts.map(({ source }) => source))],
    leftOut: tell(omissions),
  }
}

/** Keys are made unique, and so are roles, since a task finds its agent by role. */
function joinTeams(parts: Part[], omissions: Omission[]): { agents: PresetAgent[]; tasks: PlanTask[] } {
  const [agentKey, name, role, taskKey] = [uniqueNames([], '-'), uniqueNames(), uniqueNames(), uniqueNames([], '-')]
  const agents: PresetAgent[] = []
  const tasks: PlanTask[] = []
  for (const part of parts) {
    const renamed = part.agents.map((agent, index) => ({
      key: agentKey(agent.key || 'agent'),
      name: name(oneLine(agent.name) || 'Agent'),
      role: role(agent.role),
      systemPrompt: clip(agent.systemPrompt, PRESET_LIMITS.systemPrompt),
      color: agent.color ?? colorAt(agents.length + index),
      skills: agent.skills?.length ? agent.skills : undefined,
    }))
    const find = (key: string | undefined): PresetAgent | undefined =>
      renamed[part.agents.findIndex((agent) => agent.key === key)]
    agents.push(
      ...renamed.map((agent, index) => ({ ...agent, supervisorKey: find(part.agents[index]?.supervisorKey)?.key })),
    )
    for (const agent of part.agents.filter(({ systemPrompt }) => systemPrompt.length > PRESET_LIMITS.systemPrompt)) {
      omissions.push({
        what: `Instructions past the first ${count(PRESET_LIMITS.systemPrompt, 'character')}`,
        items: [agent.name],
      })
    }

    const keys = new Map(part.tasks?.map(({ key }) => [key, taskKey(key)]))
    for (const { agentKey: doer, ...task } of part.tasks ?? []) {
      tasks.push({
        ...task,
        key: keys.get(task.key) ?? task.key,
        role: find(doer)?.role ?? task.role,
        dependsOn: task.dependsOn?.map((key) => keys.get(key) ?? key),
        skills: task.skills?.length ? task.skills : undefined,
      })
    }
  }
  return { agents, tasks }
}

function tell(omissions: Omission[]): string[] {
  return Array.from(new Set(omissions.map(({ what }) => what)), (what) => {
    const group = omissions.filter((omission) => omission.what === what)
    const items = [...new Set(group.flatMap((omission) => omission.items))].map((item) => clip(item, 120))
    const more = items.length > ITEMS_SHOWN ? ` and ${items.length - ITEMS_SHOWN} more` : ''
    return items.length > 0 ? `${what}: ${items.slice(0, ITEMS_SHOWN).join(', ')}${more}.` : `${what}.`
  })
}
