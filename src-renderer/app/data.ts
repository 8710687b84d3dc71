import { useMemo } from 'react'
import type { Agent } from '../../src-main/contract/crews.ts'
import type { Task } from '../../src-main/contract/plans.ts'
import type { Project } from '../../src-main/contract/projects.ts'
import type { Routine } from '../../src-main/contract/routines.ts'
import type { Settings } from '../../src-main/contract/settings.ts'
import type { Signal } from '../../src-main/contract/signals.ts'
import type { Work } from '../../src-main/contract/work.ts'
import type { WindowEvent } from './client.ts'
import { isMilestone } from './projects.ts'
import { type Query, useQuery } from './query.ts'

const NO_SIGNALS: Signal[] = []

export function useSettings(): Query<Settings> {
  return useQuery('settings.get', {}, ['settings', 'connections'])
}

/** The whole project, in the trash or not. Lists and pills need only `useProjectSummary`. */
export function useProject(projectId: string): Query<Project> {
  return useQuery('projects.get', { projectId }, ['project'])
}

/** A task with its instructions and output, which the graph's summaries leave out. */
export function useTaskDetail(projectId: string, key: string | null): Query<Task> {
  return useQuery('tasks.get', key === null ? null : { projectId, key }, [
    'tasks',
    (event) => event.type === 'task.updated' && event.projectId === projectId && event.task.key === key,
  ])
}

/** A project's agents by id, archived ones included. */
export function useAgents(projectId: string): ReadonlyMap<string, Agent> {
  const { data } = useQuery('agents.list', { projectId }, ['agents'])
  return useMemo(() => new Map(data?.map((agent) => [agent.id, agent])), [data])
}

/** A project's open Signals, oldest first. */
export function useSignals(projectId: string): Signal[] {
  return useQuery('signals.list', { projectId }, ['signals']).data ?? NO_SIGNALS
}

export function useRoutines(): Query<Routine[]> {
  return useQuery('routines.list', {}, ['routines', 'trash', isMilestone])
}

export function useWork(): Query<Work> {
  const movesDueTask = (event: WindowEvent): boolean =>
    event.type === 'task.updated' &&
    (event.task.due !== null || (work.data?.due.some(({ taskKey }) => taskKey === event.task.key) ?? false))
  const work: Query<Work> = useQuery('work.list', {}, ['signals', 'tasks', isMilestone, movesDueTask])
  return work
}
