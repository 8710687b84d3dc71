import { CircleAlert, CircleHelp } from 'lucide-react'
import type { Output } from '../../../src-main/contract/outputs.ts'
import type { Project } from '../../../src-main/contract/projects.ts'
import { type State, STATES } from '../../ui/status.tsx'

export function reviewState({ verdict }: Output, project: Project): State {
  if (verdict === 'passed') return { ...STATES.done, word: 'Passed review', short: 'Passed' }
  if (verdict === 'changes') return { word: 'Needs changes', short: 'Changes', tone: 'need', icon: CircleAlert }
  if (verdict === 'unreviewed') return { word: 'Review failed', tone: 'need', icon: CircleHelp }
  return project.status === 'review' && !project.hold ? STATES.review : { ...STATES.pending, word: 'Not reviewed' }
}

/** A reviewer's pass does not hide a citation that code could not match. */
export function outputState(output: Output, project: Project): State {
  const doubted = output.verdict === 'passed' && output.checks.some(({ passed }) => !passed)
  return doubted
    ? { word: 'Check before sending', short: 'Check', tone: 'need', icon: CircleAlert }
    : reviewState(output, project)
}
