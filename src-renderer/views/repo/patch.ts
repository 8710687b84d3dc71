export interface PatchLine {
  /** A `gap` stands for the unchanged lines between two changes. */
  change: 'same' | 'added' | 'removed' | 'gap'
  text: string
  /** Its number in the old file and in the new. */
  before?: number
  after?: number
}

/** The lines of one file's unified diff, without git's headers. */
export function patchLines(patch: string): PatchLine[] {
  const lines: PatchLine[] = []
  let at: { before: number; after: number } | undefined
  for (const line of patch.split('\n')) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)\S* @@ ?(.*)/.exec(line)
    const text = line.slice(1)
    if (hunk) {
      at = { before: Number(hunk[1]), after: Number(hunk[2]) }
      if (at.before > 1) lines.push({ change: 'gap', text: hunk[3] ?? '' })
    } else if (line.startsWith('diff ')) at = undefined
    else if (at && line.startsWith('+')) lines.push({ change: 'added', text, after: at.after++ })
    else if (at && line.startsWith('-')) lines.push({ change: 'removed', text, before: at.before++ })
    else if (at && line.startsWith(' ')) lines.push({ change: 'same', text, before: at.before++, after: at.after++ })
  }
  return lines
}
