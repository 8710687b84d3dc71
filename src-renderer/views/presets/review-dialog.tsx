import { type ReactNode, useState } from 'react'
import { MusterError } from '../../../src-main/contract/errors.ts'
import { count } from '../../../src-main/contract/format.ts'
import { inputsIn, type Preset } from '../../../src-main/contract/presets.ts'
import { call } from '../../app/client.ts'
import { offerUndo } from '../../app/editor.ts'
import { assertUploaded } from '../../app/files.ts'
import { openProject } from '../../app/navigation.ts'
import { useProjects } from '../../app/projects.ts'
import { toast, useSubmit } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Select } from '../../ui/select.tsx'
import { ErrorNotice } from '../../ui/states.tsx'
import { startTeam } from '../new-project/start-team.ts'
import { closeDialog, type Edits, openReview, type Review, useDraftEdits } from './dialogs.ts'
import { findFault, findUnanswered, type Pane, startEditing, toPreset } from './edits.ts'
import { InputFields, initialValues } from './input-fields.tsx'
import { TeamEditor } from './team-editor.tsx'
import { TeamOverview } from './team-overview.tsx'

const PROJECTS_OFFERED = 50

/** The one stop before a team is saved or used, wherever it comes from. */
export function ReviewDialog({ review }: { review: Review }): ReactNode {
  const { intent, savedId, draftId, sources, leftOut = [], options = {} } = review
  const [kept, keep] = useDraftEdits(draftId)
  const [start] = useState(() => ({
    team: startEditing(review.preset),
    values: initialValues(review.preset.plan?.inputs),
  }))
  const [edits, setEdits] = useState(review.edits ?? kept ?? start)
  const { team, values } = edits
  const [pane, showPane] = useState<Pane>('team')
  const [projectId, setProjectId] = useState(review.projectId ?? '')
  const { submit, busy, error } = useSubmit()
  // The plan declares the inputs, which the agents still need once it has been removed.
  const plan = team.plan ?? review.preset.plan
  const takesPlan = !projectId && team.plan !== undefined
  const asked = inputsIn(takesPlan ? team : team.agents, plan)

  function edit(change: Partial<Edits>): void {
    setEdits({ ...edits, ...change })
    if (draftId) keep({ ...edits, ...change })
  }

  function close(): void {
    closeDialog()
    if (edits !== start && !draftId) offerUndo(() => openReview({ ...review, projectId, edits }))
  }

  /** The fields of the panes that are out of sight are checked here. */
  function finish(work: (preset: Preset) => Promise<void>): void {
    submit(async () => {
      const fault = findFault(team) ?? (work === put ? findUnanswered(asked, values) : undefined)
      if (fault) {
        showPane(fault.pane)
        throw new MusterError('invalid', fault.message)
      }
      await work(toPreset(team))
      closeDialog()
    })
  }

  async function save(preset: Preset): Promise<void> {
    const saved = await call('presets.save', { id: savedId, preset })
    toast(`Saved “${saved.preset.name}” to your presets`)
    if (draftId) await call('drafts.dismiss', { id: draftId }).then(() => keep(undefined))
  }

  async function put(preset: Preset): Promise<void> {
    const inputs = Object.fromEntries(Object.entries(values).filter(([name]) => name in asked))
    if (projectId) {
      await call('presets.import', { projectId, preset: { ...preset, plan }, inputs })
      openProject(projectId, { tab: 'team' })
    } else if (takesPlan) {
      assertUploaded()
      openProject((await call('projects.create', { ...options, team: preset, inputs: values })).id)
    } else openProject((await startTeam({ ...options, team: { ...preset, plan }, inputs })).id)
  }

  const footer =
    intent === 'save' ? (
      <>
        <Button onClick={close}>Cancel</Button>
        <Button type="submit" variant="primary" busy={busy}>
          {savedId ? 'Save' : 'Save to presets'}
        </Button>
      </>
    ) : (
      <>
        <Button className="mr-auto" onClick={() => finish(save)}>
          {savedId ? 'Save changes' : 'Save to presets'}
        </Button>
        <span className="text-muted">Add to</span>
        <Destination value={projectId} onChange={setProjectId} />
        <Button type="submit" variant="primary" busy={busy}>
          {projectId ? `Add ${count(team.agents.length, 'agent')}` : 'Create project'}
        </Button>
      </>
    )

  return (
    <Dialog
      size="lg"
      title={intent === 'use' ? 'Review the team' : savedId ? 'Edit preset' : 'Save as a preset'}
      description={sources && `Read from ${sources.join(' and ')} files. Nothing is saved until you say so.`}
      onClose={close}
      onSubmit={() => finish(intent === 'save' ? save : put)}
      footer={
        <div className="flex min-w-0 grow flex-col gap-3">
          {error && <ErrorNotice error={error} />}
          <div className="flex items-center justify-end gap-2">{footer}</div>
        </div>
      }
    >
      <TeamEditor team={team} onChange={(next) => edit({ team: next })} pane={pane} onPane={showPane}>
        {intent === 'use' && Object.keys(asked).length > 0 && (
          <fieldset className="flex flex-col gap-3 rounded-lg bg-accent-soft p-3">
            <legend className="sr-only">What the team needs to know</legend>
            <InputFields inputs={asked} values={values} onChange={(next) => edit({ values: next })} />
          </fieldset>
        )}
        <TeamOverview
          team={team}
          onChange={(next) => edit({ team: next })}
          leftOut={projectId && team.plan ? ['The plan, which only a new project takes.', ...leftOut] : leftOut}
        />
      </TeamEditor>
    </Dialog>
  )
}

function Destination({ value, onChange }: { value: string; onChange: (projectId: string) => void }): ReactNode {
  const { ids = [], byId } = useProjects()
  const projects = ids
    .flatMap((id) => byId.get(id) ?? [])
    .filter(({ id, mode }, index) => id === value || (mode === 'agents' && index < PROJECTS_OFFERED))
  const options = projects.map(({ id, title }) => ({ value: id, label: title, group: 'Existing projects' }))
  return (
    <Select
      label="Add to"
      className="w-56"
      value={value}
      onChange={onChange}
      options={[{ value: '', label: 'A new project' }, ...options]}
    />
  )
}
