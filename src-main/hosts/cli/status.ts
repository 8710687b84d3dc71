import { formatUsd } from '../../contract/format.ts'
import { OUTCOMES } from '../../contract/outcome.ts'
import type { TaskStatus } from '../../contract/plans.ts'
import type { Hold, ProjectStatus, ProjectSummary } from '../../contract/projects.ts'
import { dim, styled, type Text } from './terminal.ts'

const MARKS: Record<TaskStatus | ProjectStatus | 'waiting', (word: string) => Text> = {
  draft: (word) => dim(`○ ${word}`),
  pending: (word) => dim(`○ ${word}`),
  ready: (word) => dim(`○ ${word}`),
  planning: (word) => styled('blue', `● ${word}`),
  running: (word) => styled('blue', `● ${word}`),
  review: (word) => styled('blue', `● ${word}`),
  waiting: (word) => styled('yellow', `◆ ${word}`),
  done: (word) => styled('green', `✓ ${word}`),
  failed: (word) => styled('red', `✗ ${word}`),
  blocked: (word) => dim(`⊘ ${word}`),
  cancelled: (word) => dim(`⊘ ${word}`),
}

const HOLDS: Record<Hold, string> = {
  signal: 'needs you',
  budget: 'out of budget',
  connection: 'no connection',
  paused: 'paused',
}

/** A state is always a mark and a word. */
export const state = (status: keyof typeof MARKS, word: string = status): Text => MARKS[status](word)

export function projectState({ status, hold, outcome }: ProjectSummary): Text {
  if (hold) return state('waiting', HOLDS[hold])
  if (outcome) return state(outcome === 'problems' ? 'waiting' : status, OUTCOMES[outcome].word.toLowerCase())
  return state(status, status === 'review' ? 'in review' : status)
}

export function spent({ costUsd, costEstimated }: ProjectSummary): string {
  return costUsd === null ? 'cost unknown' : `${costEstimated ? 'about ' : ''}${formatUsd(costUsd)}`
}
