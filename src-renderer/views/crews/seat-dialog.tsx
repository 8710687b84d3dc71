import { type ReactNode, useState } from 'react'
import type { NewProfile, Seat } from '../../../src-main/contract/crews.ts'
import { call } from '../../app/client.ts'
import { Field, Input } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Select } from '../../ui/select.tsx'
import { editableProfile, ProfileFields } from '../team/profile-fields.tsx'
import type { Crews, HolderInput } from './use-crews.ts'

const NEW_AGENT = 'new agent'
const NEW_PERSON = 'new person'

export function holderInput({ kind, id, name }: Seat['holder']): HolderInput {
  return kind === 'agent' ? { savedAgentId: id } : { person: name }
}

interface SeatDialogProps {
  groupId: string
  /** The one to edit. */
  seat?: Seat
  crews: Crews
  onClose: () => void
}

export function SeatDialog({ groupId, seat, crews: { savedAgents, people }, onClose }: SeatDialogProps): ReactNode {
  const [choice, setChoice] = useState(seat?.holder.id ?? NEW_AGENT)
  const [profile, setProfile] = useState<NewProfile>({ ...editableProfile(), role: seat?.role ?? '' })
  const change = (changed: Partial<NewProfile>): void => setProfile({ ...profile, ...changed })
  const options = [
    ...savedAgents.map(({ id, name, role }) => ({ value: id, label: name, hint: role, group: 'Agents' })),
    { value: NEW_AGENT, label: 'A new agent', group: 'Agents' },
    ...people.map(({ id, name }) => ({ value: id, label: name, group: 'People' })),
    { value: NEW_PERSON, label: 'Someone else', group: 'People' },
  ]

  function choose(chosen: string): void {
    setChoice(chosen)
    if (!profile.role) change({ role: savedAgents.find(({ id }) => id === chosen)?.role ?? '' })
  }

  async function holder(): Promise<HolderInput> {
    if (choice === NEW_AGENT) return { savedAgentId: (await call('savedAgents.save', profile)).id }
    if (choice === NEW_PERSON) return { person: profile.name }
    const person = people.find(({ id }) => id === choice)
    return person ? { person: person.name } : { savedAgentId: choice }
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
      title={seat ? 'Edit the seat' : 'Add a seat'}
      action={seat ? 'Save' : 'Add'}
      save={async () => call('seats.save', { id: seat?.id, groupId, role: profile.role, holder: await holder() })}
      onClose={onClose}
    >
      <Field label="Held by">
        <Select value={choice} options={options} onChange={choose} />
      </Field>
      {choice === NEW_PERSON && textField('Name', 'name')}
      {choice === NEW_AGENT ? <ProfileFields profile={profile} onChange={change} /> : textField('Role', 'role')}
    </FormDialog>
  )
}
