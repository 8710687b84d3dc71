import { CalendarClock, Copy, FilePlus2, History, Package, Repeat, Trash2 } from 'lucide-react'
import { clip } from '../../src-main/contract/format.ts'
import { type ProjectSummary, UNDER_WAY } from '../../src-main/contract/projects.ts'
import type { MenuItem } from '../ui/menu.tsx'
import { openAgain, openRuns, startFromOutputs } from './again.ts'
import { call } from './client.ts'
import { exportProject } from './files.ts'
import { navigate, openProject, projectOf, useNavigation } from './navigation.ts'
import { toast } from './toast.ts'

export async function deleteProject({ id: projectId, title }: ProjectSummary): Promise<void> {
  const wasOpen = projectOf(useNavigation.getState().route) === projectId
  await call('projects.delete', { projectId })
  if (wasOpen) navigate({ view: 'new' })
  toast(`Moved “${clip(title, 60)}” to the trash`, {
    async undo() {
      await call('projects.restore', { projectId })
      if (wasOpen) openProject(projectId)
    },
  })
}

export const canRunAgain = ({ status, tasksTotal }: ProjectSummary): boolean =>
  status !== 'draft' && !UNDER_WAY.includes(status) && tasksTotal > 0

/** The items that the sidebar and the project's header share. */
export function copyItems(project: ProjectSummary): MenuItem[] {
  const projectId = project.id
  const duplicate = async (): Promise<void> => openProject((await call('projects.duplicate', { projectId })).id)
  return [
    canRunAgain(project) && { label: 'Run again', icon: Repeat, run: () => openAgain({ projectId }) },
    project.tasksTotal > 0 && {
      label: 'Make a routine…',
      icon: CalendarClock,
      run: () => navigate({ view: 'routines', at: projectId }),
    },
    project.seriesId !== null && { label: 'All runs', icon: History, run: () => openRuns(projectId) },
    { label: 'Duplicate', icon: Copy, run: duplicate },
    project.status === 'done' && {
      label: 'New project from its outputs',
      icon: FilePlus2,
      run: () => startFromOutputs(projectId),
    },
    { label: 'Export project…', icon: Package, run: () => exportProject(project) },
  ]
}

export function deleteItem(project: ProjectSummary, label = 'Delete'): MenuItem {
  return { label, icon: Trash2, danger: true, run: () => deleteProject(project) }
}
