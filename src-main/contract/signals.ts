import { z } from 'zod'
import { id, method } from './method.ts'
import { modelChoice, type ModelId, type Price, price } from './models.ts'
import { budgetUsd, tokenCap } from './settings.ts'

export type SignalKind = 'decision' | 'task' | 'approval' | 'question' | 'budget' | 'connection' | 'sign-in'

export const signalAction = z.enum(['approve', 'changes', 'reject', 'done'])
export type SignalAction = z.infer<typeof signalAction>

/** The answers that each kind takes, with their button labels. The first is the usual one. */
export const SIGNAL_ACTIONS: Record<SignalKind, Partial<Record<SignalAction, string>>> = {
  decision: { approve: 'Approve', changes: 'Ask for changes', reject: 'Reject' },
  task: { done: 'Done', reject: 'Decline' },
  approval: { approve: 'Allow once', reject: 'Deny' },
  question: { done: 'Answer', reject: 'Skip' },
  budget: { approve: 'Raise and continue', reject: 'Stop here' },
  connection: { approve: 'Try again', reject: 'Stop here' },
  'sign-in': { approve: 'Try again', reject: 'Go on without it' },
}

export const STALE_AT_GATE =
  'This was made from a result that has changed since. Ask for changes to bring it up to date.'

const editedText = z.string().min(1).max(5_000_000)

const answer = z.strictObject({
  action: signalAction,
  /** The note on a decision, the person's text for a step, or the reply to a question. */
  note: z.string().max(1_000_000).optional(),
  /** Decision: the work as the user edited it. That is the task's file where its reply is only a note on one. */
  output: editedText.optional(),
  /** Decision: any of `detail.files` as the user edited them, by path. */
  edits: z.record(z.string(), editedText).optional(),
  /** A person's step: files to hand in, as absolute paths. */
  files: z.array(z.string()).max(200).optional(),
  /** Approval: allow `detail.grant` in this project from now on. */
  remember: z.boolean().optional(),
  /** Budget: the new limit. Without one, the Signal's suggestion applies. */
  budgetUsd: budgetUsd.optional(),
  tokenCap: tokenCap.optional(),
  /** Budget: the real price of `detail.model`. With it, the limits stay as they are unless new ones are given. */
  price: price.optional(),
  /** Connection: the model to use in this project in place of `detail.model`. */
  model: modelChoice.optional(),
})
export type Answer = z.infer<typeof answer>

export interface SignalDetail {
  /** Decision: the files that the task wrote with its tools. */
  files?: string[]
  /** A person's step: their name. */
  person?: string
  /** Approval: the exact call. */
  call?: { tool: string; input: unknown }
  /** Approval: what `remember` would allow. */
  grant?: { key: string; label: string }
  /** Sign-in: the MCP server. Signing in to it answers the Signal. */
  server?: string
  /** Budget: a limit that should be enough to finish. */
  suggestedBudgetUsd?: number
  suggestedTokenCap?: number
  /** Budget: the high rate at which `model` is counted, since its price is unknown. */
  estimate?: Price
  /** Budget: the model whose price is unknown. Connection: the one that cannot be used. */
  model?: ModelId
  /** Connection: whose jobs it holds. Each is the id of an agent or a conversation, or else a kind of job. */
  waiting?: string[]
  /** Connection: the server may come back, so an open app keeps trying from this time on. */
  retryFrom?: number
}

/** For a decision or a person's step, `tasks.get` gives the output or the material that it is about. */
export interface Signal {
  id: string
  projectId: string
  projectTitle: string
  kind: SignalKind
  status: 'open' | 'answered' | 'withdrawn'
  question: string
  detail: SignalDetail
  taskKey: string | null
  agentId: string | null
  jobId: number | null
  answer: Answer | null
  createdAt: number
}

export const signalMethods = {
  /** The open ones, oldest first, of one project or of all. */
  'signals.list': method({ projectId: id.optional() }).returns<Signal[]>(),
  'signals.get': method({ signalId: id }).returns<Signal>(),
  'signals.answer': method({ signalId: id, ...answer.shape }).returns<Signal>(),
  'grants.list': method({ projectId: id }).returns<{ key: string; label: string }[]>(),
  'grants.revoke': method({ projectId: id, key: z.string() }).returns(),
}
