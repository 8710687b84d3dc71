import type { Handoff } from '../contract/teams.ts'
import type { Flag, Json } from '../store/query.ts'
import type { Rights } from './chats/rights.ts'

export interface TeamTables {
  /** What the user sent. Each is the root of the handoffs that it leads to. */
  messages: Rights & {
    id: string
    chatId: string
    /** Null while it is queued. */
    jobId: number | null
    /** It repeats an earlier message, because the user asked for another try. */
    again: Flag
    attachments: Json<string[]>
    text: string
  }
  cutReplies: { jobId: number; text: string }
  handoffs: Omit<Handoff, 'deadline' | 'retryable'> &
    Rights & {
      projectId: string
      senderJobId: number
      /** The tool call that made it. Null if the user's retry made it. */
      callKey: string | null
      /** How the sender is owed the result: by its waiting call, or by being woken. Null once nothing is owed. */
      delivery: 'wait' | 'wake' | null
      /** The job that the result started. */
      wokenJobId: number | null
      /** The recipient's last turn when it ended. */
      lastJobId: number | null
      minutes: number
      deadline: number
      /** Since when its clock has stood still. */
      heldAt: number | null
    }
}

export type MessageRow = TeamTables['messages']
export type HandoffRow = TeamTables['handoffs']
