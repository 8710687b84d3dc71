import { posix } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import { slug } from '../../contract/format.ts'
import { isForeign, type Kind, kindOf } from '../../documents/formats.ts'
import { cleanPath } from '../../workspace/paths.ts'

/** These folders hold inputs, scratch files and a repository's clone. */
export const isOutsideOutputs = (path: string): boolean => /^(inputs|work|repo)(\/|$)/i.test(path)

export function checkOutputName(key: string, output: string): string {
  const refusal = (cause: string): MusterError =>
    new MusterError('invalid', `Task "${key}" has the output "${output}", ${cause}.`, 'Use a name like report.md.')
  let path: string
  try {
    path = cleanPath(output)
  } catch {
    throw refusal("which is not a file name inside the project's folder")
  }
  if (path === '' || path === '.' || /[/\\]$/.test(output)) throw refusal('which names no file')
  if (isOutsideOutputs(path)) throw refusal('but inputs/, work/ and repo/ hold no outputs')
  return path
}

const NEAREST: Partial<Record<Kind, string>> = { prose: '.docx', table: '.xlsx', slides: '.pptx' }

/** The name itself, or for a format that Muster cannot write, that of the nearest one which it can. */
export function writableName(name: string): string {
  if (!isForeign(name)) return name
  const nearest = NEAREST[kindOf(name)] ?? '.md'
  return name.replace(/\.\w+$/, isForeign(`a${nearest}`) ? '.md' : nearest)
}

/** What the plan says if an agent with these skills cannot make this output. */
export function beyondSkills(outputName: string | null, skills: string[]): string | undefined {
  if (!outputName || !isForeign(outputName) || skills.some((name) => /^(shell$|mcp:)/.test(name))) return undefined
  return `${outputName} can be made only with the shell or an MCP server, and its task has neither skill. You will get ${writableName(outputName)} instead.`
}

/** `report.md`, `report-2.md`, `report-3.md` and so on. */
export function numbered(name: string, number: number): string {
  const extension = posix.extname(name)
  return number === 1 ? name : `${name.slice(0, name.length - extension.length)}-${number}${extension}`
}

interface Leaf {
  key: string
  title: string
  outputName: string | null
  /** The name of the file that it has delivered, if any. */
  kept?: string | null
}

/**
 * A name for each leaf that differs from the rest also where letter case is ignored.
 * Named outputs choose first. Then a leaf keeps the name of the file that it has delivered, whatever its title is now.
 */
export function fileNames(leaves: Leaf[]): Map<string, string> {
  const names = new Map<string, string>()
  const taken = new Set<string>()
  const lastNumber = new Map<string, number>()
  const fold = (name: string): string => name.normalize().toLowerCase()
  const turn = ({ outputName, kept }: Leaf): number => (outputName ? 0 : kept ? 1 : 2)
  for (const { key, title, outputName, kept } of leaves.toSorted((a, b) => turn(a) - turn(b))) {
    // Windows keeps these names for devices.
    const wanted =
      outputName ?? kept ?? `${(slug(title) || 'output').replace(/^(con|prn|aux|nul|(com|lpt)\d)$/, '$1-output')}.md`
    let number = lastNumber.get(fold(wanted)) ?? 1
    while (taken.has(fold(numbered(wanted, number)))) number++
    lastNumber.set(fold(wanted), number)
    taken.add(fold(numbered(wanted, number)))
    names.set(key, numbered(wanted, number))
  }
  return names
}
