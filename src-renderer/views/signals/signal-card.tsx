import {
  Hand,
  KeyRound,
  type LucideIcon,
  MessageCircleQuestion,
  ShieldQuestion,
  Stamp,
  Unplug,
  Wallet,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { Signal, SignalKind } from '../../../src-main/contract/signals.ts'
import { openProject } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { Ago } from '../../ui/time.tsx'
import { Approval, Question, SignIn } from './answers.tsx'
import { Budget, Connection } from './holds.tsx'
import { Decision, PersonStep } from './task-answers.tsx'

const KINDS: Record<SignalKind, { word: string; icon: LucideIcon; Body: (props: { signal: Signal }) => ReactNode }> = {
  decision: { word: 'Decision', icon: Stamp, Body: Decision },
  task: { word: 'Your step', icon: Hand, Body: PersonStep },
  approval: { word: 'Permission', icon: ShieldQuestion, Body: Approval },
  question: { word: 'Question', icon: MessageCircleQuestion, Body: Question },
  budget: { word: 'Budget reached', icon: Wallet, Body: Budget },
  connection: { word: 'No connection', icon: Unplug, Body: Connection },
  'sign-in': { word: 'Sign-in', icon: KeyRound, Body: SignIn },
}

/** An open Signal, with all that it takes to answer it. */
export function SignalCard({ signal, showProject }: { signal: Signal; showProject?: boolean }): ReactNode {
  const { projectId, agentId, taskKey, question, detail } = signal
  const { word, icon: Icon, Body } = KINDS[signal.kind]
  const asksItself = signal.kind === 'approval' || signal.kind === 'question'
  const agents = useQuery('agents.list', asksItself && agentId ? { projectId } : null).data
  const asker = agents?.find(({ id }) => id === agentId)?.name
  const person = detail.person && !/^(me|you)$/i.test(detail.person) ? detail.person : undefined

  return (
    <article aria-label={`${word}: ${question}`} className="card flex min-w-0 flex-col gap-3 p-4">
      <div>
        <div className="flex items-center gap-2 text-sm whitespace-nowrap text-muted">
          <span className="flex max-w-2/3 shrink-0 items-center gap-1.5 font-medium text-need">
            <Icon className="size-3.5 shrink-0" />
            <span className="truncate" title={person}>
              {person ? `Step for ${person}` : word}
            </span>
          </span>
          {asker && <span className="truncate">from {asker}</span>}
          {showProject && (
            <button
              type="button"
              className="cursor-pointer truncate hover:text-ink hover:underline"
              onClick={() =>
                openProject(projectId, taskKey ? { taskKey } : agentId ? { tab: 'team', at: agentId } : {})
              }
            >
              in {signal.projectTitle}
            </button>
          )}
          <Ago at={signal.createdAt} className="ml-auto" />
        </div>
        <p className="mt-1.5 font-medium wrap-break-word whitespace-pre-wrap">{question}</p>
      </div>
      <Body key={signal.id} signal={signal} />
    </article>
  )
}
