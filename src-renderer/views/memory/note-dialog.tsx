import { type ReactNode, useState } from 'react'
import { type Note, NOTE_LIMITS } from '../../../src-main/contract/memory.ts'
import { Field, Textarea } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Select } from '../../ui/select.tsx'
import { useCrews } from '../crews/use-crews.ts'

export const EVERYWHERE = 'All projects'

interface NoteDialogProps {
  title: string
  note: Omit<Note, 'id'>
  save: (note: Omit<Note, 'id'>) => Promise<unknown>
  onClose: () => void
}

export function NoteDialog({ title, note, save, onClose }: NoteDialogProps): ReactNode {
  const [text, setText] = useState(note.text)
  const [crewId, setCrewId] = useState(note.crewId)
  const groups = useCrews().data?.groups ?? []
  return (
    <FormDialog title={title} action="Remember" save={() => save({ text, crewId })} onClose={onClose}>
      <Field label="Note" hint="It goes to the model of every project that it holds for.">
        <Textarea
          required
          rows={3}
          maxLength={NOTE_LIMITS.each}
          placeholder="Always give amounts in euros, without decimals."
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
      {groups.length > 0 && (
        <Field label="Holds for">
          <Select
            value={crewId ?? EVERYWHERE}
            options={[
              { value: EVERYWHERE, label: EVERYWHERE },
              ...groups.map(({ id, name }) => ({ value: id, label: name, group: "One crew's projects" })),
            ]}
            onChange={(value) => setCrewId(value === EVERYWHERE ? null : value)}
          />
        </Field>
      )}
    </FormDialog>
  )
}
