import { z } from 'zod'
import { count } from './format.ts'
import { jsonSchema } from './json-schema.ts'
import { BRIEF_LIMIT } from './projects.ts'

export const TASK_LIMIT = 10_000

export const overLimit = (limit: number): string => `it is over the limit of ${count(limit, 'character')}`

/** YAML reads `key: 1` and `title: 2024` as numbers. */
const text = (limit: number): z.ZodType<string, string | number> =>
  z.preprocess(
    (value: string | number) => (typeof value === 'number' ? String(value) : value),
    z.string().trim().min(1).max(limit, overLimit(limit)),
  )

/** One item may stand without its brackets. */
const list = (limit: number): z.ZodType<string[], string | (string | number)[]> =>
  z.preprocess((value: string | (string | number)[]) => (Array.isArray(value) ? value : [value]), z.array(text(limit)))

const range = z
  .tuple([z.int().min(0), z.int().min(1)])
  .refine(([least, most]) => least <= most, 'the smaller number comes first')

export const checks = z.strictObject({
  words: range.optional(),
  /** Of the real file. It counts slides too. */
  pages: range.optional(),
  headings: list(500).optional(),
  phrases: list(500).optional(),
  columns: list(500).optional(),
  schema: jsonSchema.optional(),
})
export type Checks = z.infer<typeof checks>

/** Which of the project's models does a task. */
const taskModel = z.enum(['main', 'fast'])
export type TaskModel = z.infer<typeof taskModel>

export const planTask = z.strictObject({
  key: text(400),
  instructions: text(BRIEF_LIMIT),
  title: text(400).optional(),
  role: text(120).optional(),
  skills: list(200).optional(),
  dependsOn: list(400).optional(),
  gate: text(2000).optional(),
  each: text(1000).optional(),
  assignee: text(120).optional(),
  output: text(240).optional(),
  checks: checks.optional(),
  model: taskModel.optional(),
  /** It depends only on its files and on earlier results, so a later run may take its result as it is. */
  reuse: z.boolean().optional(),
})
export type PlanTask = z.infer<typeof planTask>

/** One shape for a plan file, the planner's reply, a generator and a preset's plan. */
export const plan = z.strictObject({
  title: text(200).optional(),
  brief: text(BRIEF_LIMIT).optional(),
  inputs: z
    .record(z.string(), z.strictObject({ label: text(200).optional(), default: z.coerce.string().optional() }))
    .optional(),
  tasks: z.array(planTask).min(1).max(TASK_LIMIT),
})
export type Plan = z.infer<typeof plan>
