import { FileText } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTaskDetail } from '../../app/data.ts'
import { openProject } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { Button } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { excerpt } from '../../ui/format.ts'
import { Markdown } from '../../ui/markdown.tsx'
import { ErrorNotice } from '../../ui/states.tsx'
import { FilePreview } from '../outputs/file-preview.tsx'

const EXCERPT = { characters: 600, lines: 10 }
const SHOWN_AT_FIRST = 3

/** What a Signal is about, a few pieces at a time. */
export function Material({ of, children }: { of: string[]; children: (piece: string) => ReactNode }): ReactNode {
  const [shown, setShown] = useState(SHOWN_AT_FIRST)
  return (
    <>
      {of.slice(0, shown).map(children)}
      {of.length > shown && (
        <Button variant="ghost" onClick={() => setShown(shown + 10)}>
          Show more ({of.length - shown} left)
        </Button>
      )}
    </>
  )
}

interface OutputFileProps {
  projectId: string
  path: string
  action?: ReactNode
  /** Shown instead of the preview. */
  children?: ReactNode
}

export function OutputFile({ projectId, path, action, children }: OutputFileProps): ReactNode {
  return (
    <section aria-label={path} className="overflow-hidden rounded-md border bg-sunken focus-within:border-line-strong">
      <div className="flex min-h-8 flex-wrap items-center justify-between border-b px-1">
        <OutputLink projectId={projectId} path={path} />
        {action}
      </div>
      {children ? (
        <div className="px-3 py-2.5">{children}</div>
      ) : (
        <div className="flex max-h-72 flex-col [&_iframe]:h-72 [&_img]:max-h-60">
          <FilePreview file={{ projectId, path }} compact />
        </div>
      )}
    </section>
  )
}

/** A link to each file that a task delivered. */
export function OutputLinks({ projectId, taskKey }: { projectId: string; taskKey: string | null }): ReactNode {
  return useQuery('outputs.list', { projectId }, ['outputs']).data?.map(
    ({ path, taskKey: by }) => by === taskKey && <OutputLink key={path} projectId={projectId} path={path} />,
  )
}

function OutputLink({ projectId, path }: { projectId: string; path: string }): ReactNode {
  return (
    <Button
      variant="ghost"
      size="sm"
      icon={FileText}
      title="Show in Outputs"
      onClick={() => openProject(projectId, { tab: 'outputs', at: path })}
    >
      <span className="max-w-40 truncate">{path}</span>
    </Button>
  )
}

interface TaskOutputProps {
  projectId: string
  taskKey: string | null
  /** The task's files are shown already, and its reply is only a note on them. */
  asNote?: boolean
  action?: ReactNode
  /** Shown instead of the text. */
  children?: ReactNode
}

export function TaskOutput({ projectId, taskKey, asNote, action, children }: TaskOutputProps): ReactNode {
  const { data: task, error, reload } = useTaskDetail(projectId, taskKey)
  const [whole, setWhole] = useState(false)
  if (error) return <ErrorNotice error={error} retry={reload} />
  const text = task?.output ?? ''
  const start = excerpt(text, EXCERPT.characters, EXCERPT.lines)
  const cut = !children && start !== text

  return (
    <div className="rounded-md border bg-sunken focus-within:border-line-strong">
      <div className="flex min-h-8 flex-wrap items-center gap-x-1 border-b pr-1 pl-3">
        <span className="min-w-0 flex-1 truncate text-sm font-medium text-muted">
          {asNote ? 'Note from its author' : task?.title}
        </span>
        {!asNote && <OutputLinks projectId={projectId} taskKey={taskKey} />}
        {task && action}
      </div>
      <div className={cx('min-h-10 px-3 py-2.5', cut && 'pb-1')}>
        {children || <Markdown compact text={whole ? text : start} />}
        {cut && (
          <Button
            variant="ghost"
            size="sm"
            className="mt-1 -ml-2"
            aria-expanded={whole}
            onClick={() => setWhole(!whole)}
          >
            {whole ? 'Show less' : 'Show all'}
          </Button>
        )}
      </div>
    </div>
  )
}
