import type { ComponentProps, DragEvent, ReactNode } from 'react'
import { type SavedPreset, toTeamFile } from '../../../src-main/contract/presets.ts'
import { call } from '../../app/client.ts'
import { DropZone } from '../../ui/drop-zone.tsx'
import { openReview, reviewPaths } from './dialogs.ts'

const CARD = 'application/x-muster-preset'

/** One drag serves both ways: a zone in the window reads the id, and the desktop takes the file. */
export function startCardDrag({ dataTransfer, currentTarget }: DragEvent, { id, preset }: SavedPreset): void {
  const { name, text } = toTeamFile(preset)
  dataTransfer.setDragImage(currentTarget.closest('li') ?? currentTarget, 24, 24)
  dataTransfer.effectAllowed = 'copy'
  dataTransfer.setData(CARD, id)
  dataTransfer.setData('DownloadURL', `application/json:${name}:data:application/json,${encodeURIComponent(text)}`)
}

interface TeamDropZoneProps extends ComponentProps<'div'> {
  /** The project whose team a drop adds to. Without one, a drop starts a new project. */
  projectId?: string
  /** What a drop would do. Without it the zone is only outlined. */
  label?: string
  takes?: 'all' | 'cards' | 'files'
}

/** Opens the review for a preset card, or for the files and folders of a team. */
export function TeamDropZone({ projectId, takes = 'all', ...rest }: TeamDropZoneProps): ReactNode {
  async function takeCard(id: string): Promise<void> {
    const { preset } = await call('presets.find', { name: id })
    openReview({ preset, intent: 'use', projectId })
  }
  return (
    <DropZone
      data-takes-teams={takes === 'cards' ? undefined : ''}
      onPaths={takes === 'cards' ? undefined : (paths) => reviewPaths(paths, projectId)}
      onData={takes === 'files' ? undefined : { [CARD]: takeCard }}
      {...rest}
    />
  )
}
