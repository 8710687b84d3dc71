import { Copy, Download, ExternalLink, FolderOpen } from 'lucide-react'
import type { HTMLAttributes } from 'react'
import { MusterError } from '../../../src-main/contract/errors.ts'
import type { Preview } from '../../../src-main/contract/files.ts'
import { count } from '../../../src-main/contract/format.ts'
import { call, isDesktop } from '../../app/client.ts'
import { copy } from '../../app/clipboard.ts'
import { baseName, exportFile } from '../../app/files.ts'
import { attempt, toast } from '../../app/toast.ts'
import type { MenuItem } from '../../ui/menu.tsx'

export interface ProjectFile {
  projectId: string
  path: string
}

/** The file as it is now, or as it was in a version. */
export type FileAt = ProjectFile & { versionId?: number }

export function fileActions(file: ProjectFile): MenuItem[] {
  return [
    isDesktop && { label: 'Open', icon: ExternalLink, run: () => call('host.open', file) },
    isDesktop && { label: 'Show in folder', icon: FolderOpen, run: () => call('host.reveal', file) },
    { label: isDesktop ? 'Export…' : 'Download', icon: Download, run: () => exportFile(file.projectId, file.path) },
    { label: 'Copy text', icon: Copy, run: () => copyText(file) },
  ]
}

/** Lets an element be dragged to the desktop or another program as the file itself. */
export function dragOut(file: ProjectFile): Pick<HTMLAttributes<HTMLElement>, 'draggable' | 'onDragStart'> {
  return {
    draggable: isDesktop,
    onDragStart(event) {
      event.preventDefault()
      if (isDesktop) attempt(() => call('host.dragOut', file))
    },
  }
}

export async function attachFiles(projectId: string, paths: string[]): Promise<void> {
  if (paths.length === 0) return
  const [first = '', ...rest] = await call('files.attach', { projectId, paths })
  toast(`Attached ${baseName(first)}${rest.length > 0 ? ` and ${count(rest.length, 'other')}` : ''}`)
}

async function copyText(file: ProjectFile): Promise<void> {
  const text = wholeText(await call('files.preview', file))
  if (text === undefined) {
    throw new MusterError('limit', `${baseName(file.path)} cannot be copied as text from here.`, 'Export it instead.')
  }
  await copy(text)
}

/** Part of a file is never passed off as all of it. Tables become what a spreadsheet pastes. */
function wholeText(preview: Preview): string | undefined {
  if ('text' in preview) return preview.cut ? undefined : preview.text
  if (preview.kind !== 'tables' || preview.tables.some(({ rows, totalRows }) => rows.length < totalRows))
    return undefined
  const line = (row: string[]): string => row.map((cell) => cell.replaceAll(/\s+/g, ' ')).join('\t')
  return preview.tables.map(({ rows }) => rows.map(line).join('\n')).join('\n\n')
}
