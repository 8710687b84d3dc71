import { z } from 'zod'
import { id, method } from './method.ts'
import { type ProjectSummary, title } from './projects.ts'
import { budgetUsd } from './settings.ts'

/** How long the new files of a watched folder must stay unchanged before they start a run. */
export const QUIET_MS = 5000

/** Unless the user says otherwise, a month has room for this many runs that use their whole budget. */
export const RUNS_IN_BUDGET = 5

/** The last thing that a routine had to say. */
export interface RoutineNews {
  /** It differs for each piece of news, so that none is told twice. */
  id: string
  kind: 'ready' | 'problem' | 'waiting' | 'paused'
  text: string
  projectId?: string
}

export interface Routine {
  id: string
  name: string
  /** It has one of these two. */
  projectId: string | null
  generatorId: string | null
  /** It has one of these two as well: a schedule in words, or a watched folder. */
  schedule: string | null
  watch: string | null
  timeZone: string | null
  /** Its next three times. The first is in the past while that run has to wait. Empty while it is paused. */
  next: number[]
  budgetUsd: number
  monthlyBudgetUsd: number
  /** The most that the runs which began in this calendar month can have cost. */
  spentThisMonthUsd: number
  out: string | null
  notify: boolean
  paused: boolean
  news: RoutineNews | null
  lastRun: ProjectSummary | null
}

const path = z.string().trim().min(1).max(4000)
const schedule = z.string().trim().min(1).max(200)

const choices = z
  .strictObject({
    name: title,
    /** In plain words, such as "every Monday at 9:00". */
    schedule,
    watch: path,
    budgetUsd,
    monthlyBudgetUsd: budgetUsd,
    /** Each run's outputs are copied to a dated folder in it. */
    out: path.nullable(),
    /** Whether a run that went well raises a notification. A problem always does. */
    notify: z.boolean(),
  })
  .partial()
export type RoutineChoices = z.infer<typeof choices>

export const routineMethods = {
  /** Oldest first. */
  'routines.list': method({}).returns<Routine[]>(),
  /** How a schedule is understood, with its next three times. */
  'routines.preview': method({ schedule }).returns<{ schedule: string; next: number[] }>(),
  'routines.add': method({
    ...choices.shape,
    projectId: id.optional(),
    generatorId: id.optional(),
    /** What a generator's form would be given. */
    inputs: z.record(z.string(), z.string()).default({}),
    attachments: z.array(path).max(1000).default([]),
  }).returns<Routine>(),
  'routines.update': method({ id, ...choices.shape }).returns<Routine>(),
  /** A run that is under way goes on. */
  'routines.pause': method({ id }).returns<Routine>(),
  /** The times that passed during the pause are not caught up. Files that arrived are. */
  'routines.resume': method({ id }).returns<Routine>(),
  /** Its runs and their outputs stay. */
  'routines.remove': method({ id }).returns(),
  /** Starts a run now, even of a paused routine. */
  'routines.run': method({ id }).returns<ProjectSummary>(),
  /**
   * Does once what the open app does all the time: it starts what is due, continues what was cut off, and copies the
   * outputs of what has ended. `moving` are the runs that it set going. `settling` tells that new files wait to be quiet.
   */
  'routines.runDue': method({
    /** False only winds up the runs that have ended. */
    start: z.boolean().default(true),
    /** Also tries the runs that wait for a model's server again. */
    reconnect: z.boolean().default(false),
  }).returns<{ moving: string[]; settling: boolean }>(),
}

export type NewRoutine = z.output<(typeof routineMethods)['routines.add']['input']>

/** A moment as `Mon 4 Jan, 09:00`, on the clock of the given zone or of this computer. */
export function formatTime(at: number, timeZone?: string | null): string {
  const zone = { timeZone: timeZone ?? undefined }
  const day = new Date(at).toLocaleDateString('en-GB', { ...zone, weekday: 'short', day: 'numeric', month: 'short' })
  return `${day}, ${new Date(at).toLocaleTimeString('en-GB', { ...zone, timeStyle: 'short' })}`
}

export const localZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone

/** When a routine runs, in words. A schedule keeps the zone in which it was set, which is named from any other. */
export function describeTrigger({ schedule: words, timeZone, watch }: Routine): string {
  if (words === null) return `When files arrive in ${watch}`
  return timeZone === localZone() ? words : `${words} (${timeZone})`
}
