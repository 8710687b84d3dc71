import { Pencil, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Note } from '../../../src-main/contract/memory.ts'
import { call } from '../../app/client.ts'
import { useQuery } from '../../app/query.ts'
import { attempt, toast } from '../../app/toast.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Rows, Section } from '../../ui/page.tsx'
import { Loaded } from '../../ui/states.tsx'
import { useCrews } from '../crews/use-crews.ts'
import { EVERYWHERE, NoteDialog } from './note-dialog.tsx'

async function forget({ id, ...note }: Note): Promise<void> {
  await call('notes.remove', { id })
  toast('Forgot the note', { undo: () => call('notes.save', note) })
}

export function Notes(): ReactNode {
  const query = useQuery('notes.list', {}, ['memory', 'crews'])
  const groups = useCrews().data?.groups ?? []
  const [editing, setEditing] = useState<Omit<Note, 'id'> & { id?: string }>()
  const add = (
    <Button icon={Plus} onClick={() => setEditing({ text: '', crewId: null })}>
      Add a note
    </Button>
  )
  return (
    <Section
      title="Standing notes"
      hint="Planners, tasks, reviewers and chats follow these. None is added without your yes."
      actions={add}
    >
      <Loaded query={query}>
        {(notes) => (
          <Rows>
            {notes.length === 0 && (
              <p className="text-muted">None yet. Say who you are, what your house style is, or “Always give euros”.</p>
            )}
            {notes.map((note) => (
              <div key={note.id} className="flex items-start gap-1">
                <div className="min-w-0 grow wrap-break-word">
                  <p className="whitespace-pre-wrap">{note.text}</p>
                  <p className="text-sm text-muted">
                    {note.crewId === null ? EVERYWHERE : groups.find(({ id }) => id === note.crewId)?.name}
                  </p>
                </div>
                <IconButton icon={Pencil} label="Edit this note" onClick={() => setEditing(note)} />
                <IconButton icon={Trash2} label="Forget this note" onClick={() => attempt(() => forget(note))} />
              </div>
            ))}
          </Rows>
        )}
      </Loaded>
      {editing && (
        <NoteDialog
          title={editing.id ? 'Edit the note' : 'Add a note'}
          note={editing}
          save={(note) => call('notes.save', { ...note, id: editing.id })}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Section>
  )
}
