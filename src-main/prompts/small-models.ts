// Every crutch for a model whose limits say `isSmall`. Such a model fills in whatever it is offered and copies
// whatever it is shown, so it is offered and shown less. Other models get none of this.
import type { JSONSchema7 } from '@ai-sdk/provider'
import type { Skill } from '../contract/tools.ts'
import { extensionOf } from '../documents/formats.ts'
import type { Table } from '../documents/types.ts'

const MOST_TASKS = 8
const BRIEF_CHARS_PER_TASK = 300
const USUAL_EXTENSIONS = 'md txt docx pdf xlsx pptx csv html json py js'.split(' ')
/** These names are the same in every language. "Word" is a format only where no number stands before it. */
const FORMAT_NAMES = { docx: /(?<!\d[ -]?)\bWord\b/, pdf: /\bPDF\b/i, xlsx: /\bExcel\b/, pptx: /\bPowerPoint\b/i }
const FILE_NAME = /[\p{L}\d_-]{2,}\.[a-z]{1,4}\b/gu
const APPROVAL = /\bapprov(e|al)\b|\bsign.?off|freigabe|genehmig|approuv|aprob|aprova|approvaz|goedkeur|批准|承認/i
const WORD_COUNT = /(?:(\d[\d,.]*)\D{1,6})?(?<![\d,.])(\d[\d,.]*)[ -]?(?:word|w[oö]rt|mots|palab|palav|parole|woord)/i
const MOST_REASONS = 5
const MOST_GROUPS = 12
const MOST_SUMMED_COLUMNS = 3

/** Bounded, so that a model that rambles still reaches the end of its reply. */
const text = (maxLength: number): JSONSchema7 => ({ type: 'string', minLength: 1, maxLength })
const object = (properties: Record<string, JSONSchema7>): JSONSchema7 => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
})
const tuple = (items: JSONSchema7[]): JSONSchema7 => ({ type: 'array', items, minItems: items.length })
const orNull = (schema: JSONSchema7): JSONSchema7 => ({ anyOf: [{ type: 'null' }, schema] })
const someOf = (names: string[]): JSONSchema7 =>
  names.length > 0 ? { type: 'array', items: { enum: names }, uniqueItems: true } : { type: 'array', maxItems: 0 }

/** In place of the rules for a task's result, which speak of tools and notes. */
export const PLAIN_RESULT_RULES = 'Your reply is saved as a file for the user, so reply with the finished text alone.'

/** A small model calls whatever tool it is offered in place of working, so it gets those that it was told to use. */
export function toolsNamedIn<Tool extends { name: string }>(instructions: string[], tools: Tool[]): Tool[] {
  return tools.filter(({ name }) => instructions.some((text) => text.includes(name)))
}

export interface PlanChoices {
  brief: string
  skills: Skill[]
  files: string[]
  /** The files are too long for one task's prompt. */
  mustSplit: boolean
}

/**
 * The plans that a small model may write. Tasks are numbered and can name only earlier tasks, real skills and attached
 * files, so no such plan has a cycle, a duplicate key or an unknown name. A gate, a skill, a format or a word limit is
 * on offer only where the brief speaks of it, and no task goes to a person.
 */
export function planGrammar({ brief, skills, files, mustSplit }: PlanChoices): JSONSchema7 {
  const named = (brief.match(FILE_NAME) ?? []).filter((name) => !files.some((path) => path.endsWith(`/${name}`)))
  const patterns = mustSplit && files.length > 1 ? files.map((path) => path.replace(/[^/]*?(\.\w+)?$/, '*$1')) : []
  const mayAsk = APPROVAL.test(brief)
  const formats = formatsAskedFor(brief, named, files)
  // Small models pad a plan with copies of one task, so there is room for only as many as the brief gives cause for.
  const deliverables = Math.max(formats.length, named.length, Math.ceil(brief.length / BRIEF_CHARS_PER_TASK))
  const most = Math.min(MOST_TASKS, deliverables + Number(patterns.length > 0) + Number(mayAsk))
  const keys = Array.from({ length: most }, (_, index) => `task${index + 1}`)
  const extensions = (formats.length > 0 ? formats : USUAL_EXTENSIONS).join('|')
  const output: JSONSchema7 = { type: 'string', pattern: `^[A-Za-z][A-Za-z0-9_-]{0,39}\\.(${extensions})$` }
  const offered = skills.flatMap(({ name, isDefault }) => (!isDefault && speaksOf(brief, name) ? name : []))
  const limits = wordLimits(brief)

  function task(key: string, index: number, { length }: string[]): JSONSchema7 {
    const isLast = index === length - 1
    return object({
      title: text(80),
      role: { type: 'string', pattern: '^[A-Za-z][A-Za-z0-9 -]{1,39}$' },
      instructions: text(1000),
      dependsOn: someOf(keys.slice(0, index)),
      ...(offered.length > 0 && { skills: someOf(offered) }),
      output: isLast ? output : orNull(output),
      ...(isLast && limits.length > 0 && { checks: object({ words: { enum: limits } }) }),
      ...(!isLast && patterns.length > 0 && { each: orNull({ enum: [...new Set(patterns)] }) }),
      ...(mayAsk && { gate: orNull(text(200)) }),
      // The key comes last, or the model names the output after it.
      key: { const: key },
    })
  }
  const plans = keys.map((_, index) => tuple(keys.slice(0, index + 1).map(task)))
  return object({ title: text(80), tasks: { anyOf: plans } })
}

/** The name of a format that is also attached, as in "summarise this PDF", may mean the attachment. */
function formatsAskedFor(brief: string, named: string[], files: string[]): string[] {
  const extensionsOf = (names: string[]): string[] => names.map((name) => extensionOf(name).slice(1))
  const attached = extensionsOf(files)
  const spoken = Object.entries(FORMAT_NAMES).flatMap(([format, name]) =>
    name.test(brief) && !attached.includes(format) ? format : [],
  )
  return [...new Set([...extensionsOf(named), ...spoken])]
}

function speaksOf(brief: string, skill: string): boolean {
  return (
    brief.toLowerCase().includes(skill.toLowerCase()) || (skill === 'web' && /https?:|online|internet/i.test(brief))
  )
}

/** What the brief's number of words can mean: a range, or else about, at most or at least that many. */
function wordLimits(brief: string): number[][] {
  const [, first, last] = WORD_COUNT.exec(brief) ?? []
  const [least = 0, words = 0] = [first, last].map((digits) => Number(digits?.replaceAll(/\D/g, '') ?? 0))
  if (words === 0) return []
  if (least >= words / 4 && least < words) return [[least, words]]
  return [
    [Math.round(words * 0.8), Math.round(words * 1.2)],
    [0, words],
    [words, words * 2],
  ]
}

/** An entry for each output in turn, short enough for all of them to fit in one reply. */
export function verdictGrammar(paths: string[]): JSONSchema7 {
  const maxItems = Math.ceil(MOST_REASONS / paths.length)
  const reasons: JSONSchema7 = { type: 'array', items: text(300), minItems: 1, maxItems }
  const verdict = { enum: ['passed', 'changes'] }
  return object({ outputs: tuple(paths.map((path) => object({ path: { const: path }, reasons, verdict }))) })
}

/** A small model neither adds up reliably nor calls a tool for it, so it is given the totals of a table. */
export function tableTotals({ columns, rows }: Table): string[] {
  const cells = (column: number): Table['rows'][number] => rows.flatMap((row) => row[column] ?? [])
  const all = [...columns.keys()].filter((column) => cells(column).length > 0)
  const summed = all.filter((column) => cells(column).every((cell) => typeof cell === 'number'))
  const grouping = all.filter((column) => {
    const { size } = new Set(cells(column))
    return !summed.includes(column) && size > 1 && size < rows.length && size <= MOST_GROUPS
  })
  return summed.slice(-MOST_SUMMED_COLUMNS).flatMap((column) => {
    const sum = (some: Table['rows']): number =>
      Number(some.reduce((total, row) => total + Number(row[column] ?? 0), 0).toPrecision(14))
    const byGroup = grouping.slice(0, MOST_SUMMED_COLUMNS).map((group) => {
      const totals = [...Map.groupBy(rows, (row) => row[group] ?? '(empty)')]
        .map(([name, some]) => ({ name, total: sum(some) }))
        .sort((a, b) => b.total - a.total)
        .map(({ name, total }) => `${name} ${total}`)
      return `Total ${columns[column]} by ${columns[group]}, highest first: ${totals.join('; ')}`
    })
    return [...byGroup, `Total ${columns[column]} of all rows: ${sum(rows)}`]
  })
}
