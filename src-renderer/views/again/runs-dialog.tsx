import { ChevronRight, Repeat } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type OutputChange, type SeriesRun, seriesTitle } from '../../../src-main/contract/again.ts'
import { count } from '../../../src-main/contract/format.ts'
import { openAgain } from '../../app/again.ts'
import { openProject } from '../../app/navigation.ts'
import { canRunAgain } from '../../app/project-actions.ts'
import { isMilestone } from '../../app/projects.ts'
import { useQuery } from '../../app/query.ts'
import { Button } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { formatClock, formatCost, formatDay } from '../../ui/format.ts'
import { Loaded } from '../../ui/states.tsx'
import { projectState, Status } from '../../ui/status.tsx'
import { Diff } from '../outputs/diff.tsx'

export function RunsDialog({ projectId, onClose }: { projectId: string; onClose: () => void }): ReactNode {
  const query = useQuery('series.runs', { projectId }, [isMilestone])
  const runs = query.data ?? []
  const [latest] = runs
  const isPriced = runs.every(({ costUsd }) => costUsd !== null)
  const total = isPriced && formatCost(runs.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0))
  const again = latest && canRunAgain(latest) && (
    <Button icon={Repeat} onClick={() => openAgain({ projectId: latest.id })}>
      Run again
    </Button>
  )
  return (
    <Dialog
      title={latest ? seriesTitle(latest.title) : 'Runs'}
      description={latest && `${count(runs.length, 'run')}${total ? `, ${total} in all` : ''}`}
      footer={again}
      onClose={onClose}
    >
      <Loaded query={query}>
        {() => (
          <ol aria-label="Runs" className="divide-y">
            {runs.map((run) => (
              <Run key={run.id} run={run} onOpen={onClose} />
            ))}
          </ol>
        )}
      </Loaded>
    </Dialog>
  )
}

function Run({ run, onOpen }: { run: SeriesRun; onOpen: () => void }): ReactNode {
  const { id, createdAt, costUsd, costEstimated, reusedTasks, tasksTotal, changes } = run
  const differing = changes.filter(({ change }) => change !== 'same')
  return (
    <li className="py-1.5">
      <button
        type="button"
        className="-mx-2 flex h-8 w-[calc(100%+1rem)] items-center gap-3 rounded-md px-2 text-left tabular-nums hover:bg-hover"
        onClick={() => {
          openProject(id)
          onOpen()
        }}
      >
        <span className="font-medium">
          {formatDay(createdAt)}, {formatClock(createdAt).replace(/(?<=\d:\d\d):\d\d/, '')}
        </span>
        <Status state={projectState(run)} className="text-sm" />
        <span className="grow text-right text-sm text-muted">
          {reusedTasks > 0 && `${reusedTasks} of ${count(tasksTotal, 'task')} reused`}
        </span>
        <span className="min-w-16 text-right">{formatCost(costUsd, costEstimated)}</span>
      </button>
      {differing.map((change) => (
        <Change key={change.path} projectId={id} {...change} />
      ))}
      {changes.length > differing.length && (
        <p className="text-sm leading-6 text-muted">{count(changes.length - differing.length, 'output')} unchanged</p>
      )}
    </li>
  )
}

function Change({ projectId, path, change }: OutputChange & { projectId: string }): ReactNode {
  const [open, setOpen] = useState(false)
  const parts = useQuery('series.compare', open ? { projectId, path } : null)
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        className="flex h-6 max-w-full items-center gap-1 text-sm text-muted hover:text-ink"
        onClick={() => setOpen(!open)}
      >
        <ChevronRight className={cx('size-3.5', open && 'rotate-90')} />
        <span className="truncate text-ink">{path}</span> {change}
      </button>
      {open && (
        <div className="mt-1 mb-2 rounded-lg border px-3 py-2">
          <Loaded query={parts}>{(data) => <Diff parts={data} />}</Loaded>
        </div>
      )}
    </>
  )
}
