import { useRef } from 'react'
import { MusterError } from '../../src-main/contract/errors.ts'
import { useStored } from './stored.ts'
import { toast } from './toast.ts'

export interface Editor<Value> {
  /** Undefined while the dialog is closed. */
  value: Value | undefined
  open: (start: Value) => void
  change: (change: Partial<Value>) => void
  /**
   * The fields that the user has edited, so that saving leaves newer changes to the others alone. If an edited field has
   * also changed in `stored` since the dialog opened, it throws, but only the first time.
   */
  edits: (stored: Partial<Value> | undefined) => Partial<Value>
  save: (work: () => Promise<unknown>) => Promise<void>
  close: () => void
}

const differ = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b)

const pick = <Value>(from: Partial<Value>, fields: (keyof Value)[]): Partial<Value> =>
  Object.fromEntries(fields.map((field) => [field, from[field]])) as Partial<Value>

export function offerUndo(reopen: () => void): void {
  toast('Discarded your changes', { undo: reopen })
}

/** The state of a dialog with long text in it. It outlives a restart, and closing it unsaved can be undone. */
export function useEditor<Value extends object>(key: string): Editor<Value> {
  const [kept, keep] = useStored<{ value: Value; start?: Value; changed: boolean } | null>(`editor:${key}`, null)
  const saved = useRef(false)
  return {
    value: kept?.value,
    open: (value) => keep({ value, start: value, changed: false }),
    change: (change) => keep((latest) => latest && { ...latest, value: { ...latest.value, ...change }, changed: true }),
    edits(stored) {
      if (!kept) return {}
      const { value, start = { ...value, ...stored } } = kept
      const edited = (Object.keys(value) as (keyof Value)[]).filter((field) => differ(value[field], start[field]))
      const newer = edited.filter(
        (field) => stored && differ(stored[field], start[field]) && differ(stored[field], value[field]),
      )
      if (newer.length === 0) return pick(value, edited)
      keep({ ...kept, start: { ...start, ...pick(stored ?? {}, newer) } })
      throw new MusterError(
        'conflict',
        'What you edited has also been changed elsewhere since you opened this.',
        'Save again to replace that change, or cancel to keep it.',
      )
    },
    async save(work) {
      await work()
      saved.current = true
    },
    close() {
      if (kept?.changed && !saved.current) offerUndo(() => keep(kept))
      saved.current = false
      keep(undefined)
    },
  }
}
