import { posix } from 'node:path'
import { slug } from '../../contract/format.ts'
import { fromJson } from '../../store/query.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'

/**
 * A person's new file takes the name of the one that they handed in for this step before, which moves to `work/`.
 * Gives the paths that the new files have once the transaction commits.
 */
export function takePlainNames({ workspace }: PlanServices, task: TaskRow, files: string[]): string[] {
  const earlier = fromJson(task.handover)?.handedIn ?? []
  return files.map((path) => {
    const plain = path.replace(/ \(\d+\)(?=(\.[^.]*)?$)/, '')
    if (!earlier.includes(plain) || files.includes(plain)) return path
    workspace.move(task.projectId, plain, `work/handed-in/${slug(task.key)}-${task.revision}/${posix.basename(plain)}`)
    workspace.move(task.projectId, path, plain)
    return plain
  })
}
