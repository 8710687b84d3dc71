import { z } from 'zod'
import { id, method } from './method.ts'
import { type ModelChoice, modelChoice } from './models.ts'
import type { ProjectOutcome } from './outcome.ts'
import { budgetUsd, concurrency, tokenCap } from './settings.ts'

export type ProjectStatus = 'draft' | 'planning' | 'running' | 'review' | 'done' | 'failed' | 'cancelled'
export type Hold = 'signal' | 'budget' | 'connection' | 'paused'
export type ProjectMode = 'agents' | 'chat'
/**
 * `unverified` has no fault that the reviewer wants mended, but a finding is left or the reviewer could not check it.
 * `unreviewed` means that the review failed, or that the file has changed since.
 */
export type Verdict = 'passed' | 'changes' | 'unverified' | 'unreviewed'

/** The statuses of a run that has begun and not ended. */
export const UNDER_WAY: readonly ProjectStatus[] = ['planning', 'running', 'review']

/** What lists and `project.updated` carry. Times are milliseconds since 1970. */
export interface ProjectSummary {
  id: string
  title: string
  mode: ProjectMode
  status: ProjectStatus
  hold: Hold | null
  /** Why it failed, or why `done` is not clean: unfinished tasks, a failed check or unresolved changes. */
  problem: string | null
  verdict: Verdict | null
  outcome: ProjectOutcome | null
  tasksDone: number
  tasksTotal: number
  /** Null while any call has no known price. */
  costUsd: number | null
  costEstimated: boolean
  tokens: number
  budgetUsd: number
  due: string | null
  createdAt: number
  startedAt: number | null
  finishedAt: number | null
  trashed: boolean
  /** Shared by the runs of one job. Null until it is run again. */
  seriesId: string | null
}

export interface Project extends ProjectSummary {
  brief: string
  instructions: string
  /** Absolute. */
  folder: string
  model: ModelChoice | null
  /** Null leaves the tasks with `model: fast` to `model`, as it does the review. */
  fastModel: ModelChoice | null
  reviewModel: ModelChoice | null
  tokenCap: number
  concurrency: number
  review: boolean
  localOnly: boolean
  allowAgentManagement: boolean
  /** The last revision of the plan, if it failed and nothing has run since. */
  failedRevision: { request: string; message: string } | null
}

/** Something that the user has said since the brief. Every later attempt, review and chat is told of it. */
export interface Direction {
  id: number
  at: number
  /** `steer` is a note that was sent to a task or to the run, and `note` one that came with a decision. */
  kind: 'change' | 'steer' | 'note' | 'answer' | 'edit'
  /** What it concerns, such as `report.docx` or `the task "Draft"`. For an answer, this is the question. */
  about: string
  text: string
  /** It was said in an earlier run of the series. */
  carried?: true
}

const traceType = z.enum(['plan', 'think', 'tool.call', 'tool.result', 'message', 'output', 'error', 'done'])
export type TraceType = z.infer<typeof traceType>

export interface TraceEvent {
  seq: number
  at: number
  type: TraceType
  /** A sentence, or for `think` and `message` the start of what the agent wrote. */
  text: string
  /** What the line expands to: a tool's input or result. */
  detail: string | null
  taskKey: string | null
  agentId: string | null
  /** Shared by a tool call and its result. */
  callKey: string | null
  failed: boolean
}

export const BRIEF_LIMIT = 100_000
export const title = z.string().trim().min(1).max(200)
/** A calendar day, `2031-12-31`. */
export const day = z.iso.date()

/** Set at creation and changeable later. What is left out comes from Settings. */
export const projectOptions = z
  .strictObject({
    title,
    instructions: z.string().max(20_000),
    model: modelChoice,
    fastModel: modelChoice.nullable(),
    reviewModel: modelChoice.nullable(),
    budgetUsd,
    tokenCap,
    concurrency,
    review: z.boolean(),
    localOnly: z.boolean(),
    allowAgentManagement: z.boolean(),
    due: day.nullable(),
  })
  .partial()
export type ProjectOptions = z.infer<typeof projectOptions>

export const projectMethods = {
  /** Newest first. */
  'projects.list': method({ trashed: z.boolean().default(false) }).returns<ProjectSummary[]>(),
  'projects.get': method({ projectId: id }).returns<Project>(),
  'projects.update': method({ projectId: id, ...projectOptions.shape }).returns<Project>(),
  'projects.cancel': method({ projectId: id }).returns<Project>(),
  /** Stops its work and moves it to the trash, where it can still be read. */
  'projects.delete': method({ projectId: id }).returns(),
  'projects.restore': method({ projectId: id }).returns(),
  /** Oldest first. */
  'directions.list': method({ projectId: id }).returns<Direction[]>(),
  /** Later work is no longer told of it. What was made with it stays as it is. */
  'directions.remove': method({ projectId: id, id: z.int() }).returns(),
  /** A page, oldest first: the one after `after`, or with `last` the one before `before` (by default the end). */
  'trace.list': method({
    projectId: id,
    after: z.int().optional(),
    before: z.int().optional(),
    last: z.boolean().default(false),
    limit: z.int().min(1).max(2000).default(2000),
    taskKey: id.optional(),
    agentId: id.optional(),
    types: z.array(traceType).optional(),
    /** Only errors and failed tool calls. */
    problems: z.boolean().default(false),
    search: z.string().max(200).optional(),
  }).returns<{ events: TraceEvent[]; /** Pass it as `after` (or `before`) for the rest. */ cursor: number | null }>(),
}

export const failedToPlan = ({ status, tasksTotal }: Pick<ProjectSummary, 'status' | 'tasksTotal'>): boolean =>
  status === 'failed' && tasksTotal === 0
