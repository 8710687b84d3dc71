import { useCallback } from 'react'
import { create } from 'zustand'

const useValues = create<Record<string, unknown>>(() => ({}))
const parsed = new Map<string, unknown>()

function read(key: string): unknown {
  if (!parsed.has(key)) parsed.set(key, JSON.parse(localStorage.getItem(key) ?? 'null') ?? undefined)
  return parsed.get(key)
}

/** State that survives a restart: a draft, a pane's size. Setting `undefined` or an empty text forgets it. */
export function useStored<Value>(key: string, initial: Value): [Value, (value: Value | undefined) => void] {
  const value = useValues((values) => (key in values ? values[key] : read(key))) as Value | undefined
  const set = useCallback(
    (next: Value | undefined) => {
      useValues.setState({ [key]: next })
      if (next === undefined || next === '') localStorage.removeItem(key)
      else localStorage.setItem(key, JSON.stringify(next))
    },
    [key],
  )
  return [value ?? initial, set]
}

export function useDraft(key: string): [string, (text: string) => void] {
  return useStored(`draft:${key}`, '')
}
