import type { FileEntry } from '../../../src-main/contract/files.ts'
import type { Output } from '../../../src-main/contract/outputs.ts'

/** The clone is listed as one entry, which shows its changes. */
export const REPO = 'repo/'

export interface ListedFile {
  path: string
  /** Its path within its group. */
  name: string
  /** Undefined for a file that is no longer in the folder. */
  entry?: FileEntry
  output?: Output
}

export interface FileGroup {
  title: 'Outputs' | 'Working files' | 'Inputs' | 'Deleted files' | 'Code with versions'
  files: ListedFile[]
}

const byName = new Intl.Collator(undefined, { numeric: true })

/** Outputs come first, in the plan's order. Files beside them, such as those written in a chat, count among them. */
export function groupFiles(outputs: Output[], files: FileEntry[], deleted: string[], replaced: string[]): FileGroup[] {
  const entries = new Map(files.map((entry) => [entry.path, entry]))
  const delivered = outputs.map((output) => ({
    path: output.path,
    name: output.path,
    entry: entries.get(output.path),
    output,
  }))
  for (const { path } of outputs) entries.delete(path)
  const under = (folder: string): ListedFile[] =>
    [...entries.values()]
      .filter(({ path }) => (/^(?:inputs|work|repo)\//.exec(path)?.[0] ?? '') === folder)
      .map((entry) => ({ path: entry.path, name: entry.path.slice(folder.length), entry }))
      .sort((a, b) => byName.compare(a.name, b.name))
  const repo = files.some(({ path }) => path.startsWith(REPO)) ? [{ path: REPO, name: 'Code changes' }] : []
  const gone = deleted.filter((path) => !outputs.some((output) => output.path === path))
  return [
    { title: 'Outputs', files: [...repo, ...delivered, ...under('')] },
    { title: 'Working files', files: under('work/') },
    { title: 'Inputs', files: under('inputs/') },
    { title: 'Deleted files', files: gone.map((path) => ({ path, name: path })) },
    { title: 'Code with versions', files: under(REPO).filter(({ path }) => replaced.includes(path)) },
  ]
}
