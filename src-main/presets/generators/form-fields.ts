import { MusterError } from '../../contract/errors.ts'
import { escapeRegExp, slug } from '../../contract/format.ts'
import { uniqueNames } from '../../contract/names.ts'
import { rewriteTexts, type Template } from './texts.ts'

export interface FormField {
  label: string
  /** What stands in the plan now. It becomes the field's default. */
  text: string
}

/** Scripts that part their words with spaces, where "art" must not be found in "article". */
const LETTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]`
const WORD_EDGE = `(?:(?<!${LETTER})|(?!${LETTER}))`

type NamedField = FormField & { name: string }

/** Turns phrases into inputs, wherever they stand in the plan, its outputs' names or its agents, in any letter case. */
export function withFields(template: Template, fields: FormField[]): Template {
  if (fields.length === 0) return template
  // `{file}` belongs to tasks with `each`.
  const unique = uniqueNames(['file', ...Object.keys(template.plan.inputs ?? {})], '_')
  const named = fields.map((field) => ({ ...field, name: unique(inputName(field.label)) }))
  const found = new Set<FormField>()

  /** All in one pass and the longest first, so that no phrase is found inside another or inside a placeholder. */
  function mark(
    text: string,
    spell: (phrase: string) => string,
    placeholder: (field: NamedField, match: string) => string,
  ): string {
    const ordered = named.toSorted((a, b) => b.text.length - a.text.length)
    const phrases = ordered.map((field) => `(${spell(field.text)})`)
    const pattern = new RegExp(String.raw`\{[\w.-]+\}|${WORD_EDGE}(?:${phrases.join('|')})${WORD_EDGE}`, 'giu')
    return text.replace(pattern, (match: string, ...groups: unknown[]) => {
      const field = ordered.find((_, index) => groups[index] !== undefined)
      if (field) found.add(field)
      return field ? placeholder(field, match) : match
    })
  }
  const markFileName = (name: string): string =>
    name.replace(/^.*?(?=(\.\w+)?$)/, (stem) =>
      mark(stem, asInFileName, ({ name: input }, match) =>
        match === match.toLowerCase() ? `{${input}.slug}` : `{${input}}`,
      ),
    )
  // Where a text names an output, it has to spell that name as the output will.
  const outputs = template.plan.tasks.flatMap(({ output }) => output ?? [])
  const outputName = new RegExp(`(${outputs.map(escapeRegExp).join('|') || '(?!)'})`)
  const { plan, team } = rewriteTexts(template, (text) =>
    text
      .split(outputName)
      .map((part, index) => (index % 2 ? markFileName(part) : mark(part, escapeRegExp, ({ name }) => `{${name}}`)))
      .join(''),
  )
  const tasks = plan.tasks.map((task) => ({ ...task, output: task.output && markFileName(task.output) }))

  const missing = named.find((field) => !found.has(field))
  if (missing) {
    throw new MusterError(
      'invalid',
      `"${missing.text}" does not stand in the plan.`,
      'Copy the words as the plan has them.',
    )
  }
  const inputs = Object.fromEntries(named.map(({ name, label, text }) => [name, { label, default: text }]))
  return { plan: { ...plan, inputs: { ...plan.inputs, ...inputs }, tasks }, team }
}

/** A pattern for "São Paulo" that also finds `sao-paulo`, `são_paulo` and `SaoPaulo`. */
function asInFileName(phrase: string): string {
  const words = slug(phrase).replaceAll('-', '[-_ ]?')
  return words ? `${words}|${words.normalize('NFD').replaceAll(/\p{M}/gu, '')}` : escapeRegExp(phrase)
}

const inputName = (label: string): string =>
  label
    .toLowerCase()
    .match(/[a-z]\w*/g)
    ?.join('_') ?? 'field'
