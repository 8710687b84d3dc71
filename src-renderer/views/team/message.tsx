import {
  Brain,
  Check,
  ChevronRight,
  CircleSlash,
  CircleX,
  Info,
  LoaderCircle,
  type LucideIcon,
  Paperclip,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { Agent } from '../../../src-main/contract/crews.ts'
import type { ChatMessage } from '../../../src-main/contract/teams.ts'
import { baseName } from '../../app/files.ts'
import { cx } from '../../ui/cx.ts'
import { Markdown } from '../../ui/markdown.tsx'
import { Notice } from '../../ui/notice.tsx'
import { readDetail } from '../trace/rows.ts'
import { Mirror } from './mirror.tsx'

export interface Place {
  projectId: string
  chatId: string
  agents: ReadonlyMap<string, Agent>
}

/** `open` tells whether its turn is still going on. */
export function Message({ message, open, ...place }: Place & { message: ChatMessage; open: boolean }): ReactNode {
  switch (message.kind) {
    case 'user':
      return <UserBubble text={message.text} attachments={message.attachments} />
    case 'reply':
      return <Markdown text={message.text} />
    case 'thought':
      return (
        <Step icon={Brain} summary="Thought it over">
          <Markdown compact text={message.text} />
        </Step>
      )
    case 'tool': {
      const { text, input, result, failed } = message
      const icon = failed ? CircleX : result !== null ? Check : open ? LoaderCircle : CircleSlash
      return (
        <Step icon={icon} summary={text} failed={failed}>
          {readDetail(input).map(({ name, text: value }) => (
            <p key={name} className="text-sm whitespace-pre-wrap">
              {name !== null && <span className="font-medium">{name}: </span>}
              {value}
            </p>
          ))}
          {result && <p className={cx('text-sm whitespace-pre-wrap', failed ? 'text-fail' : 'text-ink')}>{result}</p>}
        </Step>
      )
    }
    case 'assignment':
    case 'result':
      return <Mirror kind={message.kind} handoff={message.handoff} {...place} />
    case 'error':
      return <Notice tone="fail">{message.text}</Notice>
    case 'stopped':
    case 'note':
      return (
        <Notice icon={message.kind === 'note' ? Info : CircleSlash} className="whitespace-pre-wrap text-muted">
          {message.text}
        </Notice>
      )
  }
}

/** `children` go below it, as a footnote. */
export function UserBubble(props: { text: string; attachments: string[]; children?: ReactNode }): ReactNode {
  const { text, attachments, children } = props
  return (
    <div className="flex max-w-[85%] flex-col items-end gap-1 self-end">
      <p className="rounded-xl bg-selected px-3 py-2 text-prose whitespace-pre-wrap wrap-anywhere">
        <span className="sr-only">You: </span>
        {text}
      </p>
      {attachments.map((path) => (
        <span key={path} className="flex items-center gap-1 text-sm text-muted">
          <Paperclip className="size-3" /> {baseName(path)}
        </span>
      ))}
      {children && <div className="flex items-center gap-1 text-sm text-muted">{children}</div>}
    </div>
  )
}

interface StepProps {
  icon: LucideIcon
  summary: string
  failed?: boolean
  children: ReactNode
}

/** One line that expands. A failure starts open. */
function Step({ icon: Icon, summary, failed, children }: StepProps): ReactNode {
  return (
    <details open={failed} className="group -my-1.5 text-muted">
      <summary className="flex h-6 cursor-default list-none items-center gap-1.5 hover:text-ink">
        <Icon className={cx('size-3.5', failed && 'text-fail', Icon === LoaderCircle && 'animate-spin')} />
        <span className="truncate">{summary}</span>
        <ChevronRight className="size-3 text-faint transition-transform group-open:rotate-90" />
      </summary>
      <div className="my-1 ml-1.75 flex flex-col gap-1 border-l pl-3 wrap-anywhere">{children}</div>
    </details>
  )
}
