import { mkdir, mkdtemp, readdir, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

const DAY_MS = 24 * 60 * 60_000

/** Where files are put together before they move into a project. It is on the same disk, so the move is atomic. */
export const stagingFolder = (home: string): string => join(home, 'workspace', 'staging')

/** Lends an empty folder, and removes it afterwards. */
export async function withScratch<Result>(home: string, work: (folder: string) => Promise<Result>): Promise<Result> {
  await mkdir(stagingFolder(home), { recursive: true })
  const folder = await mkdtemp(join(stagingFolder(home), 'scratch-'))
  try {
    return await work(folder)
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** The parsers read files, so bytes from elsewhere become one for a moment. */
export function withFile<Result>(
  home: string,
  content: Uint8Array,
  work: (file: string) => Promise<Result>,
): Promise<Result> {
  return withScratch(home, async (folder) => {
    await writeFile(join(folder, 'content'), content)
    return work(join(folder, 'content'))
  })
}

/** Removes what killed processes left. A day is longer than anything that another process may still be doing. */
export async function clearOldScratch(home: string): Promise<void> {
  const names = await readdir(stagingFolder(home)).catch(() => [])
  for (const name of names.filter((name) => name.startsWith('scratch-'))) {
    const folder = join(stagingFolder(home), name)
    const stats = await stat(folder).catch(() => undefined)
    if (stats && stats.mtimeMs < Date.now() - DAY_MS) await rm(folder, { recursive: true, force: true })
  }
}
