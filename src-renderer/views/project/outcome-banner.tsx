import { Check, CircleSlash, History, ScanEye, Sparkles, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import { OUTCOMES } from '../../../src-main/contract/outcome.ts'
import { failedToPlan, type ProjectSummary, UNDER_WAY } from '../../../src-main/contract/projects.ts'
import { call } from '../../app/client.ts'
import { openProject, type ProjectTab, selectTask } from '../../app/navigation.ts'
import { toastError } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Notice } from '../../ui/notice.tsx'
import { RunDialog } from './run-dialog.tsx'
import { useSelection, useTasks } from './scope.tsx'

interface OutcomeProps {
  project: ProjectSummary
  tab: ProjectTab
  outputs: number
}

/** What the pill has no room to say about where the project stands. */
export function OutcomeBanner({ project, tab, outputs }: OutcomeProps): ReactNode {
  const { status, problem, outcome, hold } = project
  const stale = useTasks(({ byKey }) => [...byKey.values()].filter((task) => task.stale).length)
  const failed = useTasks(({ byKey }) => [...byKey.values()].find((task) => task.status === 'failed')?.key)
  const selected = useSelection()
  const [rerunning, setRerunning] = useState(false)
  const toOutputs = outputs > 0 && tab !== 'outputs' && (
    <Button
      size="sm"
      variant={problem ? 'secondary' : 'primary'}
      onClick={() => openProject(project.id, { tab: 'outputs' })}
    >
      Open the {outputs === 1 ? 'output' : 'outputs'}
    </Button>
  )

  if (project.trashed) return <Notice icon={Trash2}>This project is in the trash. Restore it to make changes.</Notice>
  if (stale > 0 && (hold === 'paused' || !UNDER_WAY.includes(status))) {
    const rerun = (
      <Button size="sm" onClick={() => setRerunning(true)}>
        Rerun what changed
      </Button>
    )
    return (
      <Notice tone="need" icon={History} action={rerun}>
        {count(stale, 'task is', 'tasks are')} out of date after your changes.
        {rerunning && <RunDialog stale onClose={() => setRerunning(false)} />}
      </Notice>
    )
  }
  if (failedToPlan(project)) {
    const accept = (): void => void call('plans.useOneTask', { projectId: project.id }).catch(toastError)
    const offer = (
      <Button size="sm" onClick={accept}>
        Do it as one task
      </Button>
    )
    return (
      <Notice tone="fail" action={offer}>
        {problem}
      </Notice>
    )
  }
  if (problem && !UNDER_WAY.includes(status)) {
    const toFailure = failed !== undefined && selected === null && (
      <Button size="sm" onClick={() => selectTask(failed)}>
        Show the task
      </Button>
    )
    return (
      <Notice
        tone={status === 'failed' ? 'fail' : 'need'}
        action={
          (toFailure || toOutputs) && (
            <>
              {toFailure}
              {toOutputs}
            </>
          )
        }
      >
        <span title={problem} className="line-clamp-4">
          {problem}
        </span>
      </Notice>
    )
  }
  if (tab === 'outputs' || tab === 'team' || hold) return null
  if (outcome && OUTCOMES[outcome].ready && outputs > 0) {
    return (
      <Notice tone={outcome === 'unreviewed' ? 'idle' : 'done'} icon={Check} action={toOutputs}>
        {count(outputs, 'output is', 'outputs are')} {OUTCOMES[outcome].ready}.
      </Notice>
    )
  }
  if (status === 'cancelled') return <Notice icon={CircleSlash}>The run was cancelled. Finished tasks are kept.</Notice>
  if (status === 'review') {
    return (
      <Notice tone="run" icon={ScanEye}>
        The outputs are being checked against the brief.
      </Notice>
    )
  }
  if (status !== 'planning' || project.tasksTotal === 0) return null
  return (
    <Notice tone="run" icon={Sparkles}>
      The planner is changing the plan.
    </Notice>
  )
}
