// Spares an agent from writing a document twice, and from reading the same results after each edit.
import { MusterError } from '../contract/errors.ts'
import { hasSource } from '../documents/formats.ts'
import type { WriteReport } from '../documents/types.ts'
import { cleanPath } from '../workspace/paths.ts'
import type { FileWrite, Workspace } from '../workspace/types.ts'

const MOST_KEPT = 50
const ROW = /^\d+: /

type Target = Omit<FileWrite, 'content'>

export interface Drafts {
  write: (to: Target, content: string) => Promise<WriteReport>
  /** Changes the file, or the draft of one that was refused. */
  edit: (to: Target, change: (text: string) => string) => Promise<WriteReport>
}

/**
 * What it keeps is lost with the process. So it keeps a draft only of a file that does not exist yet: an edit that
 * comes after a restart then fails, and cannot reach an older version.
 */
export function createDrafts(workspace: Workspace): Drafts {
  const kept = new Map<string, { draft?: string; remarks?: string[] }>()
  const keyOf = ({ projectId, author, path }: Target): string => `${projectId} ${author?.jobId} ${cleanPath(path)}`
  const isNew = ({ projectId, path }: Target): boolean => !workspace.stamp(projectId, cleanPath(path))

  function keep(to: Target, entry: { draft?: string; remarks?: string[] }): void {
    if (!hasSource(to.path)) return
    kept.delete(keyOf(to))
    kept.set(keyOf(to), entry)
    const [oldest] = kept.keys()
    if (oldest && kept.size > MOST_KEPT) kept.delete(oldest)
  }

  async function write(to: Target, content: string): Promise<WriteReport> {
    try {
      const report = await workspace.write({ ...to, content })
      keep(to, { remarks: report.remarks })
      return report
    } catch (error) {
      if (!(error instanceof MusterError && error.code === 'invalid' && hasSource(to.path) && isNew(to))) throw error
      keep(to, { draft: content })
      const next = 'Your text is kept as a draft, so change only what is at fault, with files_edit on this path.'
      throw new MusterError('invalid', error.message, [error.next, next].filter(Boolean).join(' '))
    }
  }

  return {
    write,
    async edit(to, change) {
      const { draft, remarks = [] } = kept.get(keyOf(to)) ?? {}
      if (draft !== undefined && isNew(to)) return write(to, change(draft))
      const report = await workspace.edit(to, change)
      keep(to, { remarks: report.remarks })
      return { ...report, remarks: report.remarks.map((remark) => withoutKnownRows(remark, remarks)) }
    },
  }
}

/** Leaves out the rows of a workbook's results that the last report gave just so. */
function withoutKnownRows(remark: string, before: string[]): string {
  const known = new Set(before.flatMap(linesOf).map(({ place }) => place))
  const lines = linesOf(remark)
  const fresh = lines.filter(({ text, place }) => !ROW.test(text) || !known.has(place)).map(({ text }) => text)
  return fresh.length < lines.length ? [...fresh, 'Rows that are not listed are as before.'].join('\n') : remark
}

/** Each line, and the same with the sheet that it stands under. */
function linesOf(remark: string): { text: string; place: string }[] {
  let sheet = ''
  return remark.split('\n').map((text) => {
    if (text.startsWith('Sheet ')) sheet = text
    return { text, place: `${sheet}\n${text}` }
  })
}
