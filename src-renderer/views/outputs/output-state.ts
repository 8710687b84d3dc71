import { CircleAlert, CircleHelp } from 'lucide-react'
import type { Output } from '../../../src-main/contract/outputs.ts'
import type { Project } from '../../../src-main/contract/projects.ts'
import { type State, STATES } from '../../ui/status.tsx'

export function outputState({ verdict, checks }: Output, project: Project): State {
  if (verdict === 'changes') return { word: 'Needs changes', tone: 'need', icon: CircleAlert }
  if (verdict === 'unreviewed') return { word: 'Review failed', tone: 'need', icon: CircleHelp }
  if (verdict === null && project.status === 'review' && !project.hold) return STATES.review
  if (checks.some(({ passed }) => !passed)) return { word: 'Check before sending', tone: 'need', icon: CircleAlert }
  return verdict === 'passed' ? { ...STATES.done, word: 'Passed review' } : { ...STATES.pending, word: 'Not reviewed' }
}
