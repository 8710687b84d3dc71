import { CirclePause, Clock, ListTree, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { clip } from '../../../src-main/contract/format.ts'
import { modelName } from '../../../src-main/contract/models.ts'
import type { Draft, DraftStatus } from '../../../src-main/contract/presets.ts'
import { call } from '../../app/client.ts'
import { useQuery } from '../../app/query.ts'
import { attempt, toast, useAction } from '../../app/toast.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { formatCost } from '../../ui/format.ts'
import { Rows, Section } from '../../ui/page.tsx'
import { type State, STATES, Status } from '../../ui/status.tsx'
import { Ago, Elapsed } from '../../ui/time.tsx'
import { openReview, useDraftEdits } from './dialogs.ts'
import { DraftTrace } from './draft-trace.tsx'
import { Faces } from './preset-card.tsx'

const DRAFT_STATES: Record<DraftStatus, State> = {
  running: { ...STATES.running, word: 'Drafting' },
  ready: { ...STATES.done, word: 'Ready' },
  failed: STATES.failed,
  cancelled: STATES.cancelled,
  timedOut: { word: 'Timed out', tone: 'fail', icon: Clock },
  interrupted: { word: 'Interrupted', tone: 'need', icon: CirclePause },
}

export function DraftRows(): ReactNode {
  const drafts = useQuery('drafts.list', {}, ['drafts']).data ?? []
  if (drafts.length === 0) return null
  return (
    <Section title="Drafts">
      <Rows>
        {drafts.map((draft) => (
          <DraftRow key={draft.id} draft={draft} />
        ))}
      </Rows>
    </Section>
  )
}

function DraftRow({ draft }: { draft: Draft }): ReactNode {
  const { id, request, model, status, error, preset, costUsd, costEstimated, createdAt } = draft
  const [tracing, setTracing] = useState(false)
  const [edits, keepEdits] = useDraftEdits(id)
  const team = edits?.team ?? preset
  const [retry, retrying] = useAction(async () => {
    await call('drafts.start', { request, model: model ?? undefined })
    await dismiss()
  })

  async function dismiss(): Promise<void> {
    await call('drafts.dismiss', { id })
    keepEdits(undefined)
  }

  async function dismissByHand(): Promise<void> {
    await dismiss()
    toast('Dismissed the draft', {
      undo: () => call('drafts.restore', { id }).then(() => keepEdits(edits ?? undefined)),
    })
  }

  return (
    <div className="flex items-center gap-3">
      <div className="min-w-0 grow">
        <p className="truncate font-medium">{team?.name || clip(request, 300)}</p>
        <p className="flex gap-3 text-sm text-muted">
          <Status state={DRAFT_STATES[status]} />
          {status === 'running' ? <Elapsed from={createdAt} to={null} /> : <Ago at={createdAt} />}
          <span className="truncate">{model && modelName(model.model)}</span>
          {status !== 'running' && <span className="tabular-nums">{formatCost(costUsd, costEstimated)}</span>}
        </p>
        {error && <p className="mt-1 text-sm wrap-break-word">{error}</p>}
      </div>
      {team && <Faces agents={team.agents} />}
      {status === 'running' ? (
        <Button onClick={() => attempt(() => call('drafts.cancel', { id }))}>Cancel</Button>
      ) : (
        <>
          {preset ? (
            <Button onClick={() => openReview({ preset, intent: 'use', draftId: id })}>Review</Button>
          ) : (
            <Button busy={retrying} onClick={() => retry()}>
              Try again
            </Button>
          )}
          <IconButton icon={ListTree} label="Show the trace" onClick={() => setTracing(true)} />
          <IconButton icon={X} label="Dismiss the draft" onClick={() => attempt(dismissByHand)} />
        </>
      )}
      {tracing && <DraftTrace draft={draft} onClose={() => setTracing(false)} />}
    </div>
  )
}
