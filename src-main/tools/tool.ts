import type { z } from 'zod'
import type { Handlers } from '../contract/method.ts'
import type { ModelChoice } from '../contract/models.ts'
import type { Calculation, Skill, toolMethods } from '../contract/tools.ts'
import type { Illustrated } from '../documents/types.ts'
import type { Keys } from '../models/connections/keys.ts'
import type { Found } from '../models/search.ts'
import type { Sight } from '../models/types.ts'
import type { Http } from '../net/http.ts'
import type { Core, Feature } from '../store/core.ts'
import type { Author, Workspace } from '../workspace/types.ts'
import type { RenderPage } from './web/scripted-page.ts'

export interface ToolServices extends Core {
  workspace: Workspace
  keys: Keys
  http: Http
  renderPage?: RenderPage
}

export interface ToolContext {
  projectId: string
  jobId: number
  taskKey: string | null
  agentId: string | null
  /** Names this call for good: it is the same when the call is resumed after a wait or a crash. */
  callKey: string
  /** Where files may be written: `scratch` is `work/` (and a repository's clone) only. */
  writes: 'scratch' | 'anywhere'
  /** The most text that a result may hold, sized to the model's context. */
  pageChars: number
  sight: Sight
  /** Searches through the provider of the job's model, as a call that the project pays for once. */
  search: (query: string) => Promise<Found>
  abort: AbortSignal
}

export const authorOf = ({ jobId, taskKey }: ToolContext): NonNullable<Author> => ({ jobId, taskKey })

/** Parks the job, without its slot, until it is resumed. The call then runs again with the same `callKey`. */
export const WAIT = Symbol('wait')

export interface ToolReply extends Illustrated {
  /** The trace's sentence, where it can say more than `describe`: "Read inputs/q3.pdf, pages 1-4". */
  summary?: string
  failed?: boolean
  /** Makes `text` the result of a calculation that documents can cite. */
  calculation?: Pick<Calculation, 'language' | 'code' | 'inputs'>
}

/** A function runs inside the transaction that journals its reply, so its writes happen exactly once. */
type ToolResult = ToolReply | (() => Omit<ToolReply, 'pictures'> | typeof WAIT)

export interface ApprovalRequest {
  question: string
  /** What the user may allow for the rest of the project. Without it, each call asks. */
  grant?: { key: string; label: string }
  /** Asks even under the policy "never ask", which covers only what stays inside the project and its sandbox. */
  always?: boolean
}

export interface Tool<Input = never> {
  name: string
  description: string
  /** Validates the model's arguments. */
  input: z.ZodType
  /** What the model is shown, where that is not derived from `input`. */
  inputSchema?: Record<string, unknown>
  /**
   * `read` tools are the only ones in `ask` mode. A `write` stays inside the project and must be safe to repeat under
   * one `callKey`. An `outside` call that started and left no result is repeated only if the user says so.
   */
  effect: 'read' | 'write' | 'outside'
  /** It is not offered to a model that is known not to see. */
  needsSight?: boolean
  /** A form of the tool that only reads. It stands in where the job may not write, and for a call that it `suffices` for. */
  reading?: { tool: Tool; suffices: (input: Input) => boolean }
  /** The tool that a call is passed on to. That tool's effect, approvals and grants then hold in place of this one's. */
  forwards?: (input: Input) => { tool: Tool; input: unknown } | undefined
  /** Whether making this `outside` call twice does nothing twice beyond the project, so that it runs anew: its old result may be stale. */
  harmlessTwice?: (input: Input, context: ToolContext) => boolean
  /** A sentence in the past tense, for the trace. */
  describe: (input: Input) => string
  /** Replaces the default, which is to ask for every `outside` call. Undefined means no need to ask. */
  approval?: (input: Input, context: ToolContext) => ApprovalRequest | undefined | Promise<ApprovalRequest | undefined>
  /** What it throws reaches the model as a tool error. */
  run: (input: Input, context: ToolContext) => ToolResult | Promise<ToolResult>
}

/** Ties a tool's functions to its schema. */
export function defineTool<Input>(tool: Tool<Input> & { input: z.ZodType<Input> }): Tool {
  return tool
}

export interface TestReport {
  text: string
  failed: boolean
}

/** A git repository to work in a clone of. */
export interface RepoSource {
  origin: string
  uncommitted?: boolean
}

export interface Toolbox {
  /** The skills that really exist and are turned on. Without a search service, `model` decides whether there is search. */
  skills: (model?: ModelChoice | null) => Skill[]
  /** The tools of the default skills and of `skills`, always in the same order. Unknown skills are passed over. */
  forJob: (projectId: string, skills: readonly string[], model?: ModelChoice) => Promise<Tool[]>
  /** Runs after a job has given its last reply. What it returns is added to that job's result. */
  afterJob: (context: ToolContext) => Promise<TestReport | undefined>
  /** Clones a repository into a project's folder, before its row exists. Call the result once it does, in that transaction. */
  cloneRepo: (projectId: string, source: RepoSource) => Promise<() => void>
  /** What agents should know about the project's repository, if it has one. */
  repo: (projectId: string) => (RepoSource & { guidance: string }) | undefined
  /** A line for each file of the clone that has changed, and the files' diffs. */
  repoChanges: (projectId: string) => Promise<{ files: string[]; diffs: string[] }>
  /** What `toolsFeature` hands to the engine. It shares the tools' processes, and ends them on `close`. */
  feature: Feature<Handlers<typeof toolMethods>>
}
