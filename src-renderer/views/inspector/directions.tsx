import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Direction } from '../../../src-main/contract/projects.ts'
import { call } from '../../app/client.ts'
import { useQuery } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { IconButton } from '../../ui/button.tsx'
import { useScope } from '../project/scope.tsx'
import { Part } from './pane.tsx'

const LABELS: Record<Direction['kind'], string> = {
  change: 'Changes to',
  note: 'Note on',
  steer: 'Note to',
  answer: 'Answer to:',
  edit: 'Your edit of',
}

/** The user's own words since the brief, newest first. */
export function Directions(): ReactNode {
  const { projectId, readOnly } = useScope()
  const directions = useQuery('directions.list', { projectId }, ['directions']).data ?? []
  if (directions.length === 0) return null
  return (
    <Part title="Your directions">
      <p className="text-sm text-muted">All later work follows these, even where a source says otherwise.</p>
      <ul className="flex flex-col gap-1.5">
        {directions.toReversed().map(({ id, kind, about, text }) => (
          <li key={id} className="flex items-start gap-1 rounded-md border bg-sunken py-1.5 pr-1 pl-3">
            <div className="min-w-0 grow py-0.5 wrap-break-word">
              <p title={about} className="line-clamp-2 text-sm text-muted">
                {LABELS[kind]} {about}
              </p>
              <p title={text} className="line-clamp-6 whitespace-pre-wrap">
                {text}
              </p>
            </div>
            {!readOnly && (
              <IconButton
                icon={X}
                label="Withdraw this direction"
                onClick={() => attempt(() => call('directions.remove', { projectId, id }))}
              />
            )}
          </li>
        ))}
      </ul>
    </Part>
  )
}
