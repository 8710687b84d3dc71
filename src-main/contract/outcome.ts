import type { ProjectSummary } from './projects.ts'

/** How a run ended. Every view and the exit status show this, and nothing else says "passed" of a project. */
export type ProjectOutcome = 'passed' | 'done' | 'unreviewed' | 'problems' | 'failed' | 'cancelled'

/** `ready` ends a sentence such as "2 outputs are", and only an outcome with nothing left open has it. */
export const OUTCOMES: Record<ProjectOutcome, { word: string; ready?: string }> = {
  passed: { word: 'Done', ready: 'ready and passed review' },
  done: { word: 'Done', ready: 'ready' },
  unreviewed: { word: 'Done, not reviewed', ready: 'ready, but not reviewed in the latest version' },
  problems: { word: 'Done, with problems' },
  failed: { word: 'Failed' },
  cancelled: { word: 'Cancelled' },
}

/** Null until the run has ended. */
export function outcomeOf({
  status,
  problem,
  verdict,
}: Pick<ProjectSummary, 'status' | 'problem' | 'verdict'>): ProjectOutcome | null {
  if (status === 'failed' || status === 'cancelled') return status
  if (status !== 'done') return null
  if (problem) return 'problems'
  return verdict === 'passed' || verdict === 'unreviewed' ? verdict : 'done'
}
