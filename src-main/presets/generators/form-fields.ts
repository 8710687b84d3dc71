import { MusterError } from '../../contract/errors.ts'
import { escapeRegExp } from '../../contract/format.ts'
import type { Plan } from '../../contract/plan-file.ts'
import { uniqueNames } from '../names.ts'

export interface FormField {
  label: string
  /** What stands in the plan now. It becomes the field's default. */
  text: string
}

/** Scripts that part their words with spaces, where "art" must not be found in "article". */
const LETTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]`
const WORD_EDGE = `(?:(?<!${LETTER})|(?!${LETTER}))`

/** Turns phrases of a plan into inputs, wherever they stand in its prose, in any letter case. */
export function withFields(plan: Plan, fields: FormField[]): Plan {
  if (fields.length === 0) return plan
  // `{file}` belongs to tasks with `each`.
  const unique = uniqueNames(['file', ...Object.keys(plan.inputs ?? {})], '_')
  const named = fields.map((field) => ({ ...field, name: unique(inputName(field.label)) }))
  // All in one pass and the longest first, so that no phrase is found inside another or inside a placeholder.
  const ordered = named.toSorted((a, b) => b.text.length - a.text.length)
  const phrases = ordered.map(({ text }) => `(${escapeRegExp(text)})`)
  const pattern = new RegExp(String.raw`\{[\w-]+\}|${WORD_EDGE}(?:${phrases.join('|')})${WORD_EDGE}`, 'giu')

  const found = new Set<FormField>()
  const mark = (text: string): string =>
    text.replace(pattern, (match: string, ...groups: unknown[]) => {
      const field = ordered.find((_, index) => groups[index] !== undefined)
      if (field) found.add(field)
      return field ? `{${field.name}}` : match
    })
  const markAll = (texts: string[] | undefined): string[] | undefined => texts?.map(mark)
  const marked: Plan = {
    title: plan.title && mark(plan.title),
    brief: plan.brief && mark(plan.brief),
    inputs: {
      ...plan.inputs,
      ...Object.fromEntries(named.map(({ name, label, text }) => [name, { label, default: text }])),
    },
    tasks: plan.tasks.map(({ checks, ...task }) => ({
      ...task,
      title: task.title && mark(task.title),
      instructions: mark(task.instructions),
      gate: task.gate && mark(task.gate),
      checks: checks && { ...checks, headings: markAll(checks.headings), phrases: markAll(checks.phrases) },
    })),
  }
  const missing = named.find((field) => !found.has(field))
  if (missing) {
    throw new MusterError(
      'invalid',
      `"${missing.text}" does not stand in the plan.`,
      'Copy the words as the plan has them.',
    )
  }
  return marked
}

const inputName = (label: string): string =>
  label
    .toLowerCase()
    .match(/[a-z]\w*/g)
    ?.join('_') ?? 'field'
