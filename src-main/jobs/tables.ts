import type { Generated } from 'kysely'
import type { ModelReply, Picture } from '../models/types.ts'
import type { Json } from '../store/query.ts'
import type { Job, JobFields } from './types.ts'

/** What became of a reply that the output limit cut off. */
export interface Cut extends Pick<ModelReply, 'outgrew'> {
  /** Text is continued, and calls are run. */
  kept: 'text' | 'calls' | 'nothing'
  /** The call that the cut fell in. One that `isBegun` was kept as the first part of its file. */
  call?: { name: string; isBegun: boolean }
}

/** Its bytes are in a file among the project's private ones, which is named by their hash. */
export type KeptPicture = Omit<Picture, 'base64'> & { file: string }

export type Entry =
  /** The job's opening message, or with `nudge` one that the loop added. */
  | {
      role: 'user'
      text: string
      nudge?: 'correction' | 'repeat' | 'conclude' | 'cut' | 'look' | 'draft' | 'answers' | 'steer'
      /** Other jobs may open with the same this many characters. */
      sharedChars?: number
      /** The time of the latest of the user's directions that the job has been told. */
      heard?: number
      pictures?: KeptPicture[]
    }
  | ({ role: 'assistant'; cut?: Cut } & Pick<ModelReply, 'parts' | 'finish'>)
  /** The result of the next unanswered call of the reply before it. */
  | { role: 'tool'; id: string; name: string; text: string; failed: boolean; pictures?: KeptPicture[] }
  /** That call has outside effects and is about to run. `action` is the sentence that tells of it. */
  | { role: 'started'; action: string }
  /** Stands in, for the model, for all entries up to `through`. */
  | { role: 'notes'; text: string; through: number }

export interface JobTables {
  jobs: Omit<JobFields, 'id'> & { id: Generated<number>; kind: Job['kind']; input: Json<unknown> }
  journal: { id: Generated<number>; jobId: number; chatId: string | null; entry: Json<Entry> }
  /** Notes on material that was too long for a job's opening, by the hash of the prompt that asked for them. */
  digests: { projectId: string; hash: string; notes: string }
  /** `renewedAt` is on the system's monotonic clock, which no change of the time of day moves. */
  claims: { projectId: string; holder: string; pid: number; renewedAt: number }
}
