import type { ReactNode } from 'react'
import { useSubmit } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { ErrorNotice } from '../../ui/states.tsx'

interface FormDialogProps {
  title: string
  description?: string
  /** The main button's label. */
  action: string
  /** For what cannot be undone. */
  danger?: boolean
  size?: 'sm' | 'md'
  save: () => Promise<unknown>
  onClose: () => void
  children?: ReactNode
}

/** Closes once `save` has succeeded. A refusal is shown in it, and what was typed stays. */
export function FormDialog({ action, danger, save, onClose, children, ...look }: FormDialogProps): ReactNode {
  const { submit, busy, error } = useSubmit()
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={busy}>
        {action}
      </Button>
    </>
  )
  return (
    <Dialog {...look} onClose={onClose} onSubmit={() => submit(() => save().then(onClose))} footer={footer}>
      {(children ?? error) && (
        <>
          {error && <ErrorNotice error={error} />}
          {children}
        </>
      )}
    </Dialog>
  )
}
