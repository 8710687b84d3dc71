import type { ReactNode } from 'react'
import { useSubmit } from '../app/toast.ts'
import { Button } from './button.tsx'
import { Dialog } from './dialog.tsx'
import { ErrorNotice } from './states.tsx'

interface FormDialogProps {
  title: string
  description?: string
  /** The main button's label. */
  action: string
  /** For what cannot be undone. */
  danger?: boolean
  size?: 'sm' | 'md'
  /** At the left of the buttons. */
  aside?: ReactNode
  save: () => Promise<unknown>
  onClose: () => void
  children?: ReactNode
}

/** Closes once `save` has succeeded. A refusal is shown in it, and what was typed stays. */
export function FormDialog({ action, danger, aside, save, onClose, children, ...look }: FormDialogProps): ReactNode {
  const { submit, busy, error } = useSubmit()
  const footer = (
    <>
      {aside && <div className="flex min-w-0 grow">{aside}</div>}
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
          {children}
          {error && (
            <div ref={reveal}>
              <ErrorNotice error={error} />
            </div>
          )}
        </>
      )}
    </Dialog>
  )
}

/** A long form scrolls, and its end may be out of sight. */
function reveal(notice: HTMLElement | null): void {
  notice?.scrollIntoView({ block: 'nearest' })
}
