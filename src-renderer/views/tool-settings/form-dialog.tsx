import { type ReactNode, useState } from 'react'
import { type ErrorShape, toErrorShape } from '../../../src-main/contract/errors.ts'
import { useAction } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { ErrorNotice } from '../../ui/states.tsx'

interface FormDialogProps {
  title: string
  description: string
  /** The main button's label. */
  action: string
  save: () => Promise<unknown>
  onClose: () => void
  children?: ReactNode
}

/** Closes once `save` has worked, and otherwise shows why under the fields. */
export function FormDialog({ action, save, children, ...dialog }: FormDialogProps): ReactNode {
  const [error, setError] = useState<ErrorShape>()
  const [submit, busy] = useAction(() => {
    setError(undefined)
    return save().then(dialog.onClose, (thrown: unknown) => setError(toErrorShape(thrown)))
  })
  const footer = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button type="submit" variant="primary" busy={busy}>
        {action}
      </Button>
    </>
  )
  return (
    <Dialog {...dialog} onSubmit={submit} footer={footer}>
      {children}
      {error && <ErrorNotice error={error} />}
    </Dialog>
  )
}
