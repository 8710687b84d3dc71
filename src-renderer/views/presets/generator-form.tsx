import { type ReactNode, useState } from 'react'
import { MusterError } from '../../../src-main/contract/errors.ts'
import { clip } from '../../../src-main/contract/format.ts'
import type { Generator } from '../../../src-main/contract/presets.ts'
import { call } from '../../app/client.ts'
import { assertUploaded } from '../../app/files.ts'
import { openProject } from '../../app/navigation.ts'
import { useStored } from '../../app/stored.ts'
import { AttachButton, Attachments, withPaths } from '../../ui/attachments.tsx'
import { DropZone } from '../../ui/drop-zone.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import type { ProjectChoices } from './dialogs.ts'
import { InputFields, initialValues, withValues } from './input-fields.tsx'

interface GeneratorFormProps {
  generator: Generator
  options: ProjectChoices
  onClose: () => void
}

export function GeneratorForm({
  generator: { id, name, description, files, plan, team },
  options,
  onClose,
}: GeneratorFormProps): ReactNode {
  const [typed, setInputs] = useStored<Record<string, string>>(`generator:${id}`, {})
  // A plan file may have other inputs than when its form was last typed in.
  const inputs = Object.fromEntries(
    Object.entries(initialValues(plan.inputs)).map(([key, start]) => [key, typed[key] ?? start]),
  )
  const [attachments, setAttachments] = useState(options.attachments ?? [])

  const shown = (text: string): string => withValues(text, plan.inputs, inputs)

  async function create(): Promise<void> {
    assertUploaded()
    if (files && attachments.length === 0)
      throw new MusterError('invalid', 'This needs at least one file.', 'Attach or drop one.')
    const project = await call('projects.create', { ...options, team: options.team ?? team, plan, inputs, attachments })
    setInputs(undefined)
    openProject(project.id)
  }

  return (
    <FormDialog title={name} description={shown(description)} onClose={onClose} action="Create project" save={create}>
      <InputFields inputs={plan.inputs} values={inputs} onChange={setInputs} />
      <DropZone
        label="Attach"
        className="flex flex-col gap-2 rounded-lg border border-dashed border-line-strong p-3"
        onPaths={(paths) => setAttachments(withPaths(attachments, paths))}
      >
        <div className="flex items-center gap-2">
          <p className="grow text-muted">
            <span className="font-medium text-ink">{files ?? 'Files (optional)'}</span> · drop here, or attach
          </p>
          <AttachButton paths={attachments} onChange={setAttachments} />
        </div>
        <Attachments paths={attachments} onChange={setAttachments} />
      </DropZone>
      <p className="text-sm text-muted">
        Steps: {clip(plan.tasks.map(({ key, title }) => shown(title ?? key)).join(' · '), 240)}
      </p>
    </FormDialog>
  )
}
