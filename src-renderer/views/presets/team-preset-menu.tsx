import { BookmarkPlus, FileUp, FolderUp } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { useAgents } from '../../app/data.ts'
import { useQuery } from '../../app/query.ts'
import { Menu, type MenuItem } from '../../ui/menu.tsx'
import { importTeam, openReview, saveCurrentTeam } from './dialogs.ts'

export function importItems(projectId?: string): MenuItem[] {
  return [
    { label: 'Import files…', icon: FileUp, run: () => importTeam('files', projectId) },
    { label: 'Import a folder…', icon: FolderUp, run: () => importTeam('folder', projectId) },
  ]
}

/** Does by keyboard what a drop on a team does, and saves the team. */
export function TeamPresetMenu({ projectId, trigger }: { projectId: string; trigger: ReactElement }): ReactNode {
  const presets = useQuery('presets.list', {}, ['presets']).data ?? []
  const hasAgents = [...useAgents(projectId).values()].some(({ archived }) => !archived)
  return (
    <Menu
      align="start"
      trigger={trigger}
      items={[
        hasAgents && { label: 'Save current team…', icon: BookmarkPlus, run: () => saveCurrentTeam(projectId) },
        ...importItems(projectId),
        'separator',
        ...presets.map(({ preset }) => ({
          label: `Add ${preset.name}…`,
          run: () => openReview({ preset, intent: 'use', projectId }),
        })),
      ]}
    />
  )
}
