import { Clock, MessageSquare, Undo2 } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react'
import { type Project, UNDER_WAY } from '../../../src-main/contract/projects.ts'
import type { Signal } from '../../../src-main/contract/signals.ts'
import { type Chat, type ChatTurn, isBusy } from '../../../src-main/contract/teams.ts'
import { call } from '../../app/client.ts'
import { useAgents, useSignals } from '../../app/data.ts'
import { useDraft } from '../../app/stored.ts'
import { attempt, useAction } from '../../app/toast.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { Status } from '../../ui/status.tsx'
import { SignalCard } from '../signals/signal-card.tsx'
import { UserBubble } from './message.tsx'
import { CHAT_STATES } from './states.ts'
import { Turn } from './turn.tsx'
import { useChat } from './use-chat.ts'

interface TranscriptProps {
  project: Project
  chat: Chat
  readOnly: boolean
  /** Hears of the files of a message that was taken back. */
  onFilesBack: (paths: string[]) => void
}

export function Transcript({ project, chat, readOnly, onFilesBack }: TranscriptProps): ReactNode {
  const projectId = project.id
  const [draft, setDraft] = useDraft(`chat:${chat.id}`, projectId)
  const { query, turns, loadEarlier } = useChat(chat.id)
  const agents = useAgents(projectId)
  const last = turns.at(-1)
  const signals = useSignals(projectId).filter((signal) => holdsUp(signal, chat, last))
  const doing = chat.state === 'working' || chat.state === 'queued' ? CHAT_STATES[chat.state] : undefined
  const scroller = useRef<HTMLDivElement>(null)
  const lastSent = query.data?.queued.at(-1)?.id ?? last?.messages.find(({ kind }) => kind === 'user')?.id
  useEffect(() => {
    if (lastSent) scroller.current?.scrollTo({ top: 0 })
  }, [lastSent])

  async function takeBack(messageId: string, text: string, attachments: string[]): Promise<void> {
    await call('chats.unsend', { messageId })
    setDraft([text, draft].filter(Boolean).join('\n\n'))
    onFilesBack(attachments.map((path) => `${project.folder}/${path}`))
  }

  const agent = agents.get(chat.id)
  if (query.data && turns.length === 0) {
    if (readOnly) return <Empty icon={MessageSquare} title="No messages" />
    return (
      <Empty icon={MessageSquare} title={agent ? `Talk to ${agent.name}` : 'Ask anything'}>
        {agent
          ? 'Ask about its work or give it something to do. It can bring in its colleagues.'
          : "Conversations share the project's instructions, files and budget."}
      </Empty>
    )
  }
  return (
    <Loaded query={query}>
      {({ queued, retryable }) => (
        // Reversed, the browser itself keeps the end in view while text streams in, and the place when turns are added above.
        <div
          ref={scroller}
          role="log"
          aria-label="Messages"
          aria-busy={chat.state === 'working'}
          // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it
          tabIndex={0}
          className="relative flex min-h-0 grow flex-col-reverse overflow-y-auto -outline-offset-2"
        >
          <div className="mx-auto flex w-full max-w-170 shrink-0 grow flex-col gap-4 px-5 py-5">
            {loadEarlier && <Earlier key={turns[0]?.jobId} load={loadEarlier} />}
            {turns.map((turn) => (
              <Turn
                key={turn.jobId}
                turn={turn}
                projectId={projectId}
                chatId={chat.id}
                agents={agents}
                retryable={retryable && !readOnly && turn === last}
              />
            ))}
            {doing && <Status state={doing} />}
            {chat.state === 'queued' && UNDER_WAY.includes(project.status) && !project.hold && (
              <p className="-mt-3 text-muted">
                A message that can edit waits for the run. For an answer now, stop it and try again as Read only.
              </p>
            )}
            {signals.map((signal) => (
              <SignalCard key={signal.id} signal={signal} />
            ))}
            {queued.map(({ id, text, attachments }) => (
              <UserBubble key={id} text={text} attachments={attachments}>
                <Clock className="size-3" /> Queued
                <IconButton
                  icon={Undo2}
                  size="sm"
                  label="Take this message back"
                  onClick={() => attempt(() => takeBack(id, text, attachments))}
                />
              </UserBubble>
            ))}
          </div>
        </div>
      )}
    </Loaded>
  )
}

/** A chat shows its own Signals, the project's holds, and those of the colleagues that it may be waiting for. */
function holdsUp({ kind, jobId, taskKey, detail }: Signal, { id, state }: Chat, last: ChatTurn | undefined): boolean {
  if (kind === 'budget') return isBusy(state)
  if (kind === 'connection') return state === 'waiting' || (isBusy(state) && detail.waiting?.includes(id) === true)
  return jobId === last?.jobId || (state === 'waiting' && jobId !== null && taskKey === null)
}

/** Loads the turns above as soon as it comes near the view. */
function Earlier({ load }: { load: () => Promise<void> }): ReactNode {
  const button = useRef<HTMLButtonElement>(null)
  const [run, busy] = useAction(load)
  const onNear = useEffectEvent(run)
  useEffect(() => {
    const root = button.current?.closest('[role=log]')
    const observer = new IntersectionObserver(([entry]) => entry?.isIntersecting && onNear(), {
      root,
      rootMargin: '400px',
    })
    if (button.current) observer.observe(button.current)
    return () => observer.disconnect()
  }, [])
  return (
    <Button ref={button} variant="ghost" busy={busy} className="self-center" onClick={() => run()}>
      Earlier messages
    </Button>
  )
}
