import { z } from 'zod'
import {
  type Agent,
  type ApprovalPolicy,
  approvalPolicy,
  crewChoice,
  type ExecutionMode,
  executionMode,
} from './crews.ts'
import { id, method } from './method.ts'
import { type ModelChoice, modelChoice } from './models.ts'
import { agentInputs, preset } from './presets.ts'
import { BRIEF_LIMIT, type Project, projectOptions, title } from './projects.ts'

export const HANDOFF_LIMITS = { depth: 4, perParent: 8, perRoot: 32, retries: 3, minutes: 10, maxMinutes: 60 } as const

export type HandoffStatus = 'queued' | 'running' | 'completed' | 'error' | 'cancelled'

export interface Handoff {
  id: string
  /** Shared by all that one message of the user's led to. */
  rootId: string
  parentId: string | null
  /** The earlier attempt. */
  retryOf: string | null
  senderId: string
  recipientId: string
  task: string
  context: string | null
  status: HandoffStatus
  /** The recipient's reply, or why there is none. */
  result: string | null
  /** Null while nobody works on it, and so its clock stands still. */
  deadline: number | null
  /** It failed or was cancelled, has not been retried, and has retries left. */
  retryable: boolean
  createdAt: number
  finishedAt: number | null
}

/** `waiting` is for a colleague, and `asking` for the user. */
export type ChatState = 'idle' | 'queued' | 'working' | 'waiting' | 'asking' | 'failed'

export const isBusy = (state: ChatState): boolean => state !== 'idle' && state !== 'failed'

export interface Chat {
  id: string
  /** Null for a conversation of a chat project. */
  agentId: string | null
  title: string | null
  /** Null means the project's. */
  model: ModelChoice | null
  mode: ExecutionMode
  policy: ApprovalPolicy
  state: ChatState
}

/** An `assignment` and a `result` mirror a handoff, and have the same id in both of its chats. */
export type ChatMessage = { id: string } & (
  | { kind: 'user'; text: string; attachments: string[] }
  | { kind: 'reply' | 'thought' | 'note'; text: string }
  /** `input` and `result` are previews. */
  | { kind: 'tool'; text: string; input: string; result: string | null; failed: boolean }
  | { kind: 'assignment' | 'result'; handoff: Handoff }
  | { kind: 'stopped' | 'error'; text: string }
)

/** One job's part of a chat. */
export interface ChatTurn {
  jobId: number
  at: number
  /** It has not ended. */
  open: boolean
  messages: ChatMessage[]
}

export interface ChatPage {
  /** Oldest first. */
  turns: ChatTurn[]
  /** Pass it as `before` for the earlier turns. */
  cursor: number | null
  /** Sent while the agent was busy. */
  queued: { id: string; text: string; attachments: string[] }[]
  /** `chats.retry` would be accepted. */
  retryable: boolean
}

/** What has come of one message so far. */
export interface ChatOutcome {
  /** `partial` has a reply, but a handoff that never succeeded. */
  status: 'unfinished' | 'completed' | 'partial' | 'error' | 'cancelled'
  reply: string | null
  error: string | null
  /** Nested ones included, oldest first. */
  handoffs: Handoff[]
}

const chat = { chatId: id }

export const teamMethods = {
  /** A project without a brief: a team to talk to, or in `chat` mode plain conversations, of which it opens the first. */
  'teams.create': method({
    mode: z.enum(['agents', 'chat']).default('agents'),
    team: preset.optional(),
    inputs: agentInputs,
    ...crewChoice,
    /** A git repository to work in a clone of. */
    repo: z.string().optional(),
    /** Includes its uncommitted changes. */
    uncommitted: z.boolean().optional(),
    ...projectOptions.shape,
  }).returns<Project>(),
  /** The active agent with this id, or the only one with this name or role, in any letter case. */
  'agents.find': method({ projectId: id, reference: id }).returns<Agent>(),
  'chats.list': method({ projectId: id }).returns<Chat[]>(),
  /** Another conversation in a chat project. */
  'chats.create': method({ projectId: id }).returns<Chat>(),
  /** The mode and the policy apply from the next message. */
  'chats.update': method({
    ...chat,
    title: title.optional(),
    model: modelChoice.nullish(),
    mode: executionMode.optional(),
    policy: approvalPolicy.optional(),
  }).returns<Chat>(),
  /** Stops a conversation of a chat project and takes it off the list, until it is restored. */
  'chats.delete': method(chat).returns(),
  'chats.restore': method(chat).returns(),
  /** The last `limit` turns, or those before the job `before`. */
  'chats.read': method({
    ...chat,
    before: z.int().optional(),
    limit: z.int().min(1).max(500).default(8),
  }).returns<ChatPage>(),
  /** Queues behind whatever the chat is doing. `attachments` are absolute paths. */
  'chats.send': method({
    ...chat,
    text: z.string().trim().min(1, 'the message is empty').max(BRIEF_LIMIT),
    attachments: z.array(z.string()).max(1000).default([]),
  }).returns<{ messageId: string }>(),
  /** Takes back a message that is still queued. */
  'chats.unsend': method({ messageId: id }).returns(),
  'chats.outcome': method({ messageId: id }).returns<ChatOutcome>(),
  /** Cancels the chat's job and every handoff below it. The next queued message then starts. */
  'chats.stop': method(chat).returns(),
  /** Picks up a last turn that was cut off, and otherwise tries it again, with no more rights than it had. */
  'chats.retry': method(chat).returns(),
  /** Oldest first: the trees that hold the last `limit` handoffs, with their results shortened. */
  'handoffs.list': method({ projectId: id, limit: z.int().min(1).max(5000).default(100) }).returns<{
    handoffs: Handoff[]
    more: boolean
  }>(),
  'handoffs.cancel': method({ handoffId: id }).returns(),
  /** A new, linked attempt. Its result wakes the sender, and from there goes up to the chat where the user asked. */
  'handoffs.retry': method({ handoffId: id }).returns<Handoff>(),
}
