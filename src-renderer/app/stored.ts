import { useCallback } from 'react'
import { create } from 'zustand'
import { call, isDesktop } from './client.ts'
import { useProjects } from './projects.ts'
import { attempt } from './toast.ts'

/** A value, or a function of the latest one, for a change that ends later than it began. */
type Setter<Value> = (next: Value | undefined | ((latest: Value) => Value)) => void

const values = new Map<string, unknown>()
const useRevision = create(() => 0)

/**
 * The desktop's local storage lies in the data folder and keeps traces of what is removed from it. So there, what is
 * typed in a project goes to the engine, which can delete it for good. Call this before the first render.
 */
export async function loadTyped(): Promise<void> {
  const typed = isDesktop ? await call('typed.list', {}) : {}
  for (const [key, value] of Object.entries(typed)) values.set(key, JSON.parse(value))
}

function read(key: string): unknown {
  if (!values.has(key)) values.set(key, JSON.parse(localStorage.getItem(key) ?? 'null'))
  return values.get(key)
}

function write(key: string, next: unknown, projectId = key.split(':').find(isProject)): void {
  values.set(key, next)
  useRevision.setState((revision) => revision + 1)
  const value = next === undefined || next === '' ? null : JSON.stringify(next)
  const inEngine = isDesktop && projectId !== undefined
  if (inEngine) attempt(() => call('typed.save', { projectId, key, value }))
  if (inEngine || value === null) localStorage.removeItem(key)
  else localStorage.setItem(key, value)
}

/** Changes what `useStored` keeps, from outside the view that shows it. */
export function changeStored<Value>(key: string, change: (latest: Value | undefined) => Value): void {
  write(key, change((read(key) ?? undefined) as Value | undefined))
}

const isProject = (id: string): boolean => useProjects.getState().byId.has(id)

/**
 * State that survives a restart: a draft, a pane's size. Setting `undefined` or an empty text forgets it.
 * It belongs to the project whose id is a part of `key`, or else to `projectId`.
 */
export function useStored<Value>(key: string, initial: Value, projectId?: string): [Value, Setter<Value>] {
  const value = useRevision(() => read(key)) as Value | undefined
  const start = JSON.stringify(initial)
  const set = useCallback<Setter<Value>>(
    (next) => write(key, next instanceof Function ? next((read(key) ?? JSON.parse(start)) as Value) : next, projectId),
    [key, start, projectId],
  )
  return [value ?? initial, set]
}

export function useDraft(key: string, projectId?: string): [string, (text: string) => void] {
  return useStored(`draft:${key}`, '', projectId)
}
