import { type ReactNode, useState } from 'react'
import { type AgainPreview, describeReuse, seriesTitle } from '../../../src-main/contract/again.ts'
import type { Project } from '../../../src-main/contract/projects.ts'
import type { AgainStart } from '../../app/again.ts'
import { call } from '../../app/client.ts'
import { useProject } from '../../app/data.ts'
import { assertUploaded } from '../../app/files.ts'
import { openProject } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { useLatest } from '../../app/use-latest.ts'
import { Field, NumberInput, Textarea } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { formatCost, formatEstimate } from '../../ui/format.ts'
import { Notice } from '../../ui/notice.tsx'
import { ErrorNotice, Loading } from '../../ui/states.tsx'
import { Checkbox } from '../../ui/switch.tsx'
import { type InputEdits, InputList } from './input-list.tsx'

export function AgainDialog({
  projectId,
  attachments = [],
  onStarted,
  onClose,
}: AgainStart & { onClose: () => void }): ReactNode {
  const project = useProject(projectId).data
  const [edits, setEdits] = useState<InputEdits>({ attachments, add: [], replace: {}, remove: [] })
  const [note, setNote] = useState('')
  const [forget, setForget] = useState<number[]>([])
  const [fresh, setFresh] = useState(false)
  const [budgetUsd, setBudgetUsd] = useState<number>()
  const request = { projectId, ...edits, forget, fresh }
  // Any note has the same effect on the preview, so typing does not ask for it again.
  const query = useQuery('projects.previewAgain', { ...request, note: note.trim() && 'A note' })
  const preview = useLatest(query.data)

  async function start(): Promise<void> {
    assertUploaded()
    const { id } = await call('projects.again', { ...request, note, budgetUsd })
    onStarted?.()
    openProject(id)
  }

  const afresh = (preview?.reusable ?? 0) > 0 && (
    <Checkbox checked={fresh} onChange={setFresh}>
      Reuse nothing
    </Checkbox>
  )
  return (
    <FormDialog
      title="Run again"
      description={project && seriesTitle(project.title)}
      action="Run"
      aside={afresh}
      save={start}
      onClose={onClose}
    >
      {query.error && <ErrorNotice error={query.error} />}
      {preview ? <InputList inputs={preview.inputs} edits={edits} onChange={setEdits} /> : !query.error && <Loading />}
      <Field label="Note for this run">
        <Textarea
          rows={2}
          maxLength={20_000}
          placeholder="Anything that is different this time"
          value={note}
          onChange={(event) => setNote(event.target.value)}
        />
      </Field>
      {preview && preview.directions.length > 0 && (
        <fieldset className="flex min-w-0 flex-col gap-1.5">
          <legend className="mb-1.5 font-medium">What you said before, to follow again</legend>
          {preview.directions.map(({ id, about, text }) => (
            <Checkbox
              key={id}
              checked={!forget.includes(id)}
              onChange={(keep) => setForget(keep ? forget.filter((other) => other !== id) : [...forget, id])}
            >
              <span title={`${about}: ${text}`} className="line-clamp-2 wrap-break-word">
                {text} <span className="text-muted">({about})</span>
              </span>
            </Checkbox>
          ))}
        </fieldset>
      )}
      {preview && project && (
        <div className="flex items-start gap-4 border-t pt-4">
          <Outlook preview={preview} project={project} hasNote={note.trim() !== '' && !fresh} />
          <Field label="Budget" className="w-28 shrink-0">
            <NumberInput
              unit="$"
              value={budgetUsd ?? project.budgetUsd}
              onChange={(usd) => setBudgetUsd(usd ?? undefined)}
            />
          </Field>
        </div>
      )}
    </FormDialog>
  )
}

const NAMED = 4

function Outlook({
  preview,
  project,
  hasNote,
}: {
  preview: AgainPreview
  project: Project
  hasNote: boolean
}): ReactNode {
  const { problem, cost, reuse, run, reusable } = preview
  if (problem) {
    return (
      <Notice tone="need" className="grow">
        {problem}
      </Notice>
    )
  }
  const more = run.length > NAMED ? ` and ${run.length - NAMED} more` : ''
  return (
    <div aria-live="polite" className="min-w-0 grow wrap-break-word text-muted">
      <p className="font-medium text-ink">{describeReuse(preview)}</p>
      {reuse.length > 0 && run.length > 0 && <p>{`To run: ${run.slice(0, NAMED).join(', ')}${more}.`}</p>}
      {hasNote && reusable > 0 && <p>Every task is told of the note, so each one runs.</p>}
      <p className="tabular-nums">
        {formatEstimate(cost)}.
        {!!project.costUsd && ` The last run cost ${formatCost(project.costUsd, project.costEstimated)}.`}
      </p>
    </div>
  )
}
