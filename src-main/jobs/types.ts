import type { ApprovalPolicy, ExecutionMode } from '../contract/crews.ts'
import type { Illustrated } from '../documents/types.ts'
import type { ModelRequest } from '../models/types.ts'
import type { Flag } from '../store/query.ts'
import type { TestReport, Tool, ToolContext } from '../tools/tool.ts'

/** `interrupted` was cut off by a crash or a quit. It and `cancelled` can be resumed from the journal. */
export type JobStatus = 'queued' | 'running' | 'waiting' | 'completed' | 'error' | 'cancelled' | 'interrupted'

/** A project has one writer at a time: its graph, or one `write` job. `read` jobs run beside either. */
export type Lane = 'graph' | 'write' | 'read'

/**
 * What a job of each kind is given, as JSON. The feature that defines a kind adds it here, by augmenting this module.
 * @public
 */
export interface JobInputs {}

type KindName = keyof JobInputs

type WithInput<Kind extends KindName> = { [Name in Kind]: { kind: Name; input: JobInputs[Name] } }[Kind]

export type Job<Kind extends KindName = KindName> = JobFields & WithInput<Kind>

export interface JobFields {
  id: number
  projectId: string
  lane: Lane
  status: JobStatus
  /** Higher starts first. */
  priority: number
  taskKey: string | null
  agentId: string | null
  /** Jobs of one chat share their journal, as its history. */
  chatId: string | null
  /** The job does not start while this other job is running. */
  parentId: number | null
  /** It uses the project's fast model. */
  isFast: Flag
  /** A running chat job waits for its turn at the model, for a rate limit or for a server that is away. */
  awaitsModel: Flag
  error: string | null
  createdAt: number
  startedAt: number | null
  finishedAt: number | null
}

export type Outcome =
  /** `commit` runs in the transaction that completes the job, unless the job `isOvertaken` by then and goes on. */
  | { kind: 'completed'; commit: () => void; isOvertaken?: () => boolean }
  | { kind: 'failed'; reason: string }
  /** It has been parked or stopped. If it has been neither, it goes back in the queue. */
  | { kind: 'left' }

/** What to do with the model's last reply. */
export type Judgement =
  | Exclude<Outcome, { kind: 'left' }>
  /** Sends the model `message`, whose first line is the reason that is shown. */
  | { kind: 'again'; message: string }
  /** Shows the model what its reply looks like as a file. That counts as no correction. */
  | ({ kind: 'draft' } & Illustrated)
  /** Puts the questions to the user, and gives the model the answers. That counts as no correction either. */
  | { kind: 'ask'; questions: string[] }

/** What else is known of a last reply. */
export interface Ending {
  /** The model's own words. The reply has the report of the tests after them. */
  said: string
  tests?: TestReport
  isFirstTry: boolean
  isLastTry: boolean
  /** The model sees, has a turn left, and has not been shown a draft yet. */
  mayShowDraft: boolean
  /** The earlier reply that the model has been shown as a draft. */
  draft?: string
  /** The user has answered its questions. */
  hasAsked: boolean
}

export interface Opening extends Illustrated {
  /** Other jobs may open with the same this many characters, which a provider's cache can then serve. */
  sharedChars?: number
}

/** Has the job's model answer these prompts side by side. Each answer is paid for once in a project. */
export type Digest = (system: string, prompts: string[]) => Promise<string[]>

export interface LoopSetup extends Pick<ModelRequest, 'model' | 'system' | 'schema' | 'grammar'> {
  /** The first message. It is journalled, so it is built only once. `room` is how many characters it may take. */
  opening: (room: number, digest: Digest) => string | Opening | Promise<string | Opening>
  /** Asked after each round of tool calls, for a model that sees. Pictures that it was already shown are left out. */
  look?: () => Promise<Illustrated | undefined>
  tools: Tool[]
  mode: ExecutionMode
  policy: ApprovalPolicy
  writes: ToolContext['writes']
  /** The jobs whose outside actions this one must not repeat, oldest first. By default they are those of its task. */
  earlierAttempts?: () => Pick<Job, 'id' | 'status'>[]
  /** Hears each reply as it is written. An `offset` of 0 begins a new one. */
  onText?: ModelRequest['onText']
  /** Offers a tool only once the opening or a correction has named it. */
  toolsOnDemand?: boolean
  /** Keeps its replies out of the trace, for those that are data. */
  quiet?: boolean
  /** Fails on a spent budget or an unavailable model, where the project would otherwise hold. */
  neverHolds?: boolean
  /** How often it may be sent back by `accept`, or for an empty reply. Twice by default. */
  corrections?: number
  /** Gets a complete reply that calls no tool. It runs again after a crash, so it must be safe to repeat. */
  accept: (reply: string, ending: Ending) => Judgement | Promise<Judgement>
}

export interface JobRun<Kind extends KindName = KindName> {
  job: Job<Kind>
  abort: AbortSignal
  /** A transaction that throws unless this process still holds the claim and the job is still running. */
  write: <Result>(work: () => Result) => Result
  /** Runs the agent loop from wherever the journal stands. */
  loop: (setup: LoopSetup) => Promise<Outcome>
}

export interface JobKind<Kind extends KindName = KindName> {
  /** What it throws fails the job. */
  run: (run: JobRun<Kind>) => Promise<Outcome>
  /** Runs in the transaction of every change of status after the job was first queued. `job` has the new status. */
  changed: (job: Job<Kind>, previous: JobStatus) => void
  /** The project's holder has quit, failed or been reaped. Nothing runs, and what stays queued would start unasked. */
  halt?: (projectId: string, reason: string) => void
  /** The user continues a project that has no run to go on with. */
  continue?: (projectId: string) => void
}

export type NewJob = Pick<Job, 'projectId' | 'lane'> &
  Partial<Pick<Job, 'priority' | 'taskKey' | 'agentId' | 'chatId' | 'parentId' | 'isFast'>> &
  WithInput<KindName>

/** The queue. All but `define` and `get` belong inside a transaction, at whose end whatever can start is started. */
export interface Jobs {
  define: <Kind extends KindName>(kind: Kind, behaviour: JobKind<Kind>) => void
  get: (id: number) => Job
  queue: (job: NewJob) => number
  /** Puts a waiting, cancelled or interrupted job back in the queue. It picks up where its journal ends. */
  resume: (id: number) => void
  /** Ends an unfinished job, aborts it in whichever process runs it, and withdraws its Signals. */
  stop: (id: number, status: 'cancelled' | 'interrupted' | 'error', reason?: string) => void
  /** Calls `halt` on every kind of job. */
  halt: (projectId: string, reason: string) => void
  /** Calls `continue` on every kind of job. */
  continue: (projectId: string) => void
  /** Has the dispatcher start what can run at the end of this transaction. Call it after changing the project or its Signals. */
  dispatch: (projectId: string) => void
}
