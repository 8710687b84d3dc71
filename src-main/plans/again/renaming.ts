// A replaced input takes the old one's place wherever the plan names it.
import { posix } from 'node:path'
import { escapeRegExp } from '../../contract/format.ts'
import type { PlanTask } from '../../contract/plan-file.ts'
import { wholeName } from '../../prompts/attachments.ts'
import { eachMatcher, eachPattern } from '../format/expand.ts'

export type Rename = (text: string) => string

/** `moved` gives each new path by the old one. All names change in one pass, so that two files can trade places. */
export function renamer(moved: ReadonlyMap<string, string>): Rename {
  const names = new Map<string, string>()
  for (const [from, to] of moved) {
    const below = (path: string): string => path.slice('inputs/'.length)
    names.set(from, to).set(`${below(from)}/`, `${below(to)}/`)
    // A name without an extension may be an ordinary word, as in "total the invoices".
    if (posix.extname(from)) names.set(below(from), below(to)).set(posix.basename(from), posix.basename(to))
  }
  if (names.size === 0) return (text) => text
  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length)
  const pattern = new RegExp(longestFirst.map(wholeName).join('|'), 'gi')
  const byLowerCase = new Map(Array.from(names, ([from, to]) => [from.toLowerCase(), to]))
  return (text) => text.replaceAll(pattern, (name) => byLowerCase.get(name.toLowerCase()) ?? name)
}

export async function renameInTask(
  task: PlanTask,
  moved: ReadonlyMap<string, string>,
  rename: Rename,
): Promise<PlanTask> {
  const { title, gate, each, output, checks } = task
  return {
    ...task,
    instructions: rename(task.instructions),
    title: title && rename(title),
    gate: gate && rename(gate),
    each: each && (await renameInPattern(each, moved)),
    output: output && renameInOutput(output, moved),
    checks: checks && { ...checks, headings: checks.headings?.map(rename), phrases: checks.phrases?.map(rename) },
  }
}

const literal = (path: string): string => path.replaceAll(/[\\*?!+@|,()[\]{}]/g, '\\$&')

/** A replacement that the pattern would miss, such as a Word file in place of a PDF, is added to it by name. */
async function renameInPattern(each: string, moved: ReadonlyMap<string, string>): Promise<string> {
  const renamed = renamer(new Map(Array.from(moved, ([from, to]) => [from, literal(to)])))(each)
  const [matched, matches] = [await eachMatcher(each), await eachMatcher(renamed)]
  const missed = [...moved].flatMap(([from, to]) => (matched(from) && !matches(to) ? literal(to) : []))
  if (missed.length === 0) return renamed
  return `inputs/{${[eachPattern(renamed), ...missed].map((part) => part.slice('inputs/'.length)).join(',')}}`
}

/** "sales-w41-summary.docx" follows "sales-w41.csv". A stem without a number, such as "sales", may be any word. */
function renameInOutput(output: string, moved: ReadonlyMap<string, string>): string {
  const stems = Array.from(moved, (paths) => paths.map((path) => posix.parse(path).name))
  const isDated = (stem: string): boolean => /\d/.test(stem) && /\p{L}/u.test(stem)
  for (const [from = '', to = ''] of stems) {
    const named = new RegExp(`(?<![a-z\\d])${escapeRegExp(from)}(?![a-z\\d])`, 'i')
    if (isDated(from) && named.test(output)) return output.replace(named, () => to)
  }
  return output
}
