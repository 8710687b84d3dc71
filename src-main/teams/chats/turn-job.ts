import type { ModelChoice } from '../../contract/models.ts'
import { getAgent } from '../../crews/agents.ts'
import { chatRow, chatSettings } from '../../crews/chats.ts'
import { appendEntry } from '../../jobs/loop/journal.ts'
import type { JobKind } from '../../jobs/types.ts'
import { noModel } from '../../plans/attempt/task-job.ts'
import { taskOutputTool } from '../../plans/attempt/task-output-tool.ts'
import type { PlanServices } from '../../plans/services.ts'
import { projectRow } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { fromJson } from '../../store/query.ts'
import { attachedPictures } from '../../workspace/sights.ts'
import { setClocksAtCommit } from '../handoffs/deadlines.ts'
import { endHandoff } from '../handoffs/endings.ts'
import { handoffTool } from '../handoffs/handoff-tool.ts'
import { childrenOf, handoffRow, patchHandoff } from '../handoffs/handoffs.ts'
import { keepCutReply } from './cut-replies.ts'
import { advanceAtCommit } from './inbox.ts'
import { continueChats, haltChats } from './interruptions.ts'
import { attachmentsOf, opening } from './openings.ts'
import { earlierAttempts } from './retries.ts'
import { systemPrompt } from './system-prompt.ts'
import { announce, type Desk, isUnfinished, lastReply, toTurn, type Turn } from './turns.ts'

/** A conversation has no profile to give it skills. */
const CONVERSATION_SKILLS = ['web']

export function modelOf({ store, models }: PlanServices, chatId: string): ModelChoice {
  const { model } = projectRow(store, chatRow(store, chatId).projectId)
  const choice = chatSettings(store, chatId).model ?? fromJson(model) ?? models.settings().model
  if (!choice) throw noModel()
  return choice
}

export function turnJob(services: PlanServices): JobKind {
  const { store, toolbox, workspace } = services
  const taskOutput = taskOutputTool(services)
  return {
    async run({ job, abort, loop }) {
      const turn = toTurn(job)
      const { projectId, chatId, agentId, mode, policy } = turn
      const agent = agentId === null ? undefined : getAgent(store, agentId)
      const tools = [
        ...(projectRow(store, projectId).tasksTotal > 0 ? [taskOutput] : []),
        ...(await toolbox.forJob(projectId, agent?.skills ?? CONVERSATION_SKILLS)),
        ...(agent ? [handoffTool(services, turn)] : []),
      ]
      let written = ''
      return loop({
        model: modelOf(services, chatId),
        system: systemPrompt(services, turn, agent),
        opening: async (room) => ({
          text: opening(store, turn, room),
          pictures: await attachedPictures(workspace, projectId, attachmentsOf(store, turn)),
        }),
        tools,
        mode,
        policy,
        writes: 'anywhere',
        earlierAttempts: () => earlierAttempts(services, turn),
        accept: (reply) => ({ kind: 'completed', commit: () => conclude(services, turn, reply) }),
        onText: (text, offset) => void (written = offset === 0 ? text : written + text),
      }).finally(() => abort.aborted && keepCutReply(store, turn, written))
    },
    changed: (job) => onStatusChange(services, toTurn(job)),
    halt: (projectId, reason) => haltChats(services, projectId, reason),
    continue: (projectId) => continueChats(services, projectId),
  }
}

function conclude(desk: Desk, turn: Turn, reply: string): void {
  const { store } = desk
  // What Muster added to the reply, such as the real result of the tests, belongs in the chat's history too.
  const added = reply.slice(lastReply(store, turn.id).length).trim()
  if (added) appendEntry(store, turn, { role: 'user', text: added })
  // A recipient that has handed off parts of its task gives its result once it has heard back.
  if (turn.handoffId !== null && !childrenOf(store, turn).some(({ delivery }) => delivery === 'wake')) {
    endHandoff(desk, turn.handoffId, 'completed', reply)
  }
}

function onStatusChange(desk: Desk, turn: Turn): void {
  const { store } = desk
  const { projectId, chatId, agentId, handoffId, status, error } = turn
  announce(store, turn)
  advanceAtCommit(desk, chatId)
  setClocksAtCommit(desk, projectId)
  if (error !== null && status !== 'cancelled') trace(store, projectId, { type: 'error', text: error, agentId })
  if (handoffId === null) return
  const handoff = handoffRow(store, handoffId)
  if (status === 'running' && handoff.status === 'queued') patchHandoff(store, handoff, { status: 'running' })
  if (!isUnfinished(turn) && status !== 'completed') {
    endHandoff(desk, handoffId, status === 'cancelled' ? 'cancelled' : 'error', error ?? 'It was cancelled.')
  }
}
