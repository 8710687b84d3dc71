import type { EngineEvent } from '../../../src-main/contract/events.ts'
import type { TaskSummary } from '../../../src-main/contract/plans.ts'
import { sameKeys, sameStructure, type Structure, toStructure } from '../graph/structure.ts'

/** A project's tasks as of `seq`. */
export interface Tasks {
  seq: number
  byKey: ReadonlyMap<string, TaskSummary>
  structure: Structure
}

export const NO_TASKS: Tasks = { seq: 0, byKey: new Map(), structure: toStructure([]) }

export type TaskEvent = Extract<EngineEvent, { type: 'task.updated' }>

export function withList(before: Tasks, { seq, tasks }: { seq: number; tasks: TaskSummary[] }): Tasks {
  const structure = toStructure(tasks)
  return {
    seq,
    byKey: new Map(tasks.map((task) => [task.key, task])),
    structure: sameStructure(structure, before.structure) ? before.structure : structure,
  }
}

/** Events that the list already holds are left out: they could bring back a task that has been removed. */
export function withEvents(before: Tasks, events: readonly TaskEvent[]): Tasks {
  const fresh = events.filter(({ seq }) => seq > before.seq)
  if (fresh.length === 0) return before
  const byKey = new Map(before.byKey)
  let relinked = false
  for (const { task } of fresh) {
    relinked ||= !sameKeys(task.dependsOn, byKey.get(task.key)?.dependsOn)
    byKey.set(task.key, task)
  }
  return { seq: before.seq, byKey, structure: relinked ? toStructure([...byKey.values()]) : before.structure }
}
