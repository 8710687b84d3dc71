import type { ReactNode } from 'react'
import type { NewProfile, Seat } from '../../../src-main/contract/crews.ts'
import { call } from '../../app/client.ts'
import type { Editor } from '../../app/editor.ts'
import { Field, Input } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Select } from '../../ui/select.tsx'
import { editableProfile, ProfileFields } from '../team/profile-fields.tsx'
import type { Crews, HolderInput } from './use-crews.ts'

const NEW_AGENT = 'new agent'
const NEW_PERSON = 'new person'

/** `choice` is a holder's id, or one of the two for a new holder. */
export type SeatForm = NewProfile & { seatId?: string; choice: string }

export function seatForm(seat?: Seat): SeatForm {
  return { ...editableProfile(), role: seat?.role ?? '', seatId: seat?.id, choice: seat?.holder.id ?? NEW_AGENT }
}

interface SeatDialogProps {
  groupId: string
  editor: Editor<SeatForm>
  crews: Crews
}

export function SeatDialog({ groupId, editor, crews: { savedAgents, people } }: SeatDialogProps): ReactNode {
  if (!editor.value) return null
  const { seatId, choice, ...profile } = editor.value
  const { change } = editor
  const options = [
    ...savedAgents.map(({ id, name, role }) => ({ value: id, label: name, hint: role, group: 'Agents' })),
    { value: NEW_AGENT, label: 'A new agent', group: 'Agents' },
    ...people.map(({ id, name }) => ({ value: id, label: name, group: 'People' })),
    { value: NEW_PERSON, label: 'Someone else', group: 'People' },
  ]

  function choose(chosen: string): void {
    change({ choice: chosen, role: profile.role || (savedAgents.find(({ id }) => id === chosen)?.role ?? '') })
  }

  async function holder(): Promise<HolderInput> {
    if (choice === NEW_AGENT) return { savedAgentId: (await call('savedAgents.save', profile)).id }
    if (choice === NEW_PERSON) return { person: profile.name }
    const person = people.find(({ id }) => id === choice)
    return person ? { person: person.name } : { savedAgentId: choice }
  }

  async function save(): Promise<void> {
    await call('seats.save', { id: seatId, groupId, role: profile.role, holder: await holder() })
  }

  const textField = (label: string, key: 'name' | 'role'): ReactNode => (
    <Field label={label}>
      <Input
        required
        maxLength={120}
        value={profile[key]}
        onChange={(event) => change({ [key]: event.target.value })}
      />
    </Field>
  )
  return (
    <FormDialog
      title={seatId ? 'Edit the seat' : 'Add a seat'}
      action={seatId ? 'Save' : 'Add'}
      save={() => editor.save(save)}
      onClose={editor.close}
    >
      <Field label="Held by">
        <Select value={choice} options={options} onChange={choose} />
      </Field>
      {choice === NEW_PERSON && textField('Name', 'name')}
      {choice === NEW_AGENT ? <ProfileFields profile={profile} onChange={change} /> : textField('Role', 'role')}
    </FormDialog>
  )
}
