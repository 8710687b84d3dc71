import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { runNotesFile } from './folder.ts'

/** The options of a run that the command line or a routine has given, kept for `continue`. */
export interface RunNotes {
  out?: OutFolder
  /** The variables that a flag stood in for, with a hash of their values then, since an address can hold a secret. */
  outranked?: NodeJS.ProcessEnv
}

export interface OutFolder {
  folder: string
  /** The digest of each copy, by its path. */
  copies: Record<string, string>
}

export function readNotes(home: string, projectId: string): Promise<RunNotes> {
  return readFile(runNotesFile(home, projectId), 'utf8')
    .then((text) => JSON.parse(text) as RunNotes)
    .catch(() => ({}))
}

export async function addNotes(home: string, projectId: string, notes: RunNotes): Promise<void> {
  const all = { ...(await readNotes(home, projectId)), ...notes }
  await mkdir(dirname(runNotesFile(home, projectId)), { recursive: true })
  await writeFile(runNotesFile(home, projectId), JSON.stringify(all))
}
