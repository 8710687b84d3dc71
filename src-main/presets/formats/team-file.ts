import { MusterError } from '../../contract/errors.ts'
import { matchKey } from '../../contract/names.ts'
import { isTeamFileName, type Preset, preset } from '../../contract/presets.ts'
import { checkPlan } from '../../plans/format/plan-file.ts'
import type { Field } from './field.ts'
import type { Part } from './part.ts'

export function isTeamFile(root: Field): boolean {
  const first = root.at('agents', 0)
  return isTeamFileName(root.file.name) || first.has('systemPrompt') || first.has('key')
}

/** Muster's own `.team.json`, which is held to the schema as it stands. */
export function readTeamFile(root: Field): Preset {
  const parsed = preset.safeParse(root.value)
  if (!parsed.success) {
    // A misspelt field explains the one that is missing.
    const { issues } = parsed.error
    const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]
    const path = (issue?.path ?? []) as (string | number)[]
    if (issue?.code === 'unrecognized_keys') {
      root.at(...path, ...issue.keys.slice(0, 1)).refuse(`A preset has no field "${issue.keys[0]}".`)
    }
    const field = root.at(...path)
    const name = path.findLast((key) => typeof key === 'string') ?? 'preset'
    return field.refuse(field.value === undefined ? `"${name}" is missing.` : `"${name}" is wrong: ${issue?.message}.`)
  }
  try {
    if (parsed.data.plan) checkPlan(parsed.data.plan)
  } catch (error) {
    if (error instanceof MusterError) root.at('plan').refuse(error.message)
    throw error
  }
  return parsed.data
}

export function toPart({ name, description, agents, plan }: Preset): Part {
  const agentFor = (role = ''): string | undefined =>
    agents.find((agent) => matchKey(agent.role) === matchKey(role))?.key
  const tasks = plan?.tasks.map((task) => ({ ...task, agentKey: agentFor(task.role) }))
  return { source: 'Muster', name, description, agents, tasks, inputs: plan?.inputs, brief: plan?.brief, omissions: [] }
}
