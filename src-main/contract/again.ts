import { z } from 'zod'
import type { DiffPart } from './files.ts'
import { count } from './format.ts'
import { id, method } from './method.ts'
import { modelChoice } from './models.ts'
import type { RunPreview } from './plans.ts'
import { BRIEF_LIMIT, type Direction, type Project, type ProjectSummary } from './projects.ts'
import { budgetUsd } from './settings.ts'

/** What becomes of an input in the next run. */
export interface InputChange {
  /** Its path in the earlier run, or for an added one in the next. */
  path: string
  /** A `changed` input is kept, but its original has changed since. */
  change: 'same' | 'changed' | 'replaced' | 'removed' | 'added'
  /** The absolute path that it is read from. Null stands for the earlier run's own copy. */
  from: string | null
  isFolder?: boolean
  /** It is added only because it is unclear which of these inputs it replaces. */
  mayReplace?: string[]
}

export interface AgainPreview extends Pick<RunPreview, 'cost' | 'models'> {
  /** Why it cannot run with these inputs. */
  problem: string | null
  inputs: InputChange[]
  /** What the user has said in the earlier runs, which the next one is told too. */
  directions: Direction[]
  /** The titles of the tasks whose results should be reused, and of those that will run. */
  reuse: string[]
  run: string[]
  /** How many tasks have `reuse: true`. */
  reusable: number
}

export interface OutputChange {
  path: string
  change: 'added' | 'removed' | 'changed' | 'same'
}

export interface SeriesRun extends ProjectSummary {
  reusedTasks: number
  /** Against the last run before it that has outputs. Empty for the first. */
  changes: OutputChange[]
}

const paths = z.array(z.string().min(1)).max(1000).default([])

const againRequest = {
  projectId: id,
  /** Files or folders, each of which replaces the input that it resembles, or else is added. */
  attachments: paths,
  /** Added whatever they resemble. Only an input of the same name gives way. */
  add: paths,
  /** The absolute path that takes each input's place, such as `{ "inputs/may.csv": "/data/june.csv" }`. */
  replace: z.record(z.string(), z.string().min(1)).default({}),
  remove: paths,
  /** For this run only. Every task is told of it. */
  note: z.string().trim().max(20_000).default(''),
  /** The ids of the directions to leave behind. */
  forget: z.array(z.int()).default([]),
  /** Reuses nothing. */
  fresh: z.boolean().default(false),
  budgetUsd: budgetUsd.optional(),
  model: modelChoice.optional(),
  fastModel: modelChoice.nullish(),
  reviewModel: modelChoice.nullish(),
}

export const againMethods = {
  /** Starts the next run of a project's series, from that project's plan and inputs. Originals are read anew. */
  'projects.again': method(againRequest).returns<Project>(),
  /** What `projects.again` would do. It changes nothing. */
  'projects.previewAgain': method(againRequest).returns<AgainPreview>(),
  /** The earlier project that a brief such as "Same again with this week's file" seems to mean. No model is asked. */
  'projects.meant': method({ brief: z.string().max(BRIEF_LIMIT), attachments: paths }).returns<ProjectSummary | null>(),
  /** The absolute paths of a project's outputs, to attach to another project. */
  'outputs.locate': method({ projectId: id }).returns<string[]>(),
  /** The runs of a project's series outside the trash, newest first. */
  'series.runs': method({ projectId: id }).returns<SeriesRun[]>(),
  /** An output against the same one of the run before. */
  'series.compare': method({ projectId: id, path: z.string() }).returns<DiffPart[]>(),
}

export type AgainRequest = z.output<(typeof againMethods)['projects.again']['input']>

/** A run's title without the time that tells it from the other runs. */
export const seriesTitle = (title: string): string => title.replace(/ \(\d{4}-\d\d-\d\d \d\d:\d\d\)$/, '')

export function describeReuse({ reuse, run }: AgainPreview): string {
  const runs = `${count(run.length, 'task')} will run`
  return reuse.length > 0
    ? `${count(reuse.length, 'result')} will be reused, and ${runs}.`
    : `${runs}, and nothing is reused.`
}
