import type { Checks } from '../../../contract/plan-file.ts'
import { fromJson } from '../../../store/query.ts'
import type { PlanServices } from '../../services.ts'
import type { TaskRow } from '../../tables.ts'
import { isNamed, ownFiles } from '../deliver.ts'

/** A leaf's rules are for its deliverable. The chart or the data that it wrote beside it need not meet them. */
export function checksFor(services: PlanServices, task: TaskRow, path: string): Checks | null {
  const checks = fromJson(task.checks)
  if (!checks) return null
  const { paths, replyIsNote } = ownFiles(services, task)
  if (!replyIsNote) return paths.includes(path) ? null : checks
  if (task.outputName !== null) return isNamed(task, path) ? checks : null
  // The plan names no file, so the rules tell which kind they are for.
  const kind = checks.schema
    ? /\.json$/i
    : checks.columns
      ? /\.(csv|tsv|xlsx)$/i
      : checks.pages
        ? /\.(docx|pdf|pptx)$/i
        : /\.(md|markdown|txt|docx|pdf|pptx|html)$/i
  return kind.test(path) || !paths.some((other) => kind.test(other)) ? checks : null
}
