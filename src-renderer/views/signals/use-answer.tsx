import { type ReactNode, useState } from 'react'
import { clip } from '../../../src-main/contract/format.ts'
import { type Answer, type Signal, SIGNAL_ACTIONS, type SignalAction } from '../../../src-main/contract/signals.ts'
import { call } from '../../app/client.ts'
import { assertUploaded } from '../../app/files.ts'
import { useStored } from '../../app/stored.ts'
import { useAction } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'

type Draft = Omit<Answer, 'action'>

export interface Answering {
  signal: Signal
  /** Stored, because a card may scroll away, or the app close, before it is answered. */
  draft: Draft
  edit: (change: Draft) => void
  send: (action: SignalAction, change?: Draft) => void
  sending: SignalAction | undefined
}

/** A plan revision, or Delete and Undo, withdraws a Signal and raises it anew. So a draft goes by what is asked. */
function subjectOf({ id, kind, taskKey, agentId, question }: Signal): string {
  if (kind === 'question') return `${kind}:${taskKey ?? agentId}:${clip(question, 200)}`
  return kind === 'task' || kind === 'decision' ? `${kind}:${taskKey}` : id
}

export function useAnswer(signal: Signal): Answering {
  const [draft, setDraft] = useStored<Draft>(`answer:${signal.projectId}:${subjectOf(signal)}`, {})
  const [last, setLast] = useState<SignalAction>()
  const [send, busy] = useAction(async (action: SignalAction, change?: Draft) => {
    assertUploaded()
    setLast(action)
    const note = draft.note?.trim() || undefined
    // An edit, files or a new limit do not go with a no.
    const given = action === 'reject' ? {} : { ...draft, ...change }
    await call('signals.answer', { ...given, signalId: signal.id, action, note })
    setDraft(undefined)
  })
  return {
    signal,
    draft,
    edit: (change) => setDraft((latest) => ({ ...latest, ...change })),
    send,
    sending: busy ? last : undefined,
  }
}

interface ActionsProps {
  answering: Answering
  /** Why an action cannot be taken yet. */
  lacking?: Partial<Record<SignalAction, string | false>>
  /** Further buttons, after the usual one. */
  children?: ReactNode
}

export function Actions({ answering: { signal, send, sending }, lacking = {}, children }: ActionsProps): ReactNode {
  const [tried, setTried] = useState<SignalAction>()
  const actions = Object.entries(SIGNAL_ACTIONS[signal.kind]) as [SignalAction, string][]
  const [usual, ...others] = actions.map(([action, label], index) => (
    <Button
      key={action}
      variant={index === 0 ? 'primary' : action === 'reject' ? 'ghost' : 'secondary'}
      busy={sending === action}
      onClick={() => (lacking[action] ? setTried(action) : send(action))}
    >
      {label}
    </Button>
  ))
  return (
    // An answered card gives way to the next, which the second half of a double click would answer unread.
    <div
      onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}
      className="flex flex-wrap items-center gap-1.5"
    >
      {usual}
      {children}
      {others}
      {tried && lacking[tried] && (
        <span role="alert" className="text-sm text-fail">
          {lacking[tried]}
        </span>
      )}
    </div>
  )
}
