import type { Answer, Signal, SignalDetail } from '../contract/signals.ts'
import type { Json } from '../store/query.ts'

export interface SignalTables {
  signals: Omit<Signal, 'projectTitle' | 'detail' | 'answer'> & {
    /** What it is about, within its job or task: a tool call, or one revision of an output. */
    ref: string | null
    detail: Json<SignalDetail>
    answer: Json<Answer> | null
  }
  grants: { projectId: string; key: string; label: string }
}
