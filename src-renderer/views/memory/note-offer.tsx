import { BookmarkPlus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Note, NoteOffer as Offer } from '../../../src-main/contract/memory.ts'
import { call } from '../../app/client.ts'
import { navigate } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { attempt, toast } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Notice } from '../../ui/notice.tsx'
import { NoteDialog } from './note-dialog.tsx'

/** Asks whether the latest correction that looks general should hold from now on. */
export function NoteOffer({ projectId }: { projectId: string }): ReactNode {
  const offer = useQuery('notes.offers', { projectId }, ['memory', 'directions', 'chats']).data?.[0]
  const [editing, setEditing] = useState<Offer>()
  if (!offer) return null
  async function accept({ id }: Offer, note?: Omit<Note, 'id'>): Promise<void> {
    await call('notes.accept', { projectId, id, ...note })
    toast('Remembered', { action: { label: 'Show', run: () => navigate({ view: 'settings', at: 'memory' }) } })
  }
  const answers = (
    <>
      <Button size="sm" onClick={() => attempt(() => accept(offer))}>
        Remember
      </Button>
      <Button size="sm" variant="ghost" onClick={() => setEditing(offer)}>
        Edit first
      </Button>
      <Button
        size="sm"
        variant="ghost"
        onClick={() => attempt(() => call('notes.decline', { projectId, id: offer.id }))}
      >
        No thanks
      </Button>
    </>
  )
  return (
    <>
      <Notice icon={BookmarkPlus} action={answers} className="not-first:mt-2">
        <span className="text-muted">Remember this for all projects?</span> “{offer.text}”
      </Notice>
      {editing && (
        <NoteDialog
          title="Remember this"
          note={{ text: editing.text, crewId: null }}
          save={(note) => accept(editing, note)}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  )
}
