import type { DiffPart } from '../../contract/files.ts'

const TIME_LIMIT_MS = 2000
/** Past this, the words of a changed passage are not compared. */
const PASSAGE_CHARS = 10_000

/** Compares by lines, and for prose then by words within each changed passage, which keeps long texts quick. */
export async function compareTexts(before: string, after: string, prose: boolean): Promise<DiffPart[]> {
  const { diffLines, diffWordsWithSpace } = await import('diff')
  const lines = diffLines(before, after, { timeout: TIME_LIMIT_MS, stripTrailingCr: true })
  if (!lines) {
    return [
      { change: 'removed', text: before },
      { change: 'added', text: after },
    ]
  }
  const changes: typeof lines = []
  for (const part of lines) {
    const last = changes.at(-1)
    const words =
      prose && part.added && last?.removed && last.value.length + part.value.length <= PASSAGE_CHARS
        ? diffWordsWithSpace(last.value, part.value, { maxEditLength: 400 })
        : undefined
    if (words) changes.splice(-1, 1, ...words)
    else changes.push(part)
  }
  return changes.map(({ added, removed, value }) => ({
    change: added ? 'added' : removed ? 'removed' : 'same',
    text: value,
  }))
}
