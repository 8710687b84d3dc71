import { MusterError } from '../../contract/errors.ts'
import { clip, oneLine } from '../../contract/format.ts'
import { NAME_LIMIT } from '../../contract/names.ts'
import { fill } from '../../contract/placeholders.ts'
import type { Plan, PlanTask } from '../../contract/plan-file.ts'
import type { Preset } from '../../contract/presets.ts'

export type Values = ReadonlyMap<string, string>

const PATH_PART_LIMIT = 60

/** The given values over the plan's defaults. A missing input, or one that the plan does not have, is refused. */
export function resolveInputs(plan: Pick<Plan, 'inputs'> | undefined, given: Record<string, string>): Values {
  const declared = new Map(Object.entries(plan?.inputs ?? {}))
  const values = new Map(Object.entries(given))
  const quoted = (names: Iterable<string>): string => Array.from(names, (name) => `"${name}"`).join(', ')
  const unknown = [...values.keys()].filter((name) => !declared.has(name))
  if (unknown.length > 0) {
    const next = declared.size > 0 ? `Its inputs are ${quoted(declared.keys())}.` : 'It has no inputs.'
    throw new MusterError('invalid', `The plan has no input ${quoted(unknown)}.`, next)
  }
  for (const [name, input] of declared) {
    if (!values.has(name) && input.default !== undefined) values.set(name, input.default)
  }
  const missing = [...declared.keys()].filter((name) => !values.has(name))
  if (missing.length > 0) throw new MusterError('invalid', `Missing input: ${quoted(missing)}.`, 'Give each a value.')
  return values
}

/** A long value is shortened, not the text around it, so that "{topic} analyst" and "{topic} writer" stay two roles. */
function fillName(text: string, values: Values, limit = NAME_LIMIT): string {
  const whole = fill(text, values)
  if (whole === text) return text
  if (whole.length <= limit) return oneLine(whole)
  const share = Math.max(1, Math.floor((limit - text.length) / (text.split('{').length - 1)))
  const shortened = new Map(Array.from(values, ([name, value]) => [name, clip(oneLine(value), share)]))
  return clip(oneLine(fill(text, shortened)), limit)
}

/** A value that is only a part of a path, such as "Porto / Braga", makes no folder. */
function fillPath(text: string, values: Values): string {
  if (/^\{[^{}]+\}$/.test(text)) return fill(text, values)
  const asPart = (value: string): string => clip(oneLine(value), PATH_PART_LIMIT).replaceAll(/[\\/:*?"<>|]/g, '-')
  return fill(text, new Map(Array.from(values, ([name, value]) => [name, asPart(value)])))
}

export function fillTask(task: PlanTask, values: Values): PlanTask {
  const { title, role, gate, each, assignee, output, checks } = task
  const fillAll = (texts: string[] | undefined): string[] | undefined => texts?.map((text) => fill(text, values))
  return {
    ...task,
    instructions: fill(task.instructions, values),
    title: title && fillName(title, values, 400),
    role: role && fillName(role, values),
    gate: gate && fill(gate, values),
    each: each && fill(each, values),
    assignee: assignee && fillName(assignee, values),
    output: output && fillPath(output, values),
    checks: checks && { ...checks, headings: fillAll(checks.headings), phrases: fillAll(checks.phrases) },
  }
}

export function fillPlan({ title, brief, tasks }: Plan, values: Values): Plan {
  return {
    title: title && fillName(title, values, 200),
    brief: brief && fill(brief, values),
    tasks: tasks.map((task) => fillTask(task, values)),
  }
}

export function fillTeam(agents: Preset['agents'], values: Values): Preset['agents'] {
  return agents.map((agent) => ({
    ...agent,
    name: fillName(agent.name, values),
    role: fillName(agent.role, values),
    systemPrompt: fill(agent.systemPrompt, values),
  }))
}
