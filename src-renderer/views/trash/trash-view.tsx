import { Trash2, Undo2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Virtuoso } from 'react-virtuoso'
import { clip, count } from '../../../src-main/contract/format.ts'
import type { ProjectSummary } from '../../../src-main/contract/projects.ts'
import { call } from '../../app/client.ts'
import { hrefOf, openProject } from '../../app/navigation.ts'
import { isMilestone } from '../../app/projects.ts'
import { useQuery } from '../../app/query.ts'
import { toast, useAction } from '../../app/toast.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { formatDay } from '../../ui/format.ts'
import { Page } from '../../ui/page.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { projectState, Status } from '../../ui/status.tsx'

export function TrashView(): ReactNode {
  const trashed = useQuery('projects.list', { trashed: true }, [isMilestone, 'trash'])
  /** The projects that the user is asked about. One that comes into the trash meanwhile is not among them. */
  const [doomed, setDoomed] = useState<ProjectSummary[]>()
  const all = trashed.data ?? []
  const empty = all.length > 0 && (
    <Button icon={Trash2} onClick={() => setDoomed(all)}>
      Empty trash
    </Button>
  )
  return (
    <Page title="Trash" actions={empty}>
      {doomed && <EraseDialog projects={doomed} onClose={() => setDoomed(undefined)} />}
      <Loaded query={trashed}>
        {(projects) =>
          projects.length === 0 ? (
            <Empty icon={Trash2} title="The trash is empty">
              A deleted project stays here with its files and chats, to read or to restore.
            </Empty>
          ) : (
            <Virtuoso
              // The rows hold the stops for Tab, and the list scrolls to them.
              tabIndex={-1}
              className="outline-none"
              data={projects}
              computeItemKey={(_, { id }) => id}
              itemContent={(_, project) => <Row project={project} onErase={() => setDoomed([project])} />}
            />
          )
        }
      </Loaded>
    </Page>
  )
}

function EraseDialog({ projects, onClose }: { projects: ProjectSummary[]; onClose: () => void }): ReactNode {
  const [first, second] = projects
  return (
    <FormDialog
      danger
      size="sm"
      title={`Delete ${second ? count(projects.length, 'project') : `“${clip(first?.title ?? '', 60)}”`} for good?`}
      description="Files, versions, chats and traces are all removed from this computer. This cannot be undone."
      action="Delete for good"
      save={() => call('trash.empty', { projectIds: projects.map(({ id }) => id) })}
      onClose={onClose}
    />
  )
}

function Row({ project, onErase }: { project: ProjectSummary; onErase: () => void }): ReactNode {
  const [restore, restoring] = useAction(async () => {
    await call('projects.restore', { projectId: project.id })
    toast(`Restored “${project.title}”`, { action: { label: 'Open', run: () => openProject(project.id) } })
  })
  return (
    <div className="flex h-10 items-center gap-3 border-b pr-3 pl-5">
      <a href={hrefOf({ view: 'project', projectId: project.id })} className="truncate hover:underline">
        {project.title}
      </a>
      <Status state={projectState(project)} className="ml-auto text-sm" />
      <span className="shrink-0 text-sm text-muted">Created {formatDay(project.createdAt)}</span>
      <Button size="sm" icon={Undo2} busy={restoring} onClick={restore}>
        Restore
      </Button>
      <IconButton size="sm" icon={Trash2} label="Delete for good" onClick={onErase} />
    </div>
  )
}
