import { type ReactNode, useState } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import { type Playbook, PLAYBOOK_LIMITS } from '../../../src-main/contract/memory.ts'
import { call } from '../../app/client.ts'
import { Field, Textarea } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Labelled } from '../../ui/page.tsx'
import { type Dropped, useDropped } from './dropped.ts'

/** Shows the instructions as plain text, since rendered Markdown would hide comments that agents read. */
export function ReviewDialog({ dropped: { playbooks, leftOut, paths, hash } }: { dropped: Dropped }): ReactNode {
  return (
    <FormDialog
      title={`Add ${count(playbooks.length, 'playbook')}?`}
      description="Agents follow a playbook's instructions, so add only what you trust. Its scripts run only as shell commands, under your approvals."
      action="Add"
      save={() => call('playbooks.add', { paths, hash })}
      onClose={() => useDropped.setState({ dropped: undefined })}
    >
      {playbooks.map(({ name, description, instructions, files, replaces }) => (
        <div key={name} className="card flex shrink-0 flex-col gap-2 px-3 py-2.5">
          <Labelled label={name} hint={description} />
          {replaces && <p className="text-sm text-need">It replaces your playbook with this name.</p>}
          <details open={playbooks.length === 1}>
            <summary className="cursor-pointer text-sm text-muted">Instructions</summary>
            <p className="mt-1.5 rounded-md bg-sunken px-3 py-2 font-mono text-sm wrap-break-word whitespace-pre-wrap">
              {instructions}
            </p>
          </details>
          <Files files={files} />
        </div>
      ))}
      {leftOut.length > 0 && (
        <Notice>
          <p className="font-medium">Left out</p>
          {leftOut.map((sentence, index) => (
            <p key={index}>{sentence}</p>
          ))}
        </Notice>
      )}
    </FormDialog>
  )
}

export function EditDialog({ playbook, onClose }: { playbook: Playbook; onClose: () => void }): ReactNode {
  const { name, files } = playbook
  const [description, setDescription] = useState(playbook.description)
  const [instructions, setInstructions] = useState(playbook.instructions)
  return (
    <FormDialog
      title={name}
      action="Save"
      save={() => call('playbooks.update', { name, description, instructions })}
      onClose={onClose}
    >
      <Field label="Description" hint="Agents decide by this whether to read it.">
        <Textarea
          required
          rows={2}
          maxLength={PLAYBOOK_LIMITS.description}
          value={description}
          onChange={({ target }) => setDescription(target.value)}
        />
      </Field>
      <Field label="Instructions">
        <Textarea
          required
          rows={10}
          className="max-h-96 font-mono text-sm"
          value={instructions}
          onChange={({ target }) => setInstructions(target.value)}
        />
      </Field>
      <Files files={files} />
    </FormDialog>
  )
}

function Files({ files }: Pick<Playbook, 'files'>): ReactNode {
  if (files.length === 0) return null
  return (
    <details>
      <summary className="cursor-pointer text-sm text-muted">{count(files.length, 'more file')}</summary>
      <p className="mt-1.5 font-mono text-sm wrap-break-word whitespace-pre-wrap">{files.join('\n')}</p>
    </details>
  )
}
