import { createContext, type ReactNode, use, useEffect, useMemo, useState } from 'react'
import { createStore, type StoreApi, useStore } from 'zustand'
import type { Agent } from '../../../src-main/contract/crews.ts'
import type { ErrorShape } from '../../../src-main/contract/errors.ts'
import type { TaskSummary } from '../../../src-main/contract/plans.ts'
import type { Signal } from '../../../src-main/contract/signals.ts'
import { call, subscribe } from '../../app/client.ts'
import { useAgents, useSignals } from '../../app/data.ts'
import { useNavigation } from '../../app/navigation.ts'
import { reloader } from '../../app/snapshot.ts'
import { NO_TASKS, type TaskEvent, type Tasks, withEvents, withList } from './tasks.ts'

interface TasksState extends Tasks {
  loaded: boolean
  error: ErrorShape | undefined
  reload: () => void
}

/** What every part of the project screen shares. It holds nothing that changes with each frame of a run. */
export interface Scope {
  projectId: string
  readOnly: boolean
  tasks: StoreApi<TasksState>
  agents: ReadonlyMap<string, Agent>
  signals: Signal[]
}

const ScopeContext = createContext<Scope | null>(null)

/** Keeps the store current until the returned function is called. */
function followTasks(projectId: string, store: StoreApi<TasksState>): () => void {
  /** Events that arrive while a list is on its way may be newer than that list. */
  let meanwhile: TaskEvent[] | undefined
  const reload = reloader(
    () => {
      meanwhile = []
      return call('tasks.list', { projectId })
    },
    ({ data, error }) => {
      const tasks = data && withEvents(withList(store.getState(), data), meanwhile ?? [])
      meanwhile = undefined
      store.setState({ ...tasks, error, loaded: true })
    },
  )
  store.setState({ reload })
  reload()
  return subscribe((events) => {
    const own = events.filter((event) => 'projectId' in event && (event.projectId ?? projectId) === projectId)
    const updates = own.filter((event) => event.type === 'task.updated')
    meanwhile = meanwhile?.concat(updates)
    if (updates.length > 0) store.setState((before) => withEvents(before, updates))
    if (own.some((event) => event.type === 'changed' && event.topic === 'tasks')) reload()
  })
}

export function ProjectScope(props: Pick<Scope, 'projectId' | 'readOnly'> & { children: ReactNode }): ReactNode {
  const { projectId, readOnly, children } = props
  const [tasks] = useState(() =>
    createStore<TasksState>(() => ({ ...NO_TASKS, loaded: false, error: undefined, reload: () => {} })),
  )
  useEffect(() => followTasks(projectId, tasks), [projectId, tasks])
  const agents = useAgents(projectId)
  const signals = useSignals(projectId)
  const scope = useMemo(
    () => ({ projectId, readOnly, tasks, agents, signals }),
    [projectId, readOnly, tasks, agents, signals],
  )
  return <ScopeContext value={scope}>{children}</ScopeContext>
}

export function useScope(): Scope {
  const scope = use(ScopeContext)
  if (!scope) throw new Error('This view belongs inside a project.')
  return scope
}

export function useTasks<Part>(select: (state: TasksState) => Part): Part {
  return useStore(useScope().tasks, select)
}

export function useTask(key: string | null | undefined): TaskSummary | undefined {
  return useTasks(({ byKey }) => (key ? byKey.get(key) : undefined))
}

/** The selected task's key, for as long as that task exists. */
export function useSelection(): string | null {
  const key = useNavigation(({ taskKey }) => taskKey)
  return useTasks(({ byKey }) => (key !== null && byKey.has(key) ? key : null))
}
