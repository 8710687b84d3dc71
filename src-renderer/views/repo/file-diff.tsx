import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ChangedFile } from '../../../src-main/contract/tools.ts'
import { useQuery } from '../../app/query.ts'
import { Badge } from '../../ui/badge.tsx'
import { cx } from '../../ui/cx.ts'
import { Loaded } from '../../ui/states.tsx'
import { patchLines } from './patch.ts'

const MOST_LINES = 3000
const LOOKS = {
  same: { sign: '', wash: '' },
  added: { sign: '+', wash: 'bg-done-soft' },
  removed: { sign: '−', wash: 'bg-fail-soft' },
  gap: { sign: '⋯', wash: 'bg-hover text-muted' },
}

interface Props {
  projectId: string
  tree: string
  file: ChangedFile
  startsOpen: boolean
}

export function FileDiff({ projectId, tree, file, startsOpen }: Props): ReactNode {
  const [open, setOpen] = useState(startsOpen)
  const diff = useQuery('repo.diff', open ? { projectId, tree, path: file.path } : null)
  return (
    <div className="card divide-y overflow-hidden">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex h-8 w-full items-center gap-2 px-3 text-left -outline-offset-2 hover:bg-hover"
      >
        <ChevronRight className={cx('size-3.5 text-faint', open && 'rotate-90')} />
        <span className="truncate font-mono text-sm">{file.path}</span>
        {file.change !== 'changed' && <Badge>{file.change === 'added' ? 'New' : 'Removed'}</Badge>}
        <span className="ml-auto flex gap-2 text-sm tabular-nums">
          {file.added > 0 && <span className="text-done">+{file.added}</span>}
          {file.removed > 0 && <span className="text-fail">−{file.removed}</span>}
        </span>
      </button>
      {open && <Loaded query={diff}>{(diff) => <Patch {...diff} />}</Loaded>}
    </div>
  )
}

function Patch({ patch, cut }: { patch: string; cut: boolean }): ReactNode {
  const lines = patchLines(patch)
  if (lines.length === 0)
    return (
      <p className="px-3 py-2 text-muted">
        No lines to show: the file is binary or empty, or only its permissions changed.
      </p>
    )
  return (
    <div>
      {lines.slice(0, MOST_LINES).map(({ change, text, before, after }, index) => (
        <div
          key={index}
          className={cx('grid grid-cols-[2.75rem_2.75rem_1.75rem_1fr] font-mono text-sm leading-5', LOOKS[change].wash)}
        >
          <span className="text-right text-muted select-none">{before}</span>
          <span className="text-right text-muted select-none">{after}</span>
          <span className="text-center select-none">{LOOKS[change].sign}</span>
          <span className="pr-3 wrap-anywhere whitespace-pre-wrap">{text}</span>
        </div>
      ))}
      {(cut || lines.length > MOST_LINES) && (
        <p className="border-t px-3 py-2 text-muted">The rest is too long to show. The branch will hold all of it.</p>
      )}
    </div>
  )
}
