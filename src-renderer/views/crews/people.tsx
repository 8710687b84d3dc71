import { Pencil, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { ME, type Person } from '../../../src-main/contract/crews.ts'
import { count } from '../../../src-main/contract/format.ts'
import { call } from '../../app/client.ts'
import { toast } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Field, Input } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Menu } from '../../ui/menu.tsx'
import { Column, Rows, Section } from '../../ui/page.tsx'
import { HolderRow } from './holder-row.tsx'
import { type Crews, seatsOf } from './use-crews.ts'

export function People({ people, groups }: Crews): ReactNode {
  const [edited, setEdited] = useState<{ id?: string; name: string }>()

  async function remove({ id, name }: Person): Promise<void> {
    await call('people.remove', { personId: id })
    toast(`Removed ${name}`, { undo: () => call('people.restore', { personId: id }) })
  }

  function seatCount({ id }: Person): string {
    const { length } = seatsOf(groups, id)
    return length > 0 ? count(length, 'seat') : 'No seat yet'
  }

  const add = (
    <Button icon={Plus} onClick={() => setEdited({ name: '' })}>
      Add a person
    </Button>
  )
  return (
    <Column>
      <Section
        title="People"
        hint="Names on this computer. Their steps wait in Work until you hand in the result."
        actions={add}
      >
        <Rows>
          {people.map((person) => (
            <HolderRow
              key={person.id}
              name={person.name}
              notes={[person.id === ME && 'You', seatCount(person)]}
              onOpen={() => setEdited(person)}
            >
              <Menu
                label={`Actions for ${person.name}`}
                items={[
                  { label: 'Rename…', icon: Pencil, run: () => setEdited(person) },
                  person.id !== ME && { label: 'Remove', icon: Trash2, danger: true, run: () => remove(person) },
                ]}
              />
            </HolderRow>
          ))}
        </Rows>
      </Section>
      {edited && (
        <FormDialog
          size="sm"
          title={edited.id ? 'Rename' : 'Add a person'}
          action="Save"
          save={() => call('people.save', edited)}
          onClose={() => setEdited(undefined)}
        >
          <Field label="Name">
            <Input
              required
              maxLength={120}
              value={edited.name}
              onChange={(event) => setEdited({ ...edited, name: event.target.value })}
            />
          </Field>
        </FormDialog>
      )}
    </Column>
  )
}
