import type { Note, PlaybookSummary } from '../contract/memory.ts'

export interface MemoryTables {
  notes: Note
  /** The offers that the user has accepted or declined. */
  answeredOffers: { projectId: string; offerId: string }
  playbooks: PlaybookSummary & {
    instructions: string
    /** Names its texts and its files. */
    hash: string
  }
  playbookFiles: { playbook: string; path: string; content: Buffer }
  /** The notes that a task was given and the playbooks that it read. `text` is the note, or the playbook's name. */
  memoryUsed: { projectId: string; taskKey: string; kind: 'note' | 'playbook'; text: string; crew: string | null }
}
