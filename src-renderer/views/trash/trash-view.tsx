import { Trash2, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { Virtuoso } from 'react-virtuoso'
import type { ProjectSummary } from '../../../src-main/contract/projects.ts'
import { call } from '../../app/client.ts'
import { hrefOf, openProject } from '../../app/navigation.ts'
import { isMilestone } from '../../app/projects.ts'
import { useQuery } from '../../app/query.ts'
import { toast, useAction } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { formatDay } from '../../ui/format.ts'
import { Page } from '../../ui/page.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { projectState, Status } from '../../ui/status.tsx'

export function TrashView(): ReactNode {
  const trashed = useQuery('projects.list', { trashed: true }, [isMilestone])
  return (
    <Page title="Trash">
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
              itemContent={(_, project) => <Row project={project} />}
            />
          )
        }
      </Loaded>
    </Page>
  )
}

function Row({ project }: { project: ProjectSummary }): ReactNode {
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
    </div>
  )
}
