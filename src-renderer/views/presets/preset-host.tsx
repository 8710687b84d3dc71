import { lazy, type ReactNode, Suspense, useEffect } from 'react'
import { isTeamFileName } from '../../../src-main/contract/presets.ts'
import { useCommand } from '../../app/commands.ts'
import { droppedPaths } from '../../app/files.ts'
import { projectOf, useNavigation } from '../../app/navigation.ts'
import { useProjects } from '../../app/projects.ts'
import { useEvents } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { importTeam, reviewPaths, useDialogs } from './dialogs.ts'

const ReviewDialog = lazy(async () => ({ default: (await import('./review-dialog.tsx')).ReviewDialog }))
const SaveGenerator = lazy(async () => ({ default: (await import('./save-generator.tsx')).SaveGenerator }))

/** Mounted once. It shows the review over any view, and opens it for a `.team.json` from anywhere. */
export function PresetHost(): ReactNode {
  const { review, planToSave, opening } = useDialogs()
  useCommand({ id: 'import-team-files', label: 'Import a team from files', run: () => importTeam('files') })
  useCommand({ id: 'import-team-folder', label: 'Import a team from a folder', run: () => importTeam('folder') })
  useEvents((events) => {
    attempt(() => reviewPaths(events.flatMap((event) => (event.type === 'open.files' ? event.paths : []))))
  })
  useEffect(() => {
    addEventListener('dragover', allowFiles)
    addEventListener('drop', takeTeamFiles, true)
    return () => {
      removeEventListener('dragover', allowFiles)
      removeEventListener('drop', takeTeamFiles, true)
    }
  }, [])
  return (
    <Suspense key={opening}>
      {review && <ReviewDialog review={review} />}
      {planToSave && <SaveGenerator {...planToSave} />}
    </Suspense>
  )
}

/** The names of files are not known until they are dropped. */
function allowFiles(event: DragEvent): void {
  if (event.dataTransfer?.types.includes('Files')) event.preventDefault()
}

function takeTeamFiles(event: DragEvent): void {
  const { dataTransfer, target } = event
  if (!dataTransfer?.types.includes('Files')) return
  const inside = (selector: string): boolean => target instanceof Element && target.closest(selector) !== null
  const names = Array.from(dataTransfer.files, ({ name }) => name)
  if (inside('[data-takes-teams]') || !names.some(isTeamFileName)) return
  // A drop zone below leaves a claimed drop alone, so a team by itself does not also become an attachment.
  if (names.every(isTeamFileName)) event.preventDefault()
  const open = useProjects.getState().byId.get(projectOf(useNavigation.getState().route) ?? '')
  const projectId = open?.mode === 'agents' && !open.trashed && inside('main') ? open.id : undefined
  attempt(async () => reviewPaths((await droppedPaths(dataTransfer)).filter(isTeamFileName), projectId))
}
