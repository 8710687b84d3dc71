import type { JSONSchema7 } from '@ai-sdk/provider'
import { z } from 'zod'
import { oneLine } from '../../contract/format.ts'
import type { Plan } from '../../contract/plan-file.ts'
import type { Skill } from '../../contract/tools.ts'
import { cutToBytes } from '../../jobs/loop/context.ts'
import { jsonSchemaOf } from '../../jobs/loop/tool-schema.ts'
import { joinSections, listSome, section, today } from '../../prompts/sections.ts'

export const plannerSystem = (
  skills: Skill[],
): string => `You are the planner. You turn a brief into a plan of tasks for a team of AI agents. You do not do the work.

Reply with one JSON object and nothing else:
{"title": "<a short name for the project>", "tasks": [<task>, ...]}

A task has:
- "key": a short unique id, in lower case
- "title": a few words
- "role": who does it, such as researcher, analyst, writer, editor or engineer. Tasks with the same role share one agent
- "instructions": what to do and what to hand back. The agent sees the brief, these instructions and the results of its dependencies, nothing else
- "dependsOn": the keys of the tasks whose results it needs

and, only where needed:
- "skills": ${skillsOnOffer(skills)}
- "output": a file name, only on a task that no other task depends on. Such a task's reply is what the user gets. The extension picks the format: .md, .docx, .pdf, .xlsx, .csv, .json or any text format
- "checks": on such a task, limits that the brief sets, such as {"words": [800, 1000], "headings": ["Sources"]}
- "gate": a question that the user answers about this task's result before the work goes on. Only where the brief asks for approval or a decision
- "assignee": "me" or a person's name, only where the brief says that a person does this step
- "each": a pattern such as "inputs/*.pdf". The task then runs once per attached file, with {file} in its instructions standing for the file. Always use it to read more than three files

Make the plan as small as the job allows: a simple request is one task. Tasks that do not need each other's results must not depend on each other, so that they run in parallel. End in one task per deliverable. Add no task to review or proofread: every output is reviewed anyway.`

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
  files: { path: string; bytes: number }[]
  /** Of the project's team and its crew. */
  roles: string[]
  repo: string | undefined
  revision: { plan: Plan; request: string } | undefined
}

export function plannerOpening(material: PlanningMaterial, room: number): string {
  const { brief, instructions, files, roles, repo, revision } = material
  const size = (bytes: number): string => `${Math.ceil(bytes / 1024)} kB`
  const before = joinSections(
    today(),
    section(
      'Roles on the team',
      roles.length > 0 && `Use these roles, spelt like this, wherever they fit:\n${listSome(roles, 64)}`,
    ),
    section(
      'Attached files',
      listSome(
        files.map(({ path, bytes }) => `${path} (${size(bytes)})`),
        60,
      ),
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
export function plannerSchema({ hasFiles, hasNumbers }: { hasFiles: boolean; hasNumbers: boolean }): JSONSchema7 {
  const [text, texts] = [z.string(), z.array(z.string())]
  const task = z.strictObject({
    key: text,
    title: text,
    role: text,
    instructions: text,
    dependsOn: texts,
    skills: texts.optional(),
    output: text.optional(),
    checks: z
      .strictObject({ ...(hasNumbers && { words: z.array(z.int()).length(2).optional() }), headings: texts.optional() })
      .optional(),
    gate: text.optional(),
    assignee: text.optional(),
    ...(hasFiles && { each: text.optional() }),
  })
  return jsonSchemaOf(z.strictObject({ title: text, tasks: z.array(task).min(1) }))
}
