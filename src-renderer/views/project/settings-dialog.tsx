import { type ReactNode, useRef, useState } from 'react'
import type { Project, ProjectOptions } from '../../../src-main/contract/projects.ts'
import { call } from '../../app/client.ts'
import { useProject } from '../../app/data.ts'
import { useQuery } from '../../app/query.ts'
import { useStored } from '../../app/stored.ts'
import { attempt, useAction } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Field, Input, NumberInput, Textarea } from '../../ui/field.tsx'
import { ModelPicker, OptionalModelPicker } from '../../ui/model-picker.tsx'
import { Switch } from '../../ui/switch.tsx'
import { useScope } from './scope.tsx'

const OTHER_MODELS = [
  ['fastModel', 'Fast model'],
  ['reviewModel', 'Review model'],
] as const

export function SettingsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { data } = useProject(useScope().projectId)
  return data && <SettingsForm project={data} onClose={onClose} />
}

function SettingsForm({ project, onClose }: { project: Project; onClose: () => void }): ReactNode {
  const [draft, setDraft] = useStored<Pick<ProjectOptions, 'instructions'>>(`draft:instructions:${project.id}`, {})
  const [changes, setChanges] = useState<ProjectOptions>({})
  const change = (more: ProjectOptions): void => setChanges((before) => ({ ...before, ...more }))
  const shown = { ...project, ...draft, ...changes }
  function discard(): void {
    setDraft(undefined)
    onClose()
  }
  const [save, saving] = useAction(async () => {
    await call('projects.update', { projectId: project.id, ...draft, ...changes })
    discard()
  })
  const number = (name: 'budgetUsd' | 'tokenCap' | 'concurrency'): Parameters<typeof NumberInput>[0] => ({
    value: shown[name],
    onChange: (value) => change({ [name]: value ?? project[name] }),
  })
  const footer = (
    <>
      <Button onClick={discard}>Cancel</Button>
      <Button type="submit" variant="primary" busy={saving}>
        Save
      </Button>
    </>
  )
  return (
    <Dialog title="Project settings" onClose={onClose} onSubmit={save} footer={footer}>
      <Field label="Instructions for every agent">
        <Textarea
          rows={2}
          maxLength={20_000}
          className="max-h-48"
          placeholder="Such as the audience, the tone or the language"
          value={shown.instructions}
          onChange={(event) => setDraft({ instructions: event.target.value })}
        />
      </Field>
      <Field inline label="Model">
        <ModelPicker
          className="w-56"
          value={shown.model}
          localOnly={shown.localOnly}
          onChange={(model) => change({ model })}
        />
      </Field>
      {project.mode === 'agents' &&
        OTHER_MODELS.map(([name, label]) => (
          <Field key={name} inline label={label}>
            <OptionalModelPicker
              label={label}
              value={shown[name]}
              localOnly={shown.localOnly}
              onChange={(model) => change({ [name]: model })}
            />
          </Field>
        ))}
      <Field inline label="Budget" hint="The project never spends more.">
        <NumberInput unit="$" max={1_000_000} {...number('budgetUsd')} />
      </Field>
      <Field inline label="Token cap" hint="A second limit for a model with no known price.">
        <NumberInput min={1000} step={1} {...number('tokenCap')} />
      </Field>
      {project.mode === 'agents' && (
        <>
          <Field inline label="Tasks at once">
            <NumberInput min={1} max={64} step={1} {...number('concurrency')} />
          </Field>
          <Field inline label="Review the outputs" hint="A reviewer reads them against the brief.">
            <Switch checked={shown.review} onChange={(review) => change({ review })} />
          </Field>
        </>
      )}
      <Field inline label="Local only" hint="No hosted models, and each web host needs your approval.">
        <Switch checked={shown.localOnly} onChange={(localOnly) => change({ localOnly })} />
      </Field>
      <Field inline label="Due date">
        <Input
          type="date"
          max="9999-12-31"
          value={shown.due ?? ''}
          onChange={(event) => change({ due: event.target.value || null })}
        />
      </Field>
      <Grants projectId={project.id} />
    </Dialog>
  )
}

function Grants({ projectId }: { projectId: string }): ReactNode {
  const { data: grants = [] } = useQuery('grants.list', { projectId }, ['grants'])
  const section = useRef<HTMLElement>(null)
  function revoke(key: string): void {
    // The button goes, and would take the focus out of the dialog.
    section.current?.focus()
    attempt(() => call('grants.revoke', { projectId, key }))
  }
  return (
    <section ref={section} tabIndex={-1} aria-label="Remembered approvals" className="border-t pt-4 outline-none">
      <h3 className="font-medium">Remembered approvals</h3>
      {grants.length === 0 && (
        <p className="text-sm text-muted">What you allow for the whole project is listed here.</p>
      )}
      {grants.map(({ key, label }) => (
        <div key={key} className="flex min-h-8 items-center gap-2">
          <span className="min-w-0 grow wrap-break-word">{label}</span>
          <Button size="sm" aria-label={`Revoke: ${label}`} onClick={() => revoke(key)}>
            Revoke
          </Button>
        </div>
      ))}
    </section>
  )
}
