import type { JSONSchema7 } from '@ai-sdk/provider'
import { z } from 'zod'
import { count, oneLine } from '../../contract/format.ts'
import type { Plan } from '../../contract/plan-file.ts'
import type { Skill } from '../../contract/tools.ts'
import { cutToBytes } from '../../jobs/loop/context.ts'
import { jsonSchemaOf } from '../../jobs/loop/tool-schema.ts'
import { joinSections, listSome, section, today } from '../../prompts/sections.ts'
import type { FileSurvey } from './file-survey.ts'

export const plannerSystem = (
  skills: Skill[],
  mayAsk: boolean,
): string => `You are the planner. You turn a brief into a plan of tasks for a team of AI agents. You do not do the work.

Reply with one JSON object and nothing else:
{"title": "<a short name for the project>", "tasks": [<task>, ...]}

A task has:
- "key": a short unique id, in lower case
- "title": a few words
- "role": who does it, such as researcher, analyst, writer, editor or engineer. Tasks with the same role share one agent
- "instructions": what to do and what to hand back. The agent sees the brief, these instructions and the results of its dependencies, nothing else. It is an expert and has a guide to its format, so name the goal and the reader, and leave the outline, the design and the depth to it. Add no limit, date or fact that the brief does not give
- "dependsOn": the keys of the tasks whose results it needs

and, only where needed:
- "skills": ${skillsOnOffer(skills)}
- "output": a file name, only on a task that no other task depends on. Such a task's reply is what the user gets. The extension picks the format: .md, .docx, .pdf, .pptx, .xlsx, .csv, .json or any text format
- "checks": on such a task, limits that the brief sets, such as {"words": [800, 1000], "headings": ["Sources"]}. Where the brief gives a number of pages or slides, set "pages": [least, most] in place of "words", with a .docx, .pdf or .pptx output
- "gate": a question that the user answers about this task's result before the work goes on. Only where the brief asks for approval or a decision
- "assignee": "me" or a person's name, only where the brief says that a person does this step
- "each": a pattern such as "inputs/*.pdf". The task then runs once per attached file, with {file} in its instructions standing for the file. Use it where the files are too long for one task, or where each file gets an output of its own
- "model": "fast" on a task that only reads, extracts or summarises for a later task, so that a cheaper model can do it
- "reuse": true on every task that only extracts from, or summarises, attached files or earlier results for a later task. When the job is run again, its result is then kept if those are unchanged. It is not told today's date, and takes no "skills"

Where the brief asks to edit, review, update or fill in an attached .docx, .pptx, .xlsx or PDF form, the user wants that very file back with its design intact. Give the task an output of the same format and no "checks", and say in its instructions to change a copy of the file with files_revise. That tool makes tracked changes and comments in Word, changes a deck's text, sets cells and adds sheets, and fills in form fields. A letterhead or template for a new document is another case: say to name it as the template in the front matter.

Make the plan as small as the job allows. Every task costs money and time, and passes on only a summary, so a job whose files fit in one task is one task that reads, calculates and writes. Split only what does not fit, or long parts that can run side by side. Tasks that do not need each other's results must not depend on each other, so that they run in parallel. End in one task per deliverable. Add no task to review or proofread: every output is reviewed anyway.${mayAsk ? ASKING : ''}`

export const MOST_QUESTIONS = 3

const ASKING = `

If the brief leaves open a choice that would be costly to get wrong, and that the files will not settle, ask the user first: reply with no tasks and with "questions", a list of at most ${MOST_QUESTIONS}. Otherwise assume what is most likely. Most briefs need no question.`

/** In one line and far from the brief, since a small model takes the items of a list for the tasks to plan. */
function skillsOnOffer(skills: Skill[]): string {
  const defaults = skills.flatMap(({ name, isDefault }) => (isDefault ? name : []))
  const others = skills.flatMap(({ name, description, isDefault }) =>
    isDefault ? [] : `${name} (${oneLine(description)})`,
  )
  const more =
    others.length > 0
      ? `Name another only if the task cannot be done without it: ${others.join(', ')}`
      : 'There are no others'
  return `every agent has ${defaults.join(', ')}. ${more}`
}

export interface PlanningMaterial {
  brief: string
  instructions: string
  survey: FileSurvey
  contextTokens: number
  /** Of the project's team and its crew. */
  roles: string[]
  repo: string | undefined
  revision: { plan: Plan; request: string } | undefined
}

/** Past this many tokens of files, tasks that read side by side are quicker and cheaper than one that reads all. */
const MOST_TASK_TOKENS = 50_000

/** How many tokens of files one task takes in comfortably, beside its prompt, its reply and its tools. */
export const tokensPerTask = (contextTokens: number): number => Math.min(MOST_TASK_TOKENS, contextTokens * 0.3)

function fitNote({ tokens }: FileSurvey, contextTokens: number): string {
  const verdict = tokens > tokensPerTask(contextTokens) ? 'That is too much for one task.' : 'That fits in one task.'
  return `Together they are about ${count(tokens, 'token')} long, and an agent's context holds ${count(contextTokens, 'token')}. ${verdict}`
}

export function plannerOpening(material: PlanningMaterial, room: number): string {
  const { brief, instructions, survey, contextTokens, roles, repo, revision } = material
  const before = joinSections(
    today(),
    section(
      'Roles on the team',
      roles.length > 0 && `Use these roles, spelt like this, wherever they fit:\n${listSome(roles, 64)}`,
    ),
    section(
      'Attached files',
      survey.lines.length > 0 &&
        joinSections(listSome(survey.lines, Math.min(60, Math.ceil(room / 500))), fitNote(survey, contextTokens)),
    ),
    section('Repository', repo),
    section("The project's instructions", instructions),
  )
  const after = revision
    ? joinSections(
        section('The current plan', JSON.stringify({ title: revision.plan.title, tasks: revision.plan.tasks })),
        section(
          'Change it',
          `${revision.request}\n\nReply with the whole new plan. Keep every task that the change does not concern exactly as it is.`,
        ),
      )
    : ''
  const left = Math.max(room * 1.6 - before.length - after.length, room / 4)
  return joinSections(before, section('The brief', cutToBytes(brief, left)), after)
}

/** The fields in the order in which a model should think of them. A small one fills in whatever is offered. */
export function plannerSchema({
  hasFiles,
  hasNumbers,
  mayAsk,
}: Record<'hasFiles' | 'hasNumbers' | 'mayAsk', boolean>): JSONSchema7 {
  const [text, texts] = [z.string(), z.array(z.string())]
  const range = z.array(z.int()).length(2).optional()
  const task = z.strictObject({
    key: text,
    title: text,
    role: text,
    instructions: text,
    dependsOn: texts,
    skills: texts.optional(),
    output: text.optional(),
    checks: z
      .strictObject({ ...(hasNumbers && { words: range }), pages: range, headings: texts.optional() })
      .optional(),
    gate: text.optional(),
    assignee: text.optional(),
    ...(hasFiles && { each: text.optional() }),
    model: z.enum(['main', 'fast']).optional(),
    ...(hasFiles && { reuse: z.boolean().optional() }),
  })
  return jsonSchemaOf(
    z.strictObject({
      title: text,
      ...(mayAsk && { questions: texts.optional() }),
      tasks: z.array(task).min(mayAsk ? 0 : 1),
    }),
  )
}
