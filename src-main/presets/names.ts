import { clip, oneLine } from '../contract/format.ts'
import { matchKey } from '../contract/names.ts'
import { PRESET_LIMITS } from '../contract/presets.ts'

const ACRONYM = /(?<=^| )(ai|api|cli|ml|pr|qa|seo|sql|ui|ux)(?= |$)/g

/** `code_reviewer` becomes "Code reviewer". */
export function inWords(name: string): string {
  const words = oneLine(name.replace(/[_-]+/g, ' ')) || name
  return words.replace(ACRONYM, (acronym) => acronym.toUpperCase()).replace(/^./u, (first) => first.toUpperCase())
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
