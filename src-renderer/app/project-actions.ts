import { Copy, Package, Repeat, Trash2 } from 'lucide-react'
import { clip } from '../../src-main/contract/format.ts'
import { type ProjectSummary, UNDER_WAY } from '../../src-main/contract/projects.ts'
import type { MenuItem } from '../ui/menu.tsx'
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

/** The items that the sidebar and the project's header share. */
export function copyItems(project: ProjectSummary): MenuItem[] {
  const duplicate = async (again: boolean): Promise<void> =>
    openProject((await call('projects.duplicate', { projectId: project.id, again })).id)
  const hasEnded = project.status !== 'draft' && !UNDER_WAY.includes(project.status)
  return [
    { label: 'Duplicate', icon: Copy, run: () => duplicate(false) },
    hasEnded && project.tasksTotal > 0 && { label: 'Run again', icon: Repeat, run: () => duplicate(true) },
    { label: 'Export project…', icon: Package, run: () => exportProject(project) },
  ]
}

export function deleteItem(project: ProjectSummary): MenuItem {
  return { label: 'Delete', icon: Trash2, danger: true, run: () => deleteProject(project) }
}
