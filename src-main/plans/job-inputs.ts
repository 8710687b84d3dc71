import type { ProjectRow } from '../projects/tables.ts'

/** What an attempt is told of the failed ones before it. */
export interface AttemptInput {
  failure: string
  actions: string[]
}

/** A change to the plan that the user asks for in words. */
export interface Revision {
  request: string
  /** How the project stood, which is restored if the revision fails. Without it, the project becomes a draft. */
  before?: Pick<ProjectRow, 'status'> & Partial<Pick<ProjectRow, 'problem' | 'finishedAt' | 'paused'>>
}

declare module '../jobs/types.ts' {
  interface JobInputs {
    /** Null for a project's first plan. */
    plan: Revision | null
    route: null
    /** Null where no attempt has failed before this one. */
    task: AttemptInput | null
    deliver: null
    review: null
  }
}
