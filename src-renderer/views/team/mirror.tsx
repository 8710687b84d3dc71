import { Ban, RotateCw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Agent } from '../../../src-main/contract/crews.ts'
import { clip } from '../../../src-main/contract/format.ts'
import type { Handoff } from '../../../src-main/contract/teams.ts'
import { call } from '../../app/client.ts'
import { hrefOf } from '../../app/navigation.ts'
import { useAction } from '../../app/toast.ts'
import { Avatar } from '../../ui/avatar.tsx'
import { Button } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { Markdown } from '../../ui/markdown.tsx'
import { Status } from '../../ui/status.tsx'
import type { Place } from './message.tsx'
import { teamRoute } from './side-list.tsx'
import { handoffState } from './states.ts'

const FOLDED_CHARS = 700

/** One side's view of a handoff: its assignment or its result. */
export function Mirror(props: Place & { kind: 'assignment' | 'result'; handoff: Handoff }): ReactNode {
  const { kind, handoff, projectId, chatId, agents } = props
  const { senderId, recipientId, task, context, status, result, retryOf } = handoff
  const sent = senderId === chatId
  const other = agents.get(sent ? recipientId : senderId)
  const caption = {
    assignment: sent ? 'Handed to' : 'Handed over by',
    result: `${status === 'completed' ? 'Result' : 'No result'} ${sent ? 'from' : 'for'}`,
  }[kind]
  const text = kind === 'result' ? (result ?? '') : [task, context].filter(Boolean).join('\n\n')
  const showsState = kind === 'result' ? status !== 'completed' : sent && handoff.finishedAt === null
  return (
    <article
      aria-label={`${caption} ${other?.name}`}
      className={cx('rounded-lg border px-3 pt-1.5 pb-2.5', kind === 'assignment' && 'bg-sunken')}
    >
      <div className="flex h-7 items-center gap-1.5 text-sm whitespace-nowrap text-muted">
        {caption} <AgentLink projectId={projectId} agent={other} /> {retryOf && kind === 'assignment' && 'again'}
        <span className="grow" />
        {showsState && <Status state={handoffState(handoff)} />}
        {showsState && sent && <HandoffAction handoff={handoff} />}
      </div>
      <Folded text={text} folds={sent || kind === 'assignment'} />
    </article>
  )
}

export function AgentLink({ projectId, agent }: { projectId: string; agent: Agent | undefined }): ReactNode {
  if (!agent) return null
  return (
    <a
      href={hrefOf(teamRoute(projectId, agent.id))}
      className="flex min-w-0 items-center gap-1.5 rounded-md font-medium text-ink hover:underline"
    >
      <Avatar name={agent.name} color={agent.color} size="sm" />
      <span className="truncate">{agent.name}</span>
    </a>
  )
}

/** Cancel while it is open, and Retry once it has failed. */
export function HandoffAction({ handoff: { id, finishedAt, retryable } }: { handoff: Handoff }): ReactNode {
  const open = finishedAt === null
  const [act, busy] = useAction(() => call(open ? 'handoffs.cancel' : 'handoffs.retry', { handoffId: id }))
  if (!open && !retryable) return null
  return (
    <Button variant="ghost" size="sm" icon={open ? Ban : RotateCw} busy={busy} onClick={() => act()}>
      {open ? 'Cancel' : 'Retry'}
    </Button>
  )
}

function Folded({ text, folds }: { text: string; folds: boolean }): ReactNode {
  const [whole, setWhole] = useState(false)
  if (!folds || text.length <= FOLDED_CHARS) return <Markdown compact text={text} />
  return (
    <>
      <Markdown compact text={whole ? text : clip(text, FOLDED_CHARS * 0.7)} />
      <Button variant="ghost" size="sm" aria-expanded={whole} className="mt-1 -ml-2" onClick={() => setWhole(!whole)}>
        {whole ? 'Show less' : 'Show all'}
      </Button>
    </>
  )
}
