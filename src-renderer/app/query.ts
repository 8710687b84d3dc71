import { useCallback, useEffect, useEffectEvent, useSyncExternalStore } from 'react'
import type { Topic } from '../../src-main/contract/events.ts'
import type { MethodInput, MethodName, MethodResult } from '../../src-main/contract/methods.ts'
import { call, subscribe, type WindowEvent } from './client.ts'
import { LOADING, reloader, type SnapshotState } from './snapshot.ts'

/**
 * What makes a query load again: a `changed` topic, `project` for `project.updated`, `task` for `task.updated`, or a
 * test of your own. Where the input has a `projectId`, the named ones count only for that project.
 */
export type Trigger = Topic | 'project' | 'task' | ((event: WindowEvent) => boolean)

export interface Query<Data> extends SnapshotState<Data> {
  reload: () => void
}

interface Entry {
  state: SnapshotState<unknown>
  watchers: Set<() => void>
  reload: () => void
}

/** Components that ask the same question share one answer, for as long as any of them is mounted. */
const entries = new Map<string, Entry>()

function watch(key: string, watcher: () => void): () => void {
  const entry = entries.get(key) ?? open(key)
  entry.watchers.add(watcher)
  return () => {
    entry.watchers.delete(watcher)
    if (entry.watchers.size === 0) entries.delete(key)
  }
}

function open(key: string): Entry {
  const [name, input] = JSON.parse(key) as [MethodName, MethodInput<MethodName>]
  const reload = reloader<unknown>(
    () => call(name, input),
    (change) => {
      entry.state = { ...entry.state, ...change }
      for (const watcher of entry.watchers) watcher()
    },
  )
  const entry: Entry = { state: LOADING, watchers: new Set(), reload }
  entries.set(key, entry)
  reload()
  return entry
}

/** Calls `listener` with each batch of events while the component is mounted. */
export function useEvents(listener: (events: WindowEvent[]) => void): void {
  const receive = useEffectEvent(listener)
  useEffect(() => subscribe((events) => receive(events)), [])
}

/** Loads a method's result and keeps it current. A null input loads nothing. */
export function useQuery<Name extends MethodName>(
  name: Name,
  input: MethodInput<Name> | null,
  triggers: readonly Trigger[] = [],
): Query<MethodResult<Name>> {
  const key = input ? JSON.stringify([name, input]) : ''
  const state = useSyncExternalStore(
    useCallback((watcher) => (key ? watch(key, watcher) : () => {}), [key]),
    () => entries.get(key)?.state ?? LOADING,
  )
  const reload = useCallback(() => entries.get(key)?.reload(), [key])
  const projectId = (input as { projectId?: string } | null)?.projectId
  useEvents((events) => {
    if (triggers.some((trigger) => events.some((event) => fires(trigger, event, projectId)))) reload()
  })
  return { ...(state as SnapshotState<MethodResult<Name>>), reload }
}

function fires(trigger: Trigger, event: WindowEvent, projectId: string | undefined): boolean {
  if (typeof trigger === 'function') return trigger(event)
  const concerns = (id: string | null): boolean => !projectId || id === null || id === projectId
  if (event.type === 'project.updated') return trigger === 'project' && concerns(event.project.id)
  if (event.type === 'task.updated') return trigger === 'task' && concerns(event.projectId)
  return event.type === 'changed' && event.topic === trigger && concerns(event.projectId)
}
