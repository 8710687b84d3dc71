import { clip } from '../contract/format.ts'
import { matchKey } from '../contract/names.ts'
import { PRESET_LIMITS } from '../contract/presets.ts'

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim()

/** `code_reviewer` becomes "Code reviewer". */
export function inWords(name: string): string {
  const words = oneLine(name.replace(/[_-]+/g, ' ')) || name
  return words.replace(/^./u, (first) => first.toUpperCase())
}

/** Hands out names that fit the limit and differ from all before them, by adding a number where needed. */
export function uniqueNames(taken: string[] = [], separator = ' '): (wanted: string) => string {
  const used = new Set(taken.map(matchKey))
  return (wanted) => {
    let name = clip(wanted, PRESET_LIMITS.name)
    for (let n = 2; used.has(matchKey(name)); n++) name = `${clip(wanted, PRESET_LIMITS.name - 6)}${separator}${n}`
    used.add(matchKey(name))
    return name
  }
}
