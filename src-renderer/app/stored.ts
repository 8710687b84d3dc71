import { useCallback } from 'react'
import { create } from 'zustand'

/** A value, or a function of the latest one, for a change that ends later than it began. */
type Setter<Value> = (next: Value | undefined | ((latest: Value) => Value)) => void

const values = new Map<string, unknown>()
const useRevision = create(() => 0)

function read(key: string): unknown {
  if (!values.has(key)) values.set(key, JSON.parse(localStorage.getItem(key) ?? 'null'))
  return values.get(key)
}

function write(key: string, value: unknown): void {
  values.set(key, value)
  useRevision.setState((revision) => revision + 1)
  if (value === undefined || value === '') localStorage.removeItem(key)
  else localStorage.setItem(key, JSON.stringify(value))
}

/** State that survives a restart: a draft, a pane's size. Setting `undefined` or an empty text forgets it. */
export function useStored<Value>(key: string, initial: Value): [Value, Setter<Value>] {
  const value = useRevision(() => read(key)) as Value | undefined
  const start = JSON.stringify(initial)
  const set = useCallback<Setter<Value>>(
    (next) => write(key, next instanceof Function ? next((read(key) ?? JSON.parse(start)) as Value) : next),
    [key, start],
  )
  return [value ?? initial, set]
}

export function useDraft(key: string): [string, (text: string) => void] {
  return useStored(`draft:${key}`, '')
}
