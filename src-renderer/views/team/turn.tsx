import { Copy, RotateCw } from 'lucide-react'
import { memo, type ReactNode, useDeferredValue } from 'react'
import type { ChatTurn } from '../../../src-main/contract/teams.ts'
import { call } from '../../app/client.ts'
import { copy } from '../../app/clipboard.ts'
import { useLiveText } from '../../app/live.ts'
import { attempt, useAction } from '../../app/toast.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { Markdown } from '../../ui/markdown.tsx'
import { Message, type Place } from './message.tsx'

interface TurnProps extends Place {
  turn: ChatTurn
  retryable: boolean
}

export const Turn = memo(function Turn({ turn, retryable, ...place }: TurnProps): ReactNode {
  const [retry, retrying] = useAction(() => call('chats.retry', { chatId: place.chatId }))
  const again = { icon: RotateCw, size: 'sm', busy: retrying, onClick: () => retry() } as const
  const last = turn.messages.at(-1)
  const reply = !turn.open && last?.kind === 'reply' ? last.text : undefined
  return (
    <div className="group/turn flex flex-col gap-4">
      {turn.messages.map((message) => (
        <Message key={message.id} message={message} open={turn.open} {...place} />
      ))}
      {turn.open && <Unstored turn={turn} />}
      {reply !== undefined && (
        <div
          className={cx(
            '-my-3 -ml-1.5 flex',
            !retryable && 'opacity-0 group-hover/turn:opacity-100 focus-within:opacity-100',
          )}
        >
          <IconButton icon={Copy} size="sm" label="Copy this reply" onClick={() => attempt(() => copy(reply))} />
          {retryable && <IconButton label="Write it again" {...again} />}
        </div>
      )}
      {reply === undefined && retryable && (
        <Button className="-mt-2 self-start" {...again}>
          Try again
        </Button>
      )}
    </div>
  )
})

/** The reply that is being written. */
function Unstored({ turn }: { turn: ChatTurn }): ReactNode {
  // Deferred, so that parsing a long reply again and again never holds up typing.
  const live = useDeferredValue(useLiveText({ jobId: turn.jobId }))
  // The live text lingers after it has been stored.
  const written = live.replace(/^…/, '').trim()
  const stored = turn.messages.some((message) => message.kind === 'reply' && message.text.endsWith(written))
  return written && !stored && <Markdown text={live} />
}
