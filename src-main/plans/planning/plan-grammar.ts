import type { JSONSchema7 } from '@ai-sdk/provider'
import type { Skill } from '../../contract/tools.ts'

const MOST_TASKS = 8
const USUAL_EXTENSIONS = 'md txt docx pdf xlsx csv html json py js'.split(' ')
const ENGLISH = /\b(the|of|for|and|with|about|that)\b/i
const INVOLVES_PERSON = /\b(I|me|myself|we|us)\b|approv|confirm|decid|sign.?off|\b(ask|assign|wait|gate|person|human)/i

/** Bounded, so that a model that rambles still reaches the end of its plan. */
const text = (maxLength: number): JSONSchema7 => ({ type: 'string', minLength: 1, maxLength })
const someOf = (names: string[]): JSONSchema7 =>
  names.length > 0 ? { type: 'array', items: { enum: names }, uniqueItems: true } : { type: 'array', maxItems: 0 }

/**
 * The plans that a model held by grammar may write. Tasks are numbered and can name only earlier tasks, real skills and
 * attached files, so no plan of this shape has a cycle, a duplicate key or an unknown name.
 */
export function planGrammar({
  brief,
  skills,
  files,
}: {
  brief: string
  skills: Skill[]
  files: string[]
}): JSONSchema7 {
  // Small models pad a plan with copies of one task, so there is room for about one task per clause of the brief.
  const clauses = brief.split(/[.,;:!?]\s|[\n。，；]/).filter((clause) => clause.trim()).length
  const most = Math.min(MOST_TASKS, Math.max(clauses, Math.ceil(brief.length / 100)) + Number(files.length > 1))
  const keys = Array.from({ length: most }, (_, index) => `task${index + 1}`)
  // They also hand steps to people unasked, which would stop the run. Only in English can the words rule that out.
  const mayWait = INVOLVES_PERSON.test(brief) || !ENGLISH.test(brief)
  const patterns = new Set(files.map((path) => path.replace(/[^/]*?(\.\w+)?$/, '*$1')))
  // They make up extensions that no program opens.
  const extensions = new Set([...USUAL_EXTENSIONS, ...(brief.match(/(?<=\w\.)[a-z]{1,4}\b/g) ?? [])])
  const tasks = keys.map((key, index): JSONSchema7 => ({
    type: 'object',
    properties: {
      key: { const: key },
      title: text(80),
      role: { type: 'string', pattern: '^[A-Za-z][A-Za-z0-9 -]{1,39}$' },
      instructions: text(1000),
      dependsOn: someOf(keys.slice(0, index)),
      skills: someOf(skills.filter(({ isDefault }) => !isDefault).map(({ name }) => name)),
      output: { type: 'string', pattern: `^[A-Za-z][A-Za-z0-9_-]{0,39}\\.(${[...extensions].join('|')})$` },
      ...(mayWait && { gate: text(200), assignee: text(40) }),
      ...(files.length > 1 && { each: { enum: [...patterns] } }),
    },
    required: ['key', 'title', 'role', 'instructions', 'dependsOn'],
  }))
  return {
    type: 'object',
    properties: { title: text(80), tasks: { type: 'array', items: tasks, minItems: 1 } },
    required: ['title', 'tasks'],
  }
}
