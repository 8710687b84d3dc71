import { useRef } from 'react'
import { useStored } from './stored.ts'
import { toast } from './toast.ts'

export interface Editor<Value> {
  /** Undefined while the dialog is closed. */
  value: Value | undefined
  open: (start: Value) => void
  change: (change: Partial<Value>) => void
  save: (work: () => Promise<unknown>) => Promise<void>
  close: () => void
}

export function offerUndo(reopen: () => void): void {
  toast('Discarded your changes', { undo: reopen })
}

/** The state of a dialog with long text in it. It outlives a restart, and closing it unsaved can be undone. */
export function useEditor<Value extends object>(key: string): Editor<Value> {
  const [kept, keep] = useStored<{ value: Value; changed: boolean } | null>(`editor:${key}`, null)
  const saved = useRef(false)
  return {
    value: kept?.value,
    open: (value) => keep({ value, changed: false }),
    change: (change) => keep((latest) => latest && { value: { ...latest.value, ...change }, changed: true }),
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
