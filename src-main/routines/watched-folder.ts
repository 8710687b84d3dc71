// A watched folder is listed and compared, not listened to. That also finds what arrived while Muster was closed, and
// works on network drives, which send no events.
import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { QUIET_MS } from '../contract/routines.ts'
import { fromJson, toJson } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import { hashOf } from '../workspace/history/history.ts'
import { db } from './rows.ts'
import type { RoutineRow, Stamps } from './tables.ts'

/** Hidden files, the locks of office programs, and downloads that are not complete. */
const LITTER = /^[.~]|~$|\.(tmp|temp|part|partial|crdownload|download|filepart|swp)$|^(thumbs\.db|desktop\.ini)$/i

/** The files that lie directly in the folder, oldest first. Subfolders are free for outputs and for finished files. */
export async function listFolder(folder: string): Promise<Map<string, string>> {
  const files = []
  for (const name of (await readdir(folder)).filter((entry) => !LITTER.test(entry)).sort()) {
    const stats = await stat(join(folder, name)).catch(() => undefined)
    // A browser keeps a download's name free with an empty file.
    if (stats?.isFile() && stats.size > 0) files.push({ name, size: stats.size, time: stats.mtimeMs })
  }
  return new Map(files.sort((a, b) => a.time - b.time).map(({ name, size, time }) => [name, `${size}:${time}`]))
}

export interface Look {
  present: Map<string, string>
  /** The absolute paths of the files that are new or changed. */
  arrived: string[]
}

export async function lookInto(folder: string, { seen }: RoutineRow): Promise<Look> {
  const [present, known] = [await listFolder(folder), fromJson(seen) ?? {}]
  return {
    present,
    arrived: [...present].flatMap(([name, stamp]) => (known[name] === stamp ? [] : join(folder, name))),
  }
}

/** What needs no run once `taken` have theirs. */
export function seenAfter(folder: string, { present, arrived }: Look, taken: string[]): Stamps {
  const waiting = new Set(arrived).difference(new Set(taken))
  return Object.fromEntries([...present].filter(([name]) => !waiting.has(join(folder, name))))
}

/** Files that are copied in together get one run, because the wait starts again whenever the folder changes. */
export function isQuiet(store: Store, { id, settling }: RoutineRow, { present }: Look): boolean {
  const [hash, last] = [hashOf(JSON.stringify([...present])), fromJson(settling)]
  if (last?.hash === hash) return Math.abs(Date.now() - last.since) >= QUIET_MS
  const now = toJson({ hash, since: Date.now() })
  store.run(db.updateTable('routines').set({ settling: now }).where('id', '=', id))
  return false
}
