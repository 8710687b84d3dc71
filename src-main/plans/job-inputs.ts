/** What an attempt is told of the failed ones before it. */
export interface AttemptInput {
  failure: string
  actions: string[]
}

/** Null for a project's first plan. */
export type PlanningInput = { /** The change to the plan that the user asks for. */ request: string } | null

declare module '../jobs/types.ts' {
  interface JobInputs {
    plan: PlanningInput
    /** Null where no attempt has failed before this one. */
    task: AttemptInput | null
    deliver: null
    review: null
  }
}
