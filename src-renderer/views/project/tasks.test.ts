import { expect, test } from 'vitest'
import type { TaskSummary } from '../../../src-main/contract/plans.ts'
import { NO_TASKS, withEvents, withList } from './tasks.ts'

const task = (key: string, more: Partial<TaskSummary> = {}) =>
  ({ key, status: 'pending', dependsOn: [], ...more }) as TaskSummary
const updated = (seq: number, task: TaskSummary) => ({ type: 'task.updated' as const, projectId: 'p', seq, task })
const loaded = withList(NO_TASKS, { seq: 5, tasks: [task('a'), task('b', { dependsOn: ['a'] })] })

test('a change of status or a reload keeps the structure, so nothing is laid out again', () => {
  const running = withEvents(loaded, [updated(6, task('b', { dependsOn: ['a'], status: 'running' }))])
  expect(running.byKey.get('b')?.status).toBe('running')
  expect(running.structure).toBe(loaded.structure)
  expect(withList(running, { seq: 7, tasks: [...running.byKey.values()] }).structure).toBe(loaded.structure)
})

test('a new task or dependency changes the structure', () => {
  const { structure } = withEvents(loaded, [updated(6, task('c')), updated(6, task('b', { dependsOn: ['c'] }))])
  expect(structure.keys).toEqual(['a', 'b', 'c'])
  expect(structure.children.get('c')).toEqual(['b'])
  expect(structure.children.get('a')).toEqual([])
})

test('an event from before the list does not bring back a removed task', () => {
  expect(withEvents(loaded, [updated(5, task('gone'))])).toBe(loaded)
})
