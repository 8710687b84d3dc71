import { z } from 'zod'
import { crewChoice } from './crews.ts'
import { count } from './format.ts'
import { id, method } from './method.ts'
import { modelChoice, modelName } from './models.ts'
import { type Checks, overLimit, type Plan, planTask, type TaskModel } from './plan-file.ts'
import { preset } from './presets.ts'
import { BRIEF_LIMIT, day, type Project, projectOptions } from './projects.ts'
import { budgetUsd } from './settings.ts'

export type TaskStatus = 'pending' | 'ready' | 'running' | 'done' | 'failed' | 'blocked' | 'cancelled'

/** What the graph shows and `task.updated` carries. Whether it waits for the user is told by the open Signals. */
export interface TaskSummary {
  key: string
  title: string
  role: string
  model: TaskModel
  reuse: boolean
  /** When an earlier run made its result, if that was reused. */
  reusedAt: number | null
  status: TaskStatus
  dependsOn: string[]
  /** The key of the task that added it while it ran, and that gets its result. */
  addedBy: string | null
  agentId: string | null
  /** The name of the person whose step it is. */
  person: string | null
  gate: string | null
  /** The gate holds an approval of the current output. */
  approved: boolean
  /** It is done, but it or something that it builds on has changed since. */
  stale: boolean
  attempts: number
  /** Null while any of its calls has no known price. */
  costUsd: number | null
  costEstimated: boolean
  due: string | null
  error: string | null
  startedAt: number | null
  finishedAt: number | null
}

export interface Task extends TaskSummary {
  instructions: string
  skills: string[]
  /** The file name that the plan asks for. */
  outputName: string | null
  checks: Checks | null
  /** Its reply, in full. */
  output: string | null
  /** The file that holds a leaf's work. An edit of the output changes this file. */
  file: string | null
}

/** What Start, Continue or "Rerun what changed" would do. */
export interface RunPreview {
  keep: string[]
  run: string[]
  /** Behind a gate or a person. */
  held: string[]
  /** Null where a model has no known price. */
  cost: { lowUsd: number; highUsd: number } | null
  /** The models that the cost is for, each with its number of tasks. */
  models: { model: string; tasks: number }[]
  /** Such as a skill that a task names and its agent lacks. */
  warnings: string[]
}

/** Says which model does how many tasks, where there is more than one. */
export function describeModels({ models }: RunPreview): string | undefined {
  if (models.length < 2) return undefined
  return models.map(({ model, tasks }) => `${count(tasks, 'task')} on ${modelName(model)}`).join(', ')
}

const assignee = z.union([z.strictObject({ agentId: id }), z.strictObject({ person: z.string().trim().min(1) })])

const request = z.string().trim().min(1).max(20_000)
const project = { projectId: id }
const task = { projectId: id, key: id }

export const planMethods = {
  /**
   * Starts a project from a brief, which is then planned, or from a plan or a plan file with its inputs.
   * `start` runs the plan without stopping at it; by default Settings decides.
   */
  'projects.create': method({
    brief: z.string().trim().min(1).max(BRIEF_LIMIT, overLimit(BRIEF_LIMIT)).optional(),
    plan: z.unknown().optional(),
    planFile: z.string().optional(),
    inputs: z.record(z.string(), z.string().max(BRIEF_LIMIT)).default({}),
    attachments: z.array(z.string()).max(1000).default([]),
    /** A git repository to work in a clone of. */
    repo: z.string().optional(),
    /** Includes its uncommitted changes. */
    uncommitted: z.boolean().optional(),
    /** Agents to start with. Its plan serves when no brief or plan is given. */
    team: preset.optional(),
    ...crewChoice,
    start: z.boolean().optional(),
    ...projectOptions.shape,
  }).returns<Project>(),
  /** A new draft with the same plan, team, models and grants. `again` is `projects.again` with no changes. */
  'projects.duplicate': method({ ...project, again: z.boolean().default(false) }).returns<Project>(),
  'projects.start': method(project).returns<Project>(),
  /** Gives a project whose planning failed a plan of one task, which waits for Start. */
  'plans.useOneTask': method(project).returns<Project>(),
  'projects.pause': method(project).returns<Project>(),
  /** The preview for Start and Continue, or with `stale` for "Rerun what changed". It changes nothing. */
  'projects.resume': method({ ...project, stale: z.boolean().default(false) }).returns<RunPreview>(),
  'projects.continue': method({
    ...project,
    stale: z.boolean().default(false),
    /** Goes on with the chats too. While one is unfinished, a plan that is a draft, done or cancelled is left alone. */
    chats: z.boolean().default(false),
    budgetUsd: budgetUsd.optional(),
    model: modelChoice.optional(),
    fastModel: modelChoice.nullish(),
    reviewModel: modelChoice.nullish(),
  }).returns<Project>(),
  /** Asks for changes to all of the work. They start at the task that owns the fact, and reach all that builds on it. */
  'projects.revise': method({ ...project, request }).returns<Project>(),
  /** A note to the task `key`, or to the whole run. It arrives at the next turn, and stays as a direction. */
  'projects.steer': method({ ...project, key: id.optional(), text: request }).returns(),
  /** A plan file, checked, with its inputs not yet filled in. */
  'plans.read': method({ path: z.string() }).returns<Plan>(),
  /** The graph in the plan file's shape. */
  'plans.get': method(project).returns<Plan>(),
  /** Has the planner change the plan. Finished tasks that it leaves alone are kept. */
  'plans.revise': method({ ...project, request }).returns<Project>(),
  /** In the plan's order. Events up to `seq` are already in it. */
  'tasks.list': method(project).returns<{ seq: number; tasks: TaskSummary[] }>(),
  'tasks.get': method(task).returns<Task>(),
  /** Every task's reply, by key. */
  'tasks.replies': method(project).returns<Record<string, string | null>>(),
  'tasks.add': method({ ...project, task: planTask.omit({ each: true }).partial({ key: true }) }).returns<Task>(),
  'tasks.update': method({
    ...task,
    title: planTask.shape.title,
    instructions: planTask.shape.instructions.optional(),
    dependsOn: z.array(id).optional(),
    status: z.enum(['pending', 'done', 'failed', 'cancelled']).optional(),
    /** Null leaves it to assembly at the next run. */
    assignee: assignee.nullable().optional(),
    gate: planTask.shape.gate.nullable(),
    model: planTask.shape.model,
    reuse: planTask.shape.reuse,
    output: z.string().min(1).max(5_000_000).optional(),
  }).returns<Task>(),
  'tasks.remove': method(task).returns(),
  /** Undoes `tasks.remove`. */
  'tasks.restore': method(task).returns(),
  'tasks.setDue': method({ ...task, due: day.nullable() }).returns(),
}
