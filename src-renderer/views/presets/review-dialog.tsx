import { Info } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { MusterError } from '../../../src-main/contract/errors.ts'
import { count } from '../../../src-main/contract/format.ts'
import { inputsIn, inputsOfAgents, PRESET_LIMITS, type Preset } from '../../../src-main/contract/presets.ts'
import { call } from '../../app/client.ts'
import { openProject } from '../../app/navigation.ts'
import { useProjects } from '../../app/projects.ts'
import { useStored } from '../../app/stored.ts'
import { toast, useSubmit } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Field, Input, Textarea } from '../../ui/field.tsx'
import { Select } from '../../ui/select.tsx'
import { ErrorNotice } from '../../ui/states.tsx'
import { Notice } from '../../ui/status.tsx'
import { closeDialog, type Review } from './dialogs.ts'
import { type Editing, findFault, startEditing, toPreset } from './edits.ts'
import { InputFields, initialValues } from './input-fields.tsx'
import { TeamEditor } from './team-editor.tsx'

const PROJECTS_OFFERED = 50

/** The one stop before a team is saved or used, wherever it comes from. */
export function ReviewDialog({ review }: { review: Review }): ReactNode {
  const { intent, savedId, draftId, sources, leftOut = [] } = review
  const [kept, keep] = useStored<Editing | null>(`preset-draft:${draftId}`, null)
  const [team, setTeam] = useState(() => kept ?? startEditing(review.preset))
  const [selected, select] = useState(team.agents[0]?.key ?? null)
  const [projectId, setProjectId] = useState(review.projectId ?? '')
  const [values, setValues] = useState(() => initialValues(team.plan?.inputs))
  const { submit, busy, error } = useSubmit()
  const asked = projectId ? inputsOfAgents(team) : inputsIn(team, team.plan)

  function edit(next: Editing): void {
    setTeam(next)
    if (draftId) keep(next)
  }

  function finish(work: (preset: Preset) => Promise<void>): void {
    submit(async () => {
      const fault = findFault(team)
      if (fault) {
        select(fault.key)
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
    if (projectId) {
      const inputs = Object.fromEntries(Object.entries(values).filter(([name]) => name in asked))
      await call('presets.import', { projectId, preset, inputs })
      openProject(projectId, { tab: 'team' })
    } else if (preset.plan) openProject((await call('projects.create', { team: preset, inputs: values })).id)
    else openProject((await call('teams.create', { team: preset, title: preset.name })).id)
  }

  const footer =
    intent === 'save' ? (
      <>
        <Button onClick={closeDialog}>Cancel</Button>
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
      onClose={closeDialog}
      onSubmit={() => finish(intent === 'save' ? save : put)}
      footer={
        <div className="flex min-w-0 grow flex-col gap-3">
          {error && <ErrorNotice error={error} />}
          <div className="flex items-center justify-end gap-2">{footer}</div>
        </div>
      }
    >
      {intent === 'use' && Object.keys(asked).length > 0 && (
        <fieldset className="grid grid-cols-[repeat(auto-fit,minmax(14rem,1fr))] gap-3 rounded-lg bg-accent-soft p-3">
          <legend className="sr-only">What the team needs to know</legend>
          <InputFields inputs={asked} values={values} onChange={setValues} />
        </fieldset>
      )}
      <div className="grid grid-cols-[17rem_1fr] gap-4">
        <Field label="Team name">
          <Input
            required
            maxLength={PRESET_LIMITS.name}
            value={team.name}
            onChange={(event) => edit({ ...team, name: event.target.value })}
          />
        </Field>
        <Field label="Description">
          <Textarea
            rows={1}
            className="max-h-20 py-0.75!"
            placeholder="What this team is for"
            maxLength={PRESET_LIMITS.description}
            value={team.description ?? ''}
            onChange={(event) => edit({ ...team, description: event.target.value })}
          />
        </Field>
      </div>
      <LeftOut notes={projectId && team.plan ? ['The plan, which only a new project takes.', ...leftOut] : leftOut} />
      <TeamEditor team={team} onChange={edit} selected={selected} onSelect={select} />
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

function LeftOut({ notes }: { notes: string[] }): ReactNode {
  if (notes.length === 0) return null
  return (
    <Notice icon={Info}>
      <p className="font-medium">Left out</p>
      <ul aria-label="Left out" className="text-sm leading-5 text-muted">
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </Notice>
  )
}
