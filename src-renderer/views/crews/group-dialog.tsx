import { type ReactNode, useState } from 'react'
import type { Group, Membership } from '../../../src-main/contract/crews.ts'
import { call } from '../../app/client.ts'
import { navigate } from '../../app/navigation.ts'
import { Field, Input } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { type Option, Select } from '../../ui/select.tsx'
import { parentOptions } from '../team/tree.ts'

const PLACES: Option<NonNullable<Membership> | 'none'>[] = [
  { value: 'owner', label: 'Owner' },
  { value: 'lead', label: 'Lead' },
  { value: 'member', label: 'Member', hint: 'Can use it as a crew, without the groups below it' },
  { value: 'none', label: 'Not in it', hint: 'Cannot use it as a crew' },
]

interface GroupDialogProps {
  groups: Group[]
  /** The one to edit. */
  group?: Group
  onClose: () => void
}

export function GroupDialog({ groups, group, onClose }: GroupDialogProps): ReactNode {
  const [name, setName] = useState(group?.name ?? '')
  const [parentId, setParentId] = useState(group?.parentId ?? null)
  const [membership, setMembership] = useState(group ? group.membership : 'owner')

  async function save(): Promise<void> {
    const fields = { name, parentId, membership }
    if (group) await call('groups.update', { groupId: group.id, ...fields })
    else navigate({ view: 'crews', at: (await call('groups.create', fields)).id })
  }

  return (
    <FormDialog
      size="sm"
      title={group ? `Edit ${group.name}` : 'New group'}
      action={group ? 'Save' : 'Create'}
      save={save}
      onClose={onClose}
    >
      <Field label="Name">
        <Input required maxLength={120} value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
      <Field label="Part of" hint="A company is a group with groups below it.">
        <Select
          value={parentId ?? ''}
          options={[
            { value: '', label: 'No other group' },
            ...parentOptions(groups, (other) => other.parentId, group?.id),
          ]}
          onChange={(id) => setParentId(id || null)}
        />
      </Field>
      <Field label="Your place in it">
        <Select
          value={membership ?? 'none'}
          options={PLACES}
          onChange={(place) => setMembership(place === 'none' ? null : place)}
        />
      </Field>
    </FormDialog>
  )
}
