import type { ReactNode } from 'react'
import { call } from '../../app/client.ts'
import { baseName } from '../../app/files.ts'
import { openProject } from '../../app/navigation.ts'
import { FormDialog } from '../../ui/form-dialog.tsx'
import type { ProjectFile } from './file-actions.ts'

export interface Detachment {
  /** An attached file, or the attached folder that it is in. */
  path: string
  replacement?: string
}

interface DetachProps extends ProjectFile, Detachment {
  onClose: () => void
}

export function DetachDialog({ onClose, ...request }: DetachProps): ReactNode {
  const { projectId, path, replacement } = request
  async function detach(): Promise<void> {
    const at = await call('files.detach', request)
    openProject(projectId, { tab: 'outputs', at: at ?? undefined })
  }
  return (
    <FormDialog
      danger
      size="sm"
      title={replacement ? `Replace ${baseName(path)} with ${baseName(replacement)}?` : `Remove ${baseName(path)}?`}
      description="The project's copy is deleted for good, and the tasks that read it become out of date. What they read of it stays in the trace."
      action={replacement ? 'Replace' : 'Remove'}
      save={detach}
      onClose={onClose}
    />
  )
}
