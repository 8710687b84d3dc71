import { ArrowUp, Square } from 'lucide-react'
import type { KeyboardEvent, ReactNode } from 'react'
import type { Project } from '../../../src-main/contract/projects.ts'
import { type Chat, isBusy } from '../../../src-main/contract/teams.ts'
import { call } from '../../app/client.ts'
import { useCommand } from '../../app/commands.ts'
import { assertUploaded } from '../../app/files.ts'
import { useDraft } from '../../app/stored.ts'
import { attempt } from '../../app/toast.ts'
import { AttachButton, Attachments } from '../../ui/attachments.tsx'
import { IconButton } from '../../ui/button.tsx'
import { Textarea } from '../../ui/field.tsx'
import { asCentre } from '../../ui/focus.ts'
import { ChatOptions } from './chat-options.tsx'

interface ComposerProps {
  project: Project
  chat: Chat
  /** The agent's name. */
  to: string | undefined
  paths: string[]
  onPaths: (paths: string[] | undefined) => void
}

export function Composer({ project, chat, to, paths, onPaths }: ComposerProps): ReactNode {
  const [text, setText] = useDraft(`chat:${chat.id}`, project.id)
  const busy = isBusy(chat.state)
  const stop = (): Promise<void> => call('chats.stop', { chatId: chat.id })
  useCommand({ id: 'chat.stop', label: 'Stop the reply', keys: 'Mod+.', run: stop }, busy)

  /** The box empties at once, so that typing can go on, and a refusal puts the message back. */
  async function send(): Promise<void> {
    if (!text.trim()) return
    assertUploaded()
    setText('')
    onPaths(undefined)
    try {
      await call('chats.send', { chatId: chat.id, text, attachments: paths })
    } catch (error) {
      setText(text)
      onPaths(paths)
      throw error
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
    event.preventDefault()
    attempt(send)
  }

  const label = to ? `Message ${to}` : 'Message'
  return (
    <div className="card flex flex-col gap-1 rounded-xl border-line-strong p-2 has-[textarea:focus]:border-accent">
      <Attachments paths={paths} onChange={onPaths} />
      <Textarea
        bare
        ref={asCentre}
        rows={2}
        aria-label={label}
        placeholder={busy ? 'Add a follow-up. It is sent when this reply is done.' : label}
        className="max-h-56 px-1.5 py-1 text-prose"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="flex items-center gap-0.5">
        <AttachButton paths={paths} onChange={onPaths} />
        <ChatOptions project={project} chat={chat} />
        <span className="grow" />
        {busy && (
          <IconButton
            variant="secondary"
            icon={Square}
            label="Stop"
            keys="Mod+."
            className="mr-1 *:size-3 *:fill-current"
            onClick={() => attempt(stop)}
          />
        )}
        <IconButton
          variant="primary"
          icon={ArrowUp}
          label="Send"
          keys="Enter"
          disabled={!text.trim()}
          onClick={() => attempt(send)}
        />
      </div>
    </div>
  )
}
