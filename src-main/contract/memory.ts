import { z } from 'zod'
import { id, method } from './method.ts'

/** In characters. Notes stand whole in every prompt, so `total` bounds those of the user and those of each crew. */
export const NOTE_LIMITS = { each: 1000, total: 4000 }
export const PLAYBOOK_LIMITS = { kept: 50, description: 1024, instructions: 100_000, files: 1000, megabytes: 20 }

/** Something that the user has said once for all work. */
export interface Note {
  id: string
  text: string
  /** Null for a note that holds in every project. */
  crewId: string | null
}

/** A sentence of the user's that looks general. It is no note until they say so. */
export interface NoteOffer {
  id: string
  text: string
}

export interface PlaybookSummary {
  name: string
  description: string
}

export interface Playbook extends PlaybookSummary {
  instructions: string
  /** The paths of the files beside its SKILL.md. */
  files: string[]
}

/** What dropped folders would be added as. */
export interface PlaybookReading {
  playbooks: (Playbook & { replaces: boolean })[]
  /** One sentence for each thing in the drop that the playbooks lack. */
  leftOut: string[]
  /** Names all that was read. */
  hash: string
}

/** What the tasks behind an output were given, in the words of that time. */
export interface MemoryUsed {
  notes: { text: string; crew: string | null }[]
  playbooks: string[]
}

const text = z.string().trim().min(1).max(NOTE_LIMITS.each)
const crewId = id.nullable().default(null)
const paths = z.array(z.string().min(1)).min(1).max(PLAYBOOK_LIMITS.kept)

export const memoryMethods = {
  /** Oldest first. */
  'notes.list': method({}).returns<Note[]>(),
  /** Adds a note, or replaces the one with `id`. */
  'notes.save': method({ id: id.optional(), text, crewId }).returns<Note>(),
  'notes.remove': method({ id }).returns(),
  /** The open offers, newest first. No model is asked. */
  'notes.offers': method({ projectId: id }).returns<NoteOffer[]>(),
  /** Makes an offer a note, in its own words or as `text`. */
  'notes.accept': method({ projectId: id, id, text: text.optional(), crewId }).returns<Note>(),
  'notes.decline': method({ projectId: id, id }).returns(),

  'playbooks.list': method({}).returns<PlaybookSummary[]>(),
  'playbooks.get': method({ name: id }).returns<Playbook>(),
  'playbooks.update': method({
    name: id,
    description: z.string().trim().min(1).max(PLAYBOOK_LIMITS.description),
    instructions: z.string().trim().min(1).max(PLAYBOOK_LIMITS.instructions),
  }).returns(),
  'playbooks.remove': method({ name: id }).returns(),
}

export const playbookDropMethods = {
  /** Reads folders, archives and SKILL.md files. It saves nothing and runs nothing. */
  'playbooks.read': method({ paths }).returns<PlaybookReading>(),
  /** Adds all or none. Given the `hash` of a reading, it refuses files that have changed since. */
  'playbooks.add': method({ paths, hash: z.string().optional() }).returns<PlaybookReading>(),
}
