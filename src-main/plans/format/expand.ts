import { posix } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import { type PlanTask, TASK_LIMIT } from '../../contract/plan-file.ts'
import { fromJson } from '../../store/query.ts'
import type { Workspace } from '../../workspace/types.ts'
import type { TaskRow } from '../tables.ts'
import { fillTask } from './inputs.ts'
import { tooManyTasks } from './plan-file.ts'

const DEPENDENCY_LIMIT = 500_000

/** The folder under inputs/ in which Run again puts the last outputs. */
export const LAST_RUN = 'last-run'

export const isLastRun = (path: string): boolean => `${path}/`.startsWith(`inputs/${LAST_RUN}/`)

export const eachPattern = (each: string): string => each.replace(/^(\.\/)?(inputs\/)?/i, 'inputs/')

/** The last outputs are there to refer to, and are no material unless the pattern names them. */
export async function eachMatcher(each: string): Promise<(path: string) => boolean> {
  const { default: picomatch } = await import('picomatch')
  const matches = picomatch(eachPattern(each), { nocase: true })
  return (path) => matches(path) && (each.includes(LAST_RUN) || !isLastRun(path))
}

/** A task as it goes into the graph. */
export type NewTask = Omit<PlanTask, 'each'> & { dependsOn: string[]; template?: PlanTask }

/** Turns each `each` task into one task per attached file that it matches. */
export async function expandTasks(workspace: Workspace, projectId: string, tasks: PlanTask[]): Promise<NewTask[]> {
  const copies = new Map<string, PlanTask[]>()
  if (tasks.some(({ each }) => each)) {
    const files = (await workspace.list(projectId, 'inputs')).map(({ path }) => path)
    let total = tasks.length
    for (const task of tasks) {
      if (!task.each) continue
      const matched = files.filter(await eachMatcher(task.each))
      if (matched.length === 0) throw noMatch(task, files)
      if ((total += matched.length - 1) > TASK_LIMIT) throw tooManyTasks(total)
      copies.set(
        task.key,
        matched.map((path) => copyFor(task, path)),
      )
    }
  }

  let dependencies = 0
  return tasks.flatMap((task) => {
    const dependsOn = [...new Set(task.dependsOn)].flatMap((key) => copies.get(key)?.map((copy) => copy.key) ?? key)
    const made = copies.get(task.key) ?? [task]
    if ((dependencies += dependsOn.length * made.length) > DEPENDENCY_LIMIT) {
      throw new MusterError('limit', 'The plan has more than the limit of 500,000 dependencies.')
    }
    return made.map((copy) => ({ ...copy, dependsOn, template: task.each ? task : undefined }))
  })
}

function copyFor(task: PlanTask, path: string): PlanTask {
  const name = path.slice('inputs/'.length)
  const naming = (text: string, otherwise: string): string => (text.includes('{file}') ? text : text + otherwise)
  const copy = fillTask(
    { ...task, instructions: naming(task.instructions, '\n\nThe file is {file}.') },
    new Map([['file', path]]),
  )
  return {
    ...copy,
    key: `${task.key}:${name}`,
    title: naming(task.title ?? task.key, ': {file}').replaceAll('{file}', () => name),
    output: task.output?.replaceAll('{file}', () => posix.parse(name).name),
  }
}

/** The attached file that a copy of an `each` task is for. */
export function fileOfCopy({ key, template }: Pick<TaskRow, 'key' | 'template'>): string | undefined {
  const original = fromJson(template)
  return original ? `inputs/${key.slice(original.key.length + 1)}` : undefined
}

function noMatch({ key, each }: PlanTask, files: string[]): MusterError {
  const next =
    files.length > 0
      ? `Attached: ${files.slice(0, 5).join(', ')}${files.length > 5 ? ', …' : '.'}`
      : 'Nothing is attached.'
  return new MusterError('invalid', `Task "${key}" runs for each of "${each}", which matches no attached file.`, next)
}
