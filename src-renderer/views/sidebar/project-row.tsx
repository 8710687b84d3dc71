import { Ellipsis, Pencil, Repeat } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { seriesTitle } from '../../../src-main/contract/again.ts'
import type { ProjectSummary } from '../../../src-main/contract/projects.ts'
import { call } from '../../app/client.ts'
import { copyItems, deleteItem, deleteProject } from '../../app/project-actions.ts'
import { useProjectSummary } from '../../app/projects.ts'
import { attempt } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Field, Input } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { ContextMenu, Menu, type MenuItem } from '../../ui/menu.tsx'
import { projectState, WithStatus } from '../../ui/status.tsx'
import { TeamDropZone } from '../presets/team-drop-zone.tsx'
import { NavLink } from './nav-link.tsx'

/** A series has one row, which stands for its latest run. */
export function ProjectRow({ runs, current }: { runs: string[]; current: boolean }): ReactNode {
  const [projectId = ''] = runs
  const project = useProjectSummary(projectId)
  const [renaming, setRenaming] = useState(false)
  if (!project) return null
  const isSeries = runs.length > 1
  const rename = { label: 'Rename', icon: Pencil, keys: 'F2', run: () => setRenaming(true) }
  const items: MenuItem[] = [
    rename,
    ...copyItems(project),
    'separator',
    deleteItem(project, isSeries ? 'Delete the latest run' : undefined),
  ]

  return (
    <div className="px-2 pb-px">
      <TakesTeams project={project}>
        <ContextMenu items={items}>
          <div className="group relative">
            <NavLink
              to={{ view: 'project', projectId }}
              current={current}
              tabIndex={-1}
              title={project.title}
              className="group-focus-within:pr-7 group-hover:pr-7 group-has-data-popup-open:pr-7"
              onKeyDown={({ key }) => {
                if (key === 'F2') setRenaming(true)
                if (key === 'Delete') attempt(() => deleteProject(project))
              }}
            >
              <WithStatus state={projectState(project)}>
                {isSeries ? seriesTitle(project.title) : project.title}
              </WithStatus>
              {isSeries && (
                <span className="ml-auto flex shrink-0 items-center gap-1 text-xs text-muted tabular-nums">
                  <Repeat className="size-3" />
                  {runs.length}
                  <span className="sr-only"> runs</span>
                </span>
              )}
            </NavLink>
            <div className="invisible absolute top-0.5 right-0.5 flex group-focus-within:visible group-hover:visible has-data-popup-open:visible">
              <Menu
                items={items}
                align="start"
                trigger={
                  <Button variant="ghost" size="sm" icon={Ellipsis} aria-label={`Actions for ${project.title}`} />
                }
              />
            </div>
          </div>
        </ContextMenu>
      </TakesTeams>
      {renaming && <RenameDialog project={project} onClose={() => setRenaming(false)} />}
    </div>
  )
}

function TakesTeams({ project, children }: { project: ProjectSummary; children: ReactNode }): ReactNode {
  if (project.mode === 'chat') return children
  return (
    <TeamDropZone projectId={project.id} className="rounded-md">
      {children}
    </TeamDropZone>
  )
}

function RenameDialog({ project, onClose }: { project: ProjectSummary; onClose: () => void }): ReactNode {
  const [title, setTitle] = useState(project.title)
  return (
    <FormDialog
      title="Rename project"
      size="sm"
      onClose={onClose}
      action="Rename"
      save={() => call('projects.update', { projectId: project.id, title })}
    >
      <Field label="Title">
        <Input
          required
          pattern=".*\S.*"
          value={title}
          maxLength={200}
          onChange={(event) => setTitle(event.target.value)}
          onFocus={(event) => event.target.select()}
        />
      </Field>
    </FormDialog>
  )
}
