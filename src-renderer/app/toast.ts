import { Toast } from '@base-ui/react/toast'
import { useState } from 'react'
import { type ErrorShape, toErrorShape } from '../../src-main/contract/errors.ts'

export const toastManager = Toast.createToastManager()

interface ToastOptions {
  undo?: () => unknown
  action?: { label: string; run: () => unknown }
}

export function toast(title: string, { undo, action = undo && { label: 'Undo', run: undo } }: ToastOptions = {}): void {
  const id = toastManager.add({
    title,
    timeout: action ? 10_000 : 4000,
    actionProps: action && {
      children: action.label,
      onClick() {
        toastManager.close(id)
        attempt(action.run)
      },
    },
  })
}

export function toastError(error: unknown): void {
  const { message, next } = toErrorShape(error)
  toastManager.add({ title: message, description: next, type: 'error', timeout: 12_000 })
}

/** Work has stopped, so this stays until it is dismissed. Many projects with one cause show it once. */
export function toastFault({ message, next }: ErrorShape): void {
  toastManager.add({ id: message, title: message, description: next, type: 'error', timeout: 0 })
}

/** Runs `work` from an event handler. A failure becomes a toast. */
export function attempt(work: () => unknown): void {
  void (async () => work())().catch(toastError)
}

/** Like `attempt`, and tells whether the work is under way: `const [save, saving] = useAction(...)`. */
export function useAction<Args extends unknown[]>(
  work: (...args: Args) => Promise<unknown>,
): [(...args: Args) => void, boolean] {
  const [busy, setBusy] = useState(false)
  function run(...args: Args): void {
    if (busy) return
    setBusy(true)
    attempt(() => work(...args).finally(() => setBusy(false)))
  }
  return [run, busy]
}

interface Submit {
  submit: (work: () => Promise<void>) => void
  busy: boolean
  error: ErrorShape | undefined
}

/** Runs a form's action and keeps a refusal to show beside the form, which stays as it was typed. */
export function useSubmit(): Submit {
  const [error, setError] = useState<ErrorShape>()
  const [submit, busy] = useAction(async (work: () => Promise<void>) => {
    setError(undefined)
    await work().catch((refusal: unknown) => setError(toErrorShape(refusal)))
  })
  return { submit, busy, error }
}
