import { basename } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import { count, oneLine } from '../../contract/format.ts'
import { isRecord } from '../../contract/records.ts'
import type { SourceFile } from '../import/drop.ts'
import { inWords } from '../import/in-words.ts'
import { Field, fileError, parseTeamData } from './field.ts'
import { type Omission, type Part, unusedSettings } from './part.ts'
import { skillsFor } from './skills.ts'

const HEAD_LIMIT = 100_000
const COPILOT_NAME = /\.(agent|chatmode)\.md$/i
const COPILOT_FOLDER = /(^|\/)\.github\/agents\//i
const AGENTS_FOLDER = /agents?\//i
/** Skills, commands, prompts and rules have front matter too, and often lie beside agents. */
const OTHER_KIND =
  /\/(skills|commands|rules|output-styles|issue_template)\/|\/(skill|readme)\.md$|\.(prompt|instructions)\.md$/i

const WRITING_TOOL = /^(write|(multi|notebook)?edit|new$|create_?file)/i

/** Claude Code's colour names. */
const COLORS = new Map([
  ['red', '#dc2626'],
  ['orange', '#ea580c'],
  ['yellow', '#ca8a04'],
  ['green', '#16a34a'],
  ['cyan', '#0891b2'],
  ['blue', '#2563eb'],
  ['purple', '#7c3aed'],
  ['magenta', '#c026d3'],
  ['pink', '#db2777'],
])

/** A Claude Code subagent or a Copilot custom agent. Undefined for any other Markdown file. */
export function readMarkdownAgent(file: SourceFile): Part | undefined {
  const copilot = COPILOT_NAME.test(file.name) || COPILOT_FOLDER.test(file.name)
  if (!file.chosen && !COPILOT_NAME.test(file.name) && OTHER_KIND.test(file.name)) return undefined
  const { head, body } = splitFrontMatter(file)
  const matter = new Field(file, readFrontMatter(file, head))
  const isPage = matter.has('title') && !matter.has('name')
  // Any note may have a description, so that alone counts only where agents are expected.
  const signs = ['name', 'tools', ...(file.chosen || AGENTS_FOLDER.test(file.name) ? ['description'] : [])]
  if (!COPILOT_NAME.test(file.name) && (isPage || !signs.some((key) => matter.has(key)))) return undefined

  const name = oneLine(plain(matter.at('name'))) || basename(file.name).replace(/(\.agent|\.chatmode)?\.md$/i, '')
  const description = plain(matter.at('description'))
  if (!body && !description) throw fileError(file, 1, 'The agent has neither a description nor instructions.')
  const { skills, omissions } = readTools(matter, name)
  const color = plain(matter.at('color')).toLowerCase()
  return {
    source: copilot ? 'GitHub Copilot' : 'Claude Code',
    name: inWords(name),
    description,
    agents: [
      {
        key: name,
        name,
        role: inWords(name),
        systemPrompt: body || description,
        color: /^#[0-9a-f]{6}$/.test(color) ? color : COLORS.get(color),
        skills,
      },
    ],
    omissions: [...omissions, ...unusedSettings(matter, ['name', 'description', 'tools', 'disallowedTools', 'color'])],
  }
}

/** Both tools give an agent everything unless it lists some, and a list is how an agent is kept from writing. */
function readTools(matter: Field, name: string): { skills: string[]; omissions: Omission[] } {
  const [listed, denied] = [toolNames(matter.at('tools')), toolNames(matter.at('disallowedTools'))]
  const hasAll = listed.includes('*') || !matter.has('tools')
  const tools = listed.filter((tool) => tool !== '*' && !denied.includes(tool))
  const writes = hasAll
    ? !denied.some((tool) => WRITING_TOOL.test(tool))
    : tools.some((tool) => WRITING_TOOL.test(tool))
  const { skills, omission: omissions } = skillsFor(tools)
  if (hasAll) omissions.push({ what: 'Access to every tool, so choose the skills that these need', items: [name] })
  if (!writes && !skills.includes('shell')) {
    omissions.push({ what: 'The limit to reading, as here that is a setting of the chat', items: [name] })
  }
  return { skills, omissions }
}

export function splitFrontMatter(file: SourceFile): { head: string; body: string } {
  const lines = file.text.trim().split('\n')
  // Some versions of VS Code wrap the whole file in a code fence.
  if (/^`{3,}chat(agent|mode)/.test(lines[0] ?? '') && lines.at(-1)?.startsWith('```')) {
    return splitFrontMatter({ ...file, text: lines.slice(1, -1).join('\n') })
  }
  const isFence = (line = ''): boolean => line.trimEnd() === '---'
  if (!isFence(lines[0])) return { head: '', body: lines.join('\n') }
  const end = lines.findIndex((line, index) => index > 0 && isFence(line))
  if (end < 0) throw fileError(file, 1, 'The front matter that starts here is never closed with "---".')
  return {
    head: lines.slice(1, end).join('\n'),
    body: lines
      .slice(end + 1)
      .join('\n')
      .trim(),
  }
}

/** The example dialogues in descriptions have lines that look like keys. */
const ENTRY_START = /\n(?!(?:user|assistant|context|examples?|commentary):)(?=[\w-]+:(?:\s|$))/i

/** Such front matter is often not YAML as a whole. Then each key is read by itself, and a value that is none is text. */
export function readFrontMatter(file: SourceFile, head: string): Record<string, unknown> {
  if (head.length > HEAD_LIMIT) throw fileError(file, 1, `The front matter is over ${count(HEAD_LIMIT, 'character')}.`)
  const whole = tryYaml(file, head)
  const entries = head.split(ENTRY_START).flatMap((entry): [string, unknown][] => {
    const [, key, rest = ''] = /^([\w-]+):(.*)/ms.exec(entry) ?? []
    if (!key) return []
    const value = (whole ?? tryYaml(file, `${key}:${rest}`))?.[key]
    // YAML takes an unquoted colour for a comment, and a description in brackets for a list.
    const misread = key === 'color' ? !value : key === 'description' && typeof value !== 'string'
    return [[key, value === undefined || misread ? rest : value]]
  })
  return { ...whole, ...Object.fromEntries(entries.reverse()) }
}

function tryYaml(file: SourceFile, text: string): Record<string, unknown> | undefined {
  try {
    const value = parseTeamData({ ...file, text })
    return isRecord(value) ? value : undefined
  } catch (error) {
    if (error instanceof MusterError && error.code === 'limit') throw error
    return undefined
  }
}

export const plain = (field: Field): string => (typeof field.value === 'object' ? '' : field.text())

/** A list, a text with commas or spaces, or a record of switches. */
function toolNames(tools: Field): string[] {
  if (tools.isRecord) return tools.children().flatMap(({ key, isSet }) => (isSet ? key : []))
  return tools.items().flatMap((item) => plain(item).match(/[^\s,'"[\]()]+(\([^()]*\))?/g) ?? [])
}
