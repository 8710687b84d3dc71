import { lstatSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { DiskUse } from '../contract/data.ts'
import { downloadFolder } from '../models/built-in/files.ts'
import { projectFolder } from '../projects/projects.ts'
import { privateFolder } from '../workspace/folder.ts'

type Part = keyof DiskUse['parts']

export async function diskUse(home: string, trashedIds: string[]): Promise<DiskUse> {
  const parts: DiskUse['parts'] = { projects: 0, trash: 0, database: 0, models: 0, other: 0 }
  const known = new Map<string, Part>([
    [projectFolder(home, ''), 'projects'],
    [privateFolder(home, ''), 'projects'],
    [projectFolder(home, '', true), 'trash'],
    ...trashedIds.map((id) => [privateFolder(home, id), 'trash'] as const),
    [downloadFolder(home), 'models'],
  ])
  async function add(folder: string, outer: Part): Promise<void> {
    // A folder can go while it is measured.
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const path = join(folder, entry.name)
      const isDatabase = dirname(path) === home && basename(path).startsWith('muster.db')
      const part = isDatabase ? 'database' : (known.get(path) ?? outer)
      if (entry.isDirectory()) await add(path, part)
      else parts[part] += lstatSync(path, { throwIfNoEntry: false })?.size ?? 0
    }
  }
  await add(home, 'other')
  return { folder: home, parts }
}
