import { Pencil, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Group, Seat } from '../../../src-main/contract/crews.ts'
import { call } from '../../app/client.ts'
import { useEditor } from '../../app/editor.ts'
import { toast } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Menu } from '../../ui/menu.tsx'
import { Column, Rows, Section } from '../../ui/page.tsx'
import { GroupDialog } from './group-dialog.tsx'
import { SeatRow } from './holder-row.tsx'
import { PastWork } from './past-work.tsx'
import { SeatDialog, type SeatForm, seatForm } from './seat-dialog.tsx'
import type { Crews } from './use-crews.ts'

const PLACES = { owner: 'You own this group.', lead: 'You lead this group.', member: 'You are a member.' }

export function GroupPage({ group, crews }: { group: Group; crews: Crews }): ReactNode {
  const { id: groupId, name, parentId, membership, seats } = group
  const [dialog, setDialog] = useState<'edit' | 'remove'>()
  const seatEditor = useEditor<SeatForm>(`seat:${groupId}`)
  const editSeat = (seat?: Seat): void => seatEditor.open(seatForm(seat))
  const close = (): void => setDialog(undefined)
  const parent = crews.groups.find(({ id }) => id === parentId)

  async function removeSeat({ id, holder }: Seat): Promise<void> {
    await call('seats.remove', { seatId: id })
    toast(`Removed ${holder.name}'s seat`, {
      undo: () => call('seats.restore', { seatId: id }),
    })
  }

  const addSeat = (
    <Button icon={Plus} onClick={() => editSeat()}>
      Add a seat
    </Button>
  )
  return (
    <Column>
      <div className="flex items-start gap-2">
        <div className="min-w-0 grow">
          <h2 className="text-lg font-semibold wrap-break-word">{name}</h2>
          <p className="text-muted">
            {parent && `Part of ${parent.name}. `}
            {membership ? PLACES[membership] : 'You are not in this group, so it cannot be your crew.'}
          </p>
        </div>
        <Menu
          label={`Actions for ${name}`}
          items={[
            { label: 'Edit group…', icon: Pencil, run: () => setDialog('edit') },
            { label: 'Delete group…', icon: Trash2, danger: true, run: () => setDialog('remove') },
          ]}
        />
      </div>
      <Section title="Seats" hint="A seat takes the tasks with its role." actions={addSeat}>
        <Rows>
          {seats.length === 0 && <p className="text-muted">No seats yet. A seat holds a saved agent or a person.</p>}
          {seats.map((seat) => (
            <SeatRow key={seat.id} seat={seat} onOpen={() => editSeat(seat)}>
              <Menu
                label={`Actions for the ${seat.role} seat`}
                items={[
                  { label: 'Edit seat…', icon: Pencil, run: () => editSeat(seat) },
                  { label: 'Remove seat', icon: Trash2, danger: true, run: () => removeSeat(seat) },
                ]}
              />
            </SeatRow>
          ))}
        </Rows>
      </Section>
      <PastWork groupId={groupId} />
      <SeatDialog groupId={groupId} editor={seatEditor} crews={crews} />
      {dialog === 'edit' && <GroupDialog groups={crews.groups} group={group} onClose={close} />}
      {dialog === 'remove' && (
        <FormDialog
          danger
          size="sm"
          title={`Delete ${name}?`}
          description="Its seats and standing notes go, groups below it move up, and its projects go back to automatic assembly. Agents and people stay."
          action="Delete"
          save={() => call('groups.remove', { groupId })}
          onClose={close}
        />
      )}
    </Column>
  )
}
