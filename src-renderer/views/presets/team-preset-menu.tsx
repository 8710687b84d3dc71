import { BookmarkPlus, FileUp, FolderUp, ArrowDownUp } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAgents } from '../../app/data.ts'
import { useQuery } from '../../app/query.ts'
import { Button } from '../../ui/button.tsx'
import { Menu, type MenuItem } from '../../ui/menu.tsx'
import { importTeam, openReview, saveCurrentTeam } from './dialogs.ts'

export function importItems(projectId?: string): MenuItem[] {
  return [
    { label: 'Import files…', icon: FileUp, run: () => importTeam('files', projectId) },
    { label: 'Import a folder…', icon: FolderUp, run: () => importTeam('folder', projectId) },
  ]
}

/** Does by keyboard what a drop on a team does, and saves the team. */
export function TeamPresetMenu({ projectId }: { projectId: string }): ReactNode {
  const presets = useQuery('presets.list', {}, ['presets']).data ?? []
  const hasAgents = [...useAgents(projectId).values()].some(({ archived }) => !archived)
  return (
    <Menu
      align="start"
      trigger={
        <Button variant="ghost" icon={ArrowDownUp}>
          Import or save team
        </Button>
      }
      items={[
        {
          label: 'Save current team…',
          icon: BookmarkPlus,
          disabled: !hasAgents,
          run: () => saveCurrentTeam(projectId),
        },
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
