import type { DiffPart } from '../../../src-main/contract/files.ts'

/** Joins changed words that only spaces part, so that a rewrite reads as the old phrase and then the new one. */
export function inPhrases(parts: DiffPart[]): DiffPart[] {
  const joined: DiffPart[] = []
  let [removed, added] = ['', '']
  function close(): void {
    if (removed) joined.push({ change: 'removed', text: removed })
    if (added) joined.push({ change: 'added', text: added })
    ;[removed, added] = ['', '']
  }
  for (const [index, part] of parts.entries()) {
    const isGap = part.change === 'same' && part.text === ' ' && removed && added && index < parts.length - 1
    if (part.change === 'removed' || isGap) removed += part.text
    if (part.change === 'added' || isGap) added += part.text
    if (part.change !== 'same' || isGap) continue
    close()
    joined.push(part)
  }
  close()
  return joined
}
