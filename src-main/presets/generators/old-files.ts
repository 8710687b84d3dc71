import { posix } from 'node:path'
import { escapeRegExp } from '../../contract/format.ts'
import { rewriteTexts, type Template } from './texts.ts'

const REST_OF_PATH = String.raw`(?:[^\s"'\x60<>()*{}]*[\p{L}\p{N}/])`

/**
 * The next run has other attachments, so a path of the old ones would send its agents looking in vain. Each becomes a
 * description. `attached` are the project's paths under inputs/, by which names with spaces and bare names are found.
 */
export function withoutOldFiles(template: Template, attached: string[]): Template & { needsFiles: boolean } {
  const names = attached.map((path) => path.slice('inputs/'.length)).toSorted((a, b) => b.length - a.length)
  const outputs = template.plan.tasks.map(({ output }) => output)
  const bareNames = names.filter((name) => posix.extname(name) && !outputs.includes(name)).map(escapeRegExp)
  const paths = [...names.map((name) => `${escapeRegExp(name)}(?:/${REST_OF_PATH}?)?`), REST_OF_PATH]
  const spellings = [`(?:\\./)?inputs/(?:${paths.join('|')})`, ...bareNames]
  const pattern = new RegExp(String.raw`(?<![\w/.-])(["'\x60]?)(${spellings.join('|')})(?![\w/*{-])\1`, 'gu')

  const mentioned = new Set<string>()
  rewriteTexts(template, (text) => {
    for (const [, , path = ''] of text.matchAll(pattern)) mentioned.add(posix.basename(path))
    return text
  })
  function describe(path: string): string {
    const { name, ext } = posix.parse(path)
    const kind = ext ? `the attached ${ext} file` : 'the attached folder'
    // Among several of one kind, only the old name tells which one is meant.
    const alike = [...mentioned].filter((other) => posix.extname(other) === ext)
    return alike.length > 1 ? `${kind} that takes the place of “${name}”` : kind
  }
  const { plan, team } = rewriteTexts(template, (text) =>
    text.replace(pattern, (_, _quote, path: string) => describe(path)),
  )

  // Several patterns divide the files among tasks by their names, which must then stay.
  const patterns = new Set(plan.tasks.flatMap(({ each }) => each ?? []))
  const tasks = plan.tasks.map((task) => ({
    ...task,
    each: task.each && patterns.size === 1 ? byKindAlone(task.each) : task.each,
  }))
  return { plan: { ...plan, tasks }, team, needsFiles: mentioned.size + patterns.size > 0 }
}

/** `reports-2031/*.pdf` and `lisbon.pdf` become a pattern for any PDF. One that names no file or folder stays. */
function byKindAlone(each: string): string {
  const extension = /\.(\w+|\{\w+(,\w+)+\})$/.exec(each)?.[0] ?? ''
  const rest = each.slice(0, each.length - extension.length).replace(/^(\.\/)?inputs\//i, '')
  return /^[*/]*$/.test(rest) || rest.includes('{') ? each : `**/*${extension}`
}
