import { Copy, Download, Pencil, Play, Trash2, Workflow } from 'lucide-react'
import type { DragEvent, ReactNode } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import { type PresetAgent, type SavedPreset, toTeamFile } from '../../../src-main/contract/presets.ts'
import { call, isDesktop } from '../../app/client.ts'
import { saveText } from '../../app/files.ts'
import { attempt, toast } from '../../app/toast.ts'
import { Avatar } from '../../ui/avatar.tsx'
import { Badge } from '../../ui/badge.tsx'
import { IconButton } from '../../ui/button.tsx'
import { ContextMenu, Menu, type MenuItem } from '../../ui/menu.tsx'
import { openReview } from './dialogs.ts'
import { startCardDrag } from './team-drop-zone.tsx'

const FACES = 4

export function Faces({ agents }: { agents: PresetAgent[] }): ReactNode {
  return (
    <div className="flex items-center gap-1">
      {agents.slice(0, FACES).map(({ key, name, color }) => (
        <Avatar key={key} name={name} color={color} />
      ))}
      <span className="sr-only">{count(agents.length, 'agent')}</span>
      {agents.length > FACES && <span className="text-sm text-muted">+{agents.length - FACES}</span>}
    </div>
  )
}

export function PresetCard({ saved }: { saved: SavedPreset }): ReactNode {
  const { id, builtIn, preset } = saved
  const { name, description, agents, plan } = preset
  const savedId = builtIn ? undefined : id
  const review = (): void => openReview({ preset, intent: 'use', savedId })

  async function exportFile(): Promise<void> {
    const file = toTeamFile(preset)
    await saveText(file.name, file.text)
  }

  /** Not every desktop takes a file from a page's own drag, but all take one from the system's. */
  function dragFile(event: DragEvent): void {
    event.preventDefault()
    attempt(() => call('host.dragText', toTeamFile(preset)))
  }

  async function remove(): Promise<void> {
    await call('presets.remove', { id })
    toast(`Deleted “${name}”`, { undo: () => call('presets.save', { preset }) })
  }

  const items: MenuItem[] = [
    { label: 'Use in a project…', icon: Play, run: review },
    !builtIn && { label: 'Edit or rename…', icon: Pencil, run: () => openReview({ preset, intent: 'save', savedId }) },
    { label: 'Edit a copy…', icon: Copy, run: () => openReview({ preset, intent: 'save' }) },
    { label: 'Export…', icon: Download, run: exportFile },
    !builtIn && { label: 'Delete', icon: Trash2, danger: true, run: remove },
  ]
  return (
    <ContextMenu items={items}>
      <li className="card relative flex flex-col gap-1 p-3.5 transition-colors hover:border-line-strong">
        <div className="flex items-center gap-2">
          <Faces agents={agents} />
          {plan && <Badge icon={Workflow}>{count(plan.tasks.length, 'task')}</Badge>}
        </div>
        <button
          type="button"
          draggable
          onDragStart={(event) => startCardDrag(event, saved)}
          onClick={review}
          className="mt-1.5 cursor-grab truncate text-left font-medium outline-none after:absolute after:inset-0 after:rounded-lg focus-visible:after:ring-2 focus-visible:after:ring-accent"
        >
          {name}
        </button>
        <p className="line-clamp-3 wrap-break-word text-muted">
          {description ?? agents.map(({ role }) => role).join(', ')}
        </p>
        <div className="absolute top-3 right-2 flex">
          {isDesktop && (
            <IconButton
              icon={Download}
              label={`Export ${name}, or drag this out as a file`}
              draggable
              onDragStart={dragFile}
              onClick={() => attempt(exportFile)}
            />
          )}
          <Menu label={`More for ${name}`} items={items} />
        </div>
      </li>
    </ContextMenu>
  )
}
