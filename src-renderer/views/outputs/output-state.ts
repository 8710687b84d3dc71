import { CircleAlert, CircleHelp, PenLine } from 'lucide-react'
import type { Output } from '../../../src-main/contract/outputs.ts'
import type { Project } from '../../../src-main/contract/projects.ts'
import { type State, STATES } from '../../ui/status.tsx'

export function outputState({ verdict, edited, unchanged }: Output, project: Project): State {
  const finding = { tone: 'need', icon: CircleAlert } as const
  if (unchanged) return { ...finding, word: 'Nothing changed', short: 'Unchanged' }
  if (edited) return { word: 'Changed since it was checked', short: 'Edited', tone: 'idle', icon: PenLine }
  if (verdict === 'passed') return { ...STATES.done, word: 'Passed review', short: 'Passed' }
  if (verdict === 'changes') return { ...finding, word: 'Needs changes', short: 'Changes' }
  if (verdict === 'unverified') return { ...finding, word: 'Check before sending', short: 'Check' }
  if (verdict === 'unreviewed') return { word: 'Review failed', tone: 'need', icon: CircleHelp }
  return project.status === 'review' && !project.hold ? STATES.review : { ...STATES.pending, word: 'Not reviewed' }
}
