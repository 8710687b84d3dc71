import { clip } from './format.ts'

export const NAME_LIMIT = 120

/** Roles and names match without regard to case or spacing: "Fact checker" is "fact-checker". */
export function matchKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/[\s_-]+/g, '')
}

/** Hands out names that fit the limit and differ from all before them, by adding a number where needed. */
export function uniqueNames(taken: string[] = [], separator = ' '): (wanted: string) => string {
  const used = new Set(taken.map(matchKey))
  return (wanted) => {
    let name = clip(wanted, NAME_LIMIT)
    for (let n = 2; used.has(matchKey(name)); n++) name = `${clip(wanted, NAME_LIMIT - 6)}${separator}${n}`
    used.add(matchKey(name))
    return name
  }
}
