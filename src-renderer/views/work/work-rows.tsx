import { CalendarClock, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import type { RunPreview } from '../../../src-main/contract/plans.ts'
import type { ProjectSummary } from '../../../src-main/contract/projects.ts'
import type { DueItem } from '../../../src-main/contract/work.ts'
import { call } from '../../app/client.ts'
import { openProject } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { toast, useAction } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { formatDay, formatEstimate } from '../../ui/format.ts'
import { projectState, type State, Status } from '../../ui/status.tsx'

interface RowProps {
  title: string
  problem?: string | null
  detail: ReactNode
  state: State
  open: () => void
  children?: ReactNode
}

function Row({ title, problem, detail, state, open, children }: RowProps): ReactNode {
  return (
    <article aria-label={title} className="card flex items-center gap-4 py-2.5 pr-3 pl-4">
      <div className="flex min-w-0 grow flex-col items-start">
        <button type="button" onClick={open} className="max-w-full cursor-pointer truncate font-medium hover:underline">
          {title}
        </button>
        {problem && <p className="line-clamp-2 text-sm wrap-anywhere text-muted">{problem}</p>}
        <p className="min-h-4 text-sm text-muted">{detail}</p>
      </div>
      <Status state={state} className="text-sm" />
      {children}
    </article>
  )
}

function describe({ keep, run, held, cost }: RunPreview): string {
  const left = run.length + held.length
  return [
    keep.length > 0 && `${count(keep.length, 'finished task')} kept`,
    left > 0 && `${count(left, 'task')} to go`,
    left > 0 && formatEstimate(cost),
  ]
    .filter(Boolean)
    .join(' · ')
}

/** A plan to start, or a run to continue. */
export function ProjectRow({ project }: { project: ProjectSummary }): ReactNode {
  const { id: projectId, title } = project
  const isNew = project.status === 'draft' && project.tasksTotal > 0
  const preview = useQuery('projects.resume', project.tasksTotal > 0 ? { projectId } : null, ['project']).data
  const open = (): void => openProject(projectId)
  const [run, busy] = useAction(async () => {
    await call(isNew ? 'projects.start' : 'projects.continue', { projectId })
    toast(`“${title}” is running`, { action: { label: 'Open', run: open } })
  })
  return (
    <Row
      title={title}
      problem={project.problem}
      detail={preview && describe(preview)}
      state={projectState(project)}
      open={open}
    >
      <Button icon={Play} busy={busy} onClick={run}>
        {isNew ? 'Start' : 'Continue'}
      </Button>
    </Row>
  )
}

export function DueRow({
  item: { projectId, projectTitle, taskKey, title, due, overdue },
}: {
  item: DueItem
}): ReactNode {
  return (
    <Row
      title={title}
      detail={taskKey === null ? 'The whole project' : projectTitle}
      state={{
        icon: CalendarClock,
        tone: overdue ? 'fail' : 'idle',
        word: `${overdue ? 'Overdue since' : 'Due'} ${formatDay(due)}`,
      }}
      open={() => openProject(projectId, { taskKey: taskKey ?? undefined })}
    />
  )
}
