import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import type { z } from 'zod'
import { MusterError } from '../../contract/errors.ts'
import { count } from '../../contract/format.ts'
import { checks, type Plan, plan as planSchema, planTask, TASK_LIMIT } from '../../contract/plan-file.ts'
import { isRecord } from '../../contract/records.ts'
import { ranks } from './graph.ts'
import { checkOutputName } from './output-names.ts'

type Fields = Record<string, unknown>

const FIELD_NAMES = [planSchema, planTask, checks].flatMap(({ shape }) => Object.keys(shape))

const PLAN_BYTES = 10 * 1024 * 1024

export async function readPlanFile(path: string): Promise<unknown> {
  const name = basename(path)
  const info = await stat(path).catch(() => undefined)
  if (!info?.isFile()) throw new MusterError('invalid', `There is no plan file ${path}.`, 'Check the path.')
  if (info.size > PLAN_BYTES) throw new MusterError('limit', `${name} is over the limit of 10 MB for a plan file.`)
  const bytes = await readFile(path)
  let text: string
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw new MusterError('invalid', `${name} is not UTF-8 text.`, 'Save it as UTF-8.')
  }
  const { parseData } = await import('../delivery/data-file.ts')
  return parseData(text, name, { keepSpelling: true })
}

export const reachesOutside = (skill: string): boolean => /^(web$|shell$|mcp:)/i.test(skill)

/** The schema and the graph's rules. What is wrong is refused by name. */
export function checkPlan(value: unknown): Plan {
  const plan = parsePlan(value)
  const rank = ranks(plan.tasks.map(({ key, dependsOn = [] }) => ({ key, dependsOn })))
  for (const { key, output, reuse, skills } of plan.tasks) {
    const outside = reuse && skills?.find(reachesOutside)
    if (outside) {
      throw new MusterError(
        'invalid',
        `Task "${key}" has "reuse: true" and the skill "${outside}", but a result is reused only if it comes from files alone.`,
        'Take out one of the two.',
      )
    }
    if (output === undefined) continue
    checkOutputName(key, output)
    if (rank.get(key) !== 0) {
      throw new MusterError(
        'invalid',
        `Task "${key}" has the output "${output}", but other tasks depend on it.`,
        'Only a task that nothing depends on writes an output.',
      )
    }
  }
  return plan
}

/** The schema alone. */
export function parsePlan(value: unknown): Plan {
  if (!isRecord(value)) throw new MusterError('invalid', 'This is not a plan: it needs "tasks", a list of tasks.')
  const tasks: unknown[] = Array.isArray(value.tasks) ? value.tasks : []
  if (tasks.length > TASK_LIMIT) throw tooManyTasks(tasks.length)
  const filled = withoutBlanks(value)
  if (tasks.length > 0) filled.tasks = tasks.map((task) => (isRecord(task) ? withoutBlanks(task) : task))
  if (isRecord(value.inputs)) {
    filled.inputs = Object.fromEntries(Object.entries(value.inputs).map(([name, input]) => [name, declared(input)]))
  }
  const parsed = planSchema.safeParse(filled, { reportInput: true })
  if (parsed.success) return parsed.data
  // A misspelt field also shows as a missing one, and is the better explanation.
  const issues = parsed.error.issues.toSorted((a, b) => Number(isMisspelt(b)) - Number(isMisspelt(a)))
  const reasons = issues.slice(0, 3).map((issue) => describeIssue(issue, tasks))
  throw new MusterError('invalid', reasons.join(' '))
}

export function tooManyTasks(amount: number): MusterError {
  return new MusterError(
    'limit',
    `The plan has ${count(amount, 'task')}, and the limit is ${count(TASK_LIMIT, 'task')}.`,
  )
}

/** `gate:` with nothing after it, or a model's `"gate": ""`, means no gate. */
function withoutBlanks(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== ''))
}

/** `default:` with nothing after it gives no default, whereas `default: ""` makes the input optional. */
function declared(input: unknown): unknown {
  return isRecord(input)
    ? Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null))
    : (input ?? {})
}

const isMisspelt = (issue: z.core.$ZodIssue): boolean => issue.code === 'unrecognized_keys'

function describeIssue(issue: z.core.$ZodIssue, tasks: unknown[]): string {
  const [first, index, ...within] = issue.path
  const inTask = first === 'tasks' && typeof index === 'number'
  const task = inTask ? tasks[index] : undefined
  const name = isRecord(task) && typeof task.key === 'string' ? `"${task.key}"` : Number(index) + 1
  const owner = inTask ? `Task ${name}` : 'The plan'
  const field = (inTask ? within : issue.path).join('.')
  if (issue.code === 'unrecognized_keys') {
    const [unknown = ''] = issue.keys
    const loose = (text: string): string => text.toLowerCase().replaceAll(/[^a-z]|s$/g, '')
    const meant = FIELD_NAMES.find((known) => known !== unknown && loose(known) === loose(unknown))
    return `${owner} has the unknown field "${field ? `${field}.` : ''}${unknown}".${meant ? ` Did you mean "${meant}"?` : ''}`
  }
  if (issue.code === 'invalid_type' && issue.input === undefined) return `${owner} has no "${field}".`
  if (issue.code === 'invalid_type' && issue.expected === 'string') {
    const hint = isRecord(issue.input) ? ' Put it in quotes if it starts with a brace or holds a colon.' : ''
    return `${owner}, "${field}" must be text.${hint}`
  }
  if (issue.code === 'too_small' && field === 'tasks') return 'The plan has no tasks.'
  return `${owner}${field ? `, "${field}"` : ''}: ${issue.message}.`
}
