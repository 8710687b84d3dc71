import {
  ArchiveRestore,
  BookmarkPlus,
  CircleSlash,
  Coins,
  History,
  type LucideIcon,
  Palette,
  Pause,
  PenLine,
  Play,
  Settings2,
  Sparkles,
} from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type Project, UNDER_WAY } from '../../../src-main/contract/projects.ts'
import { openAgain, openRuns } from '../../app/again.ts'
import { call } from '../../app/client.ts'
import { useCommand } from '../../app/commands.ts'
import { canRunAgain, copyItems, deleteItem } from '../../app/project-actions.ts'
import { useSeries } from '../../app/projects.ts'
import { attempt, useAction } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { formatCompact, formatCost, formatLimit } from '../../ui/format.ts'
import { Menu } from '../../ui/menu.tsx'
import { projectState, Status } from '../../ui/status.tsx'
import { Elapsed } from '../../ui/time.tsx'
import { LookDialog } from '../look/project-look.tsx'
import { saveAsGenerator } from '../presets/dialogs.ts'
import { ChangeDialog } from './change-dialog.tsx'
import { InlineTitle } from './inline-title.tsx'
import { RunDialog } from './run-dialog.tsx'
import { SettingsDialog } from './settings-dialog.tsx'
import { SpendDialog } from './spend-dialog.tsx'
import { Due } from './task-parts.tsx'

type DialogName = 'change' | 'continue' | 'look' | 'settings' | 'spend'

interface PartProps {
  project: Project
  open: (dialog: DialogName) => void
}

export function Header({ project }: { project: Project }): ReactNode {
  const { id: projectId, title, trashed, startedAt, finishedAt, due } = project
  const [dialog, open] = useState<DialogName>()
  const close = (): void => open(undefined)
  useCommand({ id: 'project.settings', label: 'Project settings', run: () => open('settings') }, !trashed)
  useCommand({ id: 'look.project', label: "Change this project's look", run: () => open('look') }, !trashed)
  useCommand({ id: 'project.spend', label: 'Spend by task and agent', run: () => open('spend') })

  return (
    <header className="@container flex h-11 shrink-0 items-center gap-2 border-b pr-3 pl-3.5">
      <h1 className="flex min-w-20">
        <InlineTitle
          label="Project title"
          value={title}
          maxLength={200}
          readOnly={trashed}
          onChange={(next) => attempt(() => call('projects.update', { projectId, title: next }))}
        />
      </h1>
      <Pill project={project} open={open} />
      <div className="flex grow items-center gap-3 px-1 text-sm whitespace-nowrap text-muted">
        {startedAt !== null && (
          <span title="Time since the start">
            <Elapsed from={startedAt} to={finishedAt} />
          </span>
        )}
        {due && <Due worded day={due} met={project.status === 'done' && project.tasksDone === project.tasksTotal} />}
      </div>
      <RunNumber projectId={projectId} />
      <MainAction project={project} open={open} />
      {!trashed && <ProjectMenu project={project} open={open} />}
      {dialog === 'change' && <ChangeDialog onClose={close} />}
      {dialog === 'continue' && <RunDialog stale={false} onClose={close} />}
      {dialog === 'look' && <LookDialog projectId={projectId} onClose={close} />}
      {dialog === 'settings' && <SettingsDialog onClose={close} />}
      {dialog === 'spend' && <SpendDialog budgetUsd={project.budgetUsd} onClose={close} />}
    </header>
  )
}

function RunNumber({ projectId }: { projectId: string }): ReactNode {
  const runs = useSeries()?.find((ids) => ids.includes(projectId)) ?? []
  if (runs.length < 2) return null
  return (
    <Button variant="ghost" icon={History} title="Show all runs" onClick={() => openRuns(projectId)}>
      <span className="tabular-nums @max-2xl:sr-only">
        Run {runs.length - runs.indexOf(projectId)} of {runs.length}
      </span>
    </Button>
  )
}

function Pill({ project, open }: PartProps): ReactNode {
  const { tasksDone, tasksTotal, costUsd, costEstimated, budgetUsd, tokens } = project
  const cost = formatCost(costUsd, costEstimated)
  return (
    <button
      type="button"
      title="Show the spend by task and agent"
      onClick={() => open('spend')}
      className="flex h-6 shrink-0 items-center divide-x rounded-full border px-0.5 text-sm whitespace-nowrap text-muted tabular-nums transition-colors *:px-2 hover:bg-hover"
    >
      <span aria-live="polite" className="flex font-medium">
        <Status state={projectState(project)} />
      </span>
      {tasksTotal > 0 && (
        <span>
          {tasksDone}/{tasksTotal} <span className="@max-2xl:sr-only">{tasksTotal === 1 ? 'task' : 'tasks'}</span>
        </span>
      )}
      <span>
        {costUsd === null ? `${cost}, ${formatCompact(tokens)} tokens` : `${cost} of ${formatLimit(budgetUsd)}`}
      </span>
    </button>
  )
}

interface Action {
  label: string
  icon: LucideIcon
  run: () => unknown
}

function fittingAction({ project, open }: PartProps): Action | undefined {
  const { id: projectId, status, hold, problem, verdict, tasksDone, tasksTotal } = project
  if (project.trashed)
    return { label: 'Restore', icon: ArchiveRestore, run: () => call('projects.restore', { projectId }) }
  if (tasksTotal === 0 && (status === 'draft' || status === 'done')) {
    const plan = (): unknown => call('projects.continue', { projectId })
    return project.brief ? { label: 'Make a plan', icon: Sparkles, run: plan } : undefined
  }
  if (status === 'draft') return { label: 'Start', icon: Play, run: () => call('projects.start', { projectId }) }
  if (UNDER_WAY.includes(status) && (hold === null || hold === 'signal')) {
    return { label: 'Pause', icon: Pause, run: () => call('projects.pause', { projectId }) }
  }
  // Findings are mended by asking for changes, not by continuing.
  const unfinished =
    tasksDone < tasksTotal ||
    verdict === 'unreviewed' ||
    (problem !== null && verdict !== 'changes' && verdict !== 'unverified')
  if (status === 'done' && !unfinished) return undefined
  return { label: 'Continue', icon: Play, run: () => open('continue') }
}

function MainAction(props: PartProps): ReactNode {
  const action = fittingAction(props)
  const [run, busy] = useAction(async () => action?.run())
  useCommand({ id: 'project.action', label: `${action?.label} this project`, run }, action !== undefined)
  return (
    action && (
      <Button
        variant={action.icon === Pause ? 'secondary' : 'primary'}
        icon={action.icon}
        busy={busy}
        onClick={() => run()}
      >
        {action.label}
      </Button>
    )
  )
}

function ProjectMenu({ project, open }: PartProps): ReactNode {
  const { id: projectId, status } = project
  const planned = project.tasksTotal > 0
  const underWay = UNDER_WAY.includes(status)
  const cancel = { label: 'Cancel the run', run: () => call('projects.cancel', { projectId }) }
  const canAsk = project.tasksDone > 0 && (!underWay || project.hold !== null)
  const ask = (): void => open('change')
  useCommand({ id: 'project.revise', label: 'Change the whole project', run: ask }, canAsk)
  useCommand({ id: 'project.again', label: 'Run again', run: () => openAgain({ projectId }) }, canRunAgain(project))
  useCommand({ id: 'project.cancel', ...cancel }, underWay)
  return (
    <Menu
      label="Project menu"
      items={[
        canAsk && { label: 'Ask for changes', icon: PenLine, run: ask },
        { label: 'Project settings', icon: Settings2, run: () => open('settings') },
        { label: 'Look of its files', icon: Palette, run: () => open('look') },
        { label: 'Spend by task and agent', icon: Coins, run: () => open('spend') },
        'separator',
        ...copyItems(project),
        planned && { label: 'Save as generator', icon: BookmarkPlus, run: () => saveAsGenerator(projectId) },
        'separator',
        underWay && { ...cancel, icon: CircleSlash },
        deleteItem(project),
      ]}
    />
  )
}
