import type { ReactNode } from 'react'
import { useSubmit } from '../../app/toast.ts'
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
  const { submit, busy, error } = useSubmit()
  const footer = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button type="submit" variant="primary" busy={busy}>
        {action}
      </Button>
    </>
  )
  return (
    <Dialog {...dialog} onSubmit={() => submit(() => save().then(dialog.onClose))} footer={footer}>
      {children}
      {error && <ErrorNotice error={error} />}
    </Dialog>
  )
}
