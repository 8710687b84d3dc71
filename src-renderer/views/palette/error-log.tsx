import type { ReactNode } from 'react'
import { copy } from '../../app/clipboard.ts'
import { useQuery } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'

export function ErrorLog({ onClose }: { onClose: () => void }): ReactNode {
  const { data, error } = useQuery('log.read', {})
  const newestFirst = data?.text
    .split(/^(?=\d)/m)
    .toReversed()
    .join('\n')
  return (
    <Dialog
      title="Error log"
      description="Muster's internal errors, for a bug report. The log holds no keys and none of your text."
      size={newestFirst ? 'lg' : 'md'}
      onClose={onClose}
      footer={newestFirst && <Button onClick={() => attempt(() => copy(newestFirst))}>Copy</Button>}
    >
      {newestFirst ? (
        <>
          <pre className="rounded-md border bg-sunken p-3 font-mono text-xs wrap-anywhere whitespace-pre-wrap">
            {newestFirst}
          </pre>
          <p className="mt-2 text-sm wrap-anywhere text-muted">{data?.path}</p>
        </>
      ) : (
        <p className="text-muted">{error?.message ?? (data && 'No error has been logged.')}</p>
      )}
    </Dialog>
  )
}
