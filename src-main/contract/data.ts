import { z } from 'zod'
import { slug } from './format.ts'
import { id, method } from './method.ts'
import type { Project } from './projects.ts'

export const archiveName = (title: string): string => `${slug(title) || 'project'}.muster`

/** The data folder's size in bytes, by what takes the room. */
export interface DiskUse {
  folder: string
  parts: Record<'projects' | 'trash' | 'database' | 'models' | 'other', number>
}

export const DISK_PARTS: [part: keyof DiskUse['parts'], label: string][] = [
  ['projects', 'Files of projects'],
  ['trash', 'Files in the trash'],
  ['database', 'Plans, chats and versions'],
  ['models', 'Built-in models'],
  ['other', 'Other'],
]

const absolutePath = z.string().min(1).max(4000)

export const dataMethods = {
  /** Deletes the projects in the trash, or those of them that are named, for good. Gives their ids. */
  'trash.empty': method({ projectIds: z.array(id).optional() }).returns<string[]>(),
  /** Writes the project as one archive. A file at `path` is replaced only with `replace`. */
  'projects.export': method({ projectId: id, path: absolutePath, replace: z.boolean().default(false) }).returns(),
  /** Adds the archive's project under a new id. Nothing in it runs until the user continues it. */
  'projects.import': method({ path: absolutePath }).returns<Project>(),
  'data.usage': method({}).returns<DiskUse>(),
  /** Puts the walkthrough's sample files in the data folder, and gives their paths for attaching. */
  'samples.copy': method({}).returns<string[]>(),
  /** What the user has typed in a project and not sent, as JSON by key. It is kept here to be deleted with the project. */
  'typed.list': method({}).returns<Record<string, string>>(),
  'typed.save': method({ projectId: id, key: z.string().max(20_000), value: z.string().nullable() }).returns(),
}
