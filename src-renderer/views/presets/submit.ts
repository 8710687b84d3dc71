import { useState } from 'react'
import { type ErrorShape, toErrorShape } from '../../../src-main/contract/errors.ts'
import { useAction } from '../../app/toast.ts'

interface Submit {
  submit: (work: () => Promise<void>) => void
  busy: boolean
  error: ErrorShape | undefined
}

/** Runs a dialog's action and keeps a refusal to show beside the form, which stays as it was typed. */
export function useSubmit(): Submit {
  const [error, setError] = useState<ErrorShape>()
  const [submit, busy] = useAction(async (work: () => Promise<void>) => {
    setError(undefined)
    await work().catch((refusal: unknown) => setError(toErrorShape(refusal)))
  })
  return { submit, busy, error }
}
