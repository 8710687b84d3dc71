import {
  Ban,
  Check,
  Circle,
  CircleAlert,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleSlash,
  CircleX,
  Hand,
  LoaderCircle,
  type LucideIcon,
  MessageSquare,
  Unplug,
  Users,
  Wallet,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { OUTCOMES } from '../../src-main/contract/outcome.ts'
import type { TaskStatus } from '../../src-main/contract/plans.ts'
import type { Hold, ProjectStatus, ProjectSummary } from '../../src-main/contract/projects.ts'
import { cx } from './cx.ts'
import { INK, type Tone } from './tone.ts'

/** A state is always an icon and a word. */
export interface State {
  word: string
  /** For a narrow row, where `word` is long. */
  short?: string
  tone: Tone
  icon: LucideIcon
}

const MARK = { ...INK, need: 'text-need-mark' }

export const STATES = {
  draft: { word: 'Ready to start', short: 'Ready', tone: 'idle', icon: CircleDashed },
  pending: { word: 'Waiting', tone: 'idle', icon: Circle },
  ready: { word: 'Queued', tone: 'idle', icon: CircleDot },
  planning: { word: 'Planning', tone: 'run', icon: LoaderCircle },
  running: { word: 'Running', tone: 'run', icon: LoaderCircle },
  review: { word: 'In review', tone: 'run', icon: LoaderCircle },
  done: { word: 'Done', tone: 'done', icon: Check },
  failed: { word: 'Failed', tone: 'fail', icon: CircleX },
  blocked: { word: 'Blocked', tone: 'idle', icon: Ban },
  cancelled: { word: 'Cancelled', tone: 'idle', icon: CircleSlash },
  signal: { word: 'Needs you', tone: 'need', icon: Hand },
  budget: { word: 'Budget reached', short: 'Needs you', tone: 'need', icon: Wallet },
  connection: { word: 'No connection', short: 'Needs you', tone: 'need', icon: Unplug },
  paused: { word: 'Paused', tone: 'idle', icon: CirclePause },
} satisfies Record<TaskStatus | ProjectStatus | Hold, State>

export function projectState({ mode, status, hold, outcome, tasksTotal }: ProjectSummary): State {
  if (hold) return STATES[hold]
  if (outcome === 'problems') return { ...OUTCOMES.problems, short: 'Problems', tone: 'need', icon: CircleAlert }
  if (outcome === 'unreviewed')
    return { word: OUTCOMES.unreviewed.word, short: 'Unreviewed', tone: 'idle', icon: Check }
  if (status !== 'draft' || tasksTotal > 0) return STATES[status]
  return mode === 'chat'
    ? { word: 'Chat', tone: 'idle', icon: MessageSquare }
    : { word: 'Team', tone: 'idle', icon: Users }
}

interface StateProps {
  state: State
  className?: string
}

function Mark({ state: { tone, icon: Icon }, className }: StateProps): ReactNode {
  return <Icon className={cx('size-3.5 stroke-2', MARK[tone], Icon === LoaderCircle && 'animate-spin', className)} />
}

/** Only the check is green, so that finished work stays quiet. */
const wordInk = ({ tone }: State): string => INK[tone === 'done' ? 'idle' : tone]

/** For tight places. The word is its name and its tooltip. */
export function StatusIcon({ state, className }: StateProps): ReactNode {
  return (
    <span title={state.word} className={cx('relative inline-flex shrink-0', className)}>
      <Mark state={state} />
      <span className="sr-only">{state.word}</span>
    </span>
  )
}

export function Status({ state, className }: StateProps): ReactNode {
  return (
    <span className={cx('inline-flex items-center gap-1.5 whitespace-nowrap', wordInk(state), className)}>
      <Mark state={state} />
      {state.word}
    </span>
  )
}

/** The content of a flex row: a thing's name, between its state's icon and word. */
export function WithStatus({ state, children }: { state: State; children: ReactNode }): ReactNode {
  return (
    <>
      <Mark state={state} className="mx-px" />
      <span className="grow truncate text-left">{children}</span>
      <span title={state.word} className={cx('shrink-0 text-xs font-normal', wordInk(state))}>
        {state.short ?? state.word}
      </span>
    </>
  )
}
