import type { Generated, Selectable } from 'kysely'
import type { NewRoutine, RoutineNews } from '../contract/routines.ts'
import type { Flag, Json } from '../store/query.ts'
import type { Schedule } from './schedule.ts'

/** The size and time of each file, by its name. */
export type Stamps = Record<string, string>

export interface RoutineTables {
  routines: {
    id: string
    name: string
    projectId: string | null
    generator: Json<{ id: string } & Pick<NewRoutine, 'inputs' | 'attachments'>> | null
    schedule: Json<Schedule> | null
    /** The earliest time of its schedule that has had no run. */
    dueAt: number | null
    watch: string | null
    /** The files of the watched folder that need no run. */
    seen: Json<Stamps> | null
    /** The new files as they were at the last look, and since when they have been so. */
    settling: Json<{ hash: string; since: number }> | null
    budgetUsd: number
    monthlyBudgetUsd: number
    out: string | null
    notify: Flag
    paused: Generated<Flag>
    /** In a row. */
    failures: Generated<number>
    /** After a run could not be started, the next try waits until then. */
    retryAt: number | null
    news: Json<RoutineNews> | null
    /** The lock of the process that is starting or winding up one of its runs. */
    holder: string | null
  }
  routineRuns: {
    id: Generated<number>
    routineId: string
    /** Null once the run is deleted for good. The row stays, since its cost still counts. */
    runId: string | null
    startedAt: number
    /** Its cost when it last ended or went to the trash. */
    costUsd: Generated<number>
    /** The end of the run that has been dealt with. A run that is changed afterwards ends again. */
    woundUpAt: number | null
    /** Muster was closed or killed while it ran, which is not the user's pause. */
    cutOff: Generated<Flag>
    crashes: Generated<number>
  }
}

export type RoutineRow = Selectable<RoutineTables['routines']>
