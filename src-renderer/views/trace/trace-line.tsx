import {
  Brain,
  ChevronRight,
  CircleX,
  FileText,
  Flag,
  type LucideIcon,
  MessageSquare,
  Workflow,
  Wrench,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { clip } from '../../../src-main/contract/format.ts'
import type { TraceType } from '../../../src-main/contract/projects.ts'
import { cx } from '../../ui/cx.ts'
import { formatDuration } from '../../ui/format.ts'
import { Markdown } from '../../ui/markdown.tsx'
import { STATES } from '../../ui/status.tsx'
import { useScope } from '../project/scope.tsx'
import { awaitedSignal, hasFailed, readDetail, type Row, sentence } from './rows.ts'

const ICONS: Record<TraceType, LucideIcon> = {
  plan: Workflow,
  think: Brain,
  'tool.call': Wrench,
  'tool.result': Wrench,
  message: MessageSquare,
  output: FileText,
  error: CircleX,
  done: Flag,
}

/** A message of one line, up to this long, has nothing to expand to. */
const SHOWN_WHOLE = 80
/** The browser lays out all of a line, also what it then cuts off. */
const WIDEST_LINE = 200

interface TraceLineProps {
  row: Row
  /** The user's choice. Without one, only failures are open. */
  open: boolean | undefined
  onToggle: (open: boolean) => void
}

/** One sentence, which expands where there is more to it. */
export function TraceLine({ row, onToggle, ...props }: TraceLineProps): ReactNode {
  const { event, result } = row
  const failed = hasFailed(row)
  const written = event.type === 'think' || event.type === 'message'
  const words = written ? firstWords(event.text) : sentence(row)
  const hasMore = written && (words !== event.text || words.length > SHOWN_WHOLE)
  const expands = hasMore || result !== undefined || event.detail !== null
  const open = expands && (props.open ?? failed)
  const waits = awaitedSignal(row, useScope().signals) !== undefined
  const Icon = failed ? CircleX : waits ? STATES.signal.icon : ICONS[event.type]
  const took = result && result.at - event.at
  const line = (
    <>
      <Icon className={cx('mt-0.75 size-3.5', failed ? 'text-fail' : waits ? 'text-need-mark' : 'text-faint')} />
      {failed && <span className={event.type === 'error' ? 'sr-only' : 'shrink-0 text-fail'}>Failed:</span>}
      {waits && <span className="shrink-0 text-need">Needs you:</span>}
      <span
        className={cx(
          'min-w-0',
          expands ? 'truncate' : 'wrap-break-word',
          (event.type === 'think' || (event.type === 'tool.call' && !result && !waits)) && 'text-muted',
          event.type === 'done' && 'font-medium',
        )}
      >
        {words}
      </span>
      {took !== undefined && took >= 1000 && (
        <span className="shrink-0 text-sm leading-5 text-muted tabular-nums">{formatDuration(took)}</span>
      )}
    </>
  )
  if (!expands) return <div className="flex min-w-0 grow gap-2 py-1">{line}</div>
  return (
    <div className="min-w-0 grow">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => onToggle(!open)}
        className="group/line flex w-full gap-2 rounded-md py-1 text-left -outline-offset-2"
      >
        {line}
        <ChevronRight
          className={cx(
            'mt-1 size-3 text-faint',
            open ? 'rotate-90' : 'invisible group-hover/line:visible group-focus-visible/line:visible',
          )}
        />
      </button>
      {open && (
        <div className="mb-2 ml-5.5 max-w-3xl divide-y rounded-lg border bg-sunken *:px-3 *:py-2">
          {written && <Markdown compact text={event.text} />}
          {event.detail && event.detail !== '{}' && <Detail text={event.detail} />}
          {result && (
            <div className={cx(result.failed && 'text-fail')}>
              <Detail text={result.detail ?? result.text} />
            </div>
          )}
        </div>
      )}
    </div>
  )
}

/** The first line of prose that an agent wrote, without its Markdown marks. */
function firstWords(text: string): string {
  return clip(/^(?!#|```).*\p{L}.*/mu.exec(text)?.[0] ?? text, WIDEST_LINE).replaceAll(/\*\*|`/g, '')
}

function Detail({ text }: { text: string }): ReactNode {
  return (
    <div className="flex flex-col gap-1 text-sm leading-4.5">
      {readDetail(text).map(({ name, text: value }) => (
        <p key={name} className="flex gap-3">
          {name !== null && <span className="w-16 shrink-0 truncate text-muted first-letter:uppercase">{name}</span>}
          <span className="min-w-0 wrap-break-word whitespace-pre-wrap">{value}</span>
        </p>
      ))}
    </div>
  )
}
