import type { ReactNode } from 'react'
import { type Signal, SIGNAL_ACTIONS } from '../../../src-main/contract/signals.ts'
import { onSubmitKey } from '../../app/commands.ts'
import { Button } from '../../ui/button.tsx'
import { Textarea } from '../../ui/field.tsx'
import { SignInButton } from '../tool-settings/sign-in-button.tsx'
import { Actions, type Answering, useAnswer } from './use-answer.tsx'

interface NoteProps {
  answering: Answering
  label: string
  rows: number
  onSubmit?: () => void
}

export function Note({ answering: { draft, edit }, label, rows, onSubmit }: NoteProps): ReactNode {
  return (
    <Textarea
      aria-label={label}
      placeholder={label}
      rows={rows}
      className="max-h-72"
      value={draft.note ?? ''}
      onChange={(event) => edit({ note: event.target.value })}
      onKeyDown={onSubmit && onSubmitKey(onSubmit)}
    />
  )
}

export function Question({ signal }: { signal: Signal }): ReactNode {
  const answering = useAnswer(signal)
  const empty = !answering.draft.note?.trim()
  return (
    <>
      <Note answering={answering} label="Your answer" rows={2} onSubmit={() => empty || answering.send('done')} />
      <Actions answering={answering} lacking={{ done: empty && 'Write your answer first.' }} />
    </>
  )
}

export function SignIn({ signal }: { signal: Signal }): ReactNode {
  const { send, sending } = useAnswer(signal)
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <SignInButton name={signal.detail.server ?? ''} />
      {(['approve', 'reject'] as const).map((action) => (
        <Button key={action} variant="ghost" busy={sending === action} onClick={() => send(action)}>
          {SIGNAL_ACTIONS['sign-in'][action]}
        </Button>
      ))}
    </div>
  )
}

export function Approval({ signal }: { signal: Signal }): ReactNode {
  const answering = useAnswer(signal)
  const { call, grant } = signal.detail
  return (
    <>
      {call && (
        <section aria-label="The exact call" className="rounded-md border bg-sunken px-3 py-2 text-sm">
          <Value value={{ tool: call.tool }} />
          <Value value={call.input} />
        </section>
      )}
      <Actions answering={answering}>
        {grant && (
          <Button onClick={() => answering.send('approve', { remember: true })}>Always allow in this project</Button>
        )}
      </Actions>
      {grant && <p className="-mt-1 text-sm wrap-break-word text-muted">“Always” means: {grant.label}</p>}
    </>
  )
}

/** A call's input in full, as names and values. */
function Value({ value }: { value: unknown }): ReactNode {
  if (typeof value !== 'object' || value === null) {
    return <div className="font-mono wrap-anywhere whitespace-pre-wrap">{String(value)}</div>
  }
  if (Array.isArray(value)) return value.map((item, index) => <Value key={index} value={item} />)
  return Object.entries(value).map(([name, item]) => (
    <div key={name} className="grid grid-cols-[4.5rem_minmax(0,1fr)] gap-2 py-0.5">
      <span className="wrap-anywhere text-muted first-letter:uppercase">{name}</span>
      <div>
        <Value value={item} />
      </div>
    </div>
  ))
}
