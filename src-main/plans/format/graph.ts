import { MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import { matchKey } from '../../contract/names.ts'

export interface Node {
  key: string
  dependsOn: readonly string[]
}

function dependantsOf<Task extends Node>(tasks: readonly Task[]): Map<string, Task[]> {
  const dependants = new Map(tasks.map(({ key }) => [key, [] as Task[]]))
  for (const task of tasks) for (const key of task.dependsOn) dependants.get(key)?.push(task)
  return dependants
}

/** Dependencies first. Refuses, by name, a duplicate key, an unknown dependency and a cycle. */
export function inOrder<Task extends Node>(tasks: readonly Task[], nameOf = (task: Task): string => task.key): Task[] {
  const waiting = new Map<string, number>()
  for (const { key, dependsOn } of tasks) {
    if (waiting.has(key)) {
      throw new MusterError('invalid', `Duplicate key: two tasks are both "${key}".`, 'Give each task its own key.')
    }
    waiting.set(key, dependsOn.length)
  }
  for (const { key, dependsOn } of tasks) {
    const unknown = dependsOn.find((dependency) => !waiting.has(dependency))
    if (unknown !== undefined) {
      const meant = tasks.find((task) => matchKey(task.key) === matchKey(unknown))
      throw new MusterError(
        'invalid',
        `Task "${key}" has the unknown dependency "${unknown}".`,
        meant ? `Did you mean "${meant.key}"?` : 'Name a task by its key.',
      )
    }
  }

  const dependants = dependantsOf(tasks)
  const order = tasks.filter(({ dependsOn }) => dependsOn.length === 0)
  for (const { key } of order) {
    waiting.delete(key)
    for (const dependant of dependants.get(key) ?? []) {
      const left = (waiting.get(dependant.key) ?? 0) - 1
      waiting.set(dependant.key, left)
      if (left === 0) order.push(dependant)
    }
  }
  if (waiting.size === 0) return order
  const cycle = clip(
    findCycle(tasks.filter(({ key }) => waiting.has(key)))
      .map(nameOf)
      .join(' → '),
    1000,
  )
  throw new MusterError('invalid', `The tasks would form a cycle: ${cycle}.`, 'No task can wait for itself.')
}

/** Every stuck task waits for another stuck one, so following them must come back on itself. */
function findCycle<Task extends Node>(stuck: Task[]): Task[] {
  const byKey = new Map(stuck.map((task) => [task.key, task]))
  const path = new Set<Task>()
  for (let [task] = stuck; task; task = task.dependsOn.map((key) => byKey.get(key)).find(Boolean)) {
    if (path.has(task)) return [...[...path].slice([...path].indexOf(task)), task].reverse()
    path.add(task)
  }
  return []
}

/** The length of the longest chain behind each task. Starting the longest first keeps a run near its critical path. */
export function ranks(tasks: readonly Node[]): Map<string, number> {
  const rank = new Map(tasks.map(({ key }) => [key, 0]))
  for (const { key, dependsOn } of inOrder(tasks).reverse()) {
    const behind = (rank.get(key) ?? 0) + 1
    for (const dependency of dependsOn) rank.set(dependency, Math.max(rank.get(dependency) ?? 0, behind))
  }
  return rank
}

/** All that can be reached from `start`, which is itself included only where it is reached. */
export function reachable(start: Iterable<string>, next: (key: string) => Iterable<string>): Set<string> {
  const found = new Set([...start].flatMap((key) => [...next(key)]))
  for (const key of found) for (const other of next(key)) found.add(other)
  return found
}

export function descendants(tasks: readonly Node[], keys: Iterable<string>): Set<string> {
  const dependants = dependantsOf(tasks)
  return reachable(keys, (key) => dependants.get(key)?.map((task) => task.key) ?? [])
}
