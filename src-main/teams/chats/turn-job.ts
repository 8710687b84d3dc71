import type { ModelChoice } from '../../contract/models.ts'
import { getAgent } from '../../crews/agents.ts'
import { chatRow, chatSettings } from '../../crews/chats.ts'
import { appendEntry } from '../../jobs/loop/journal.ts'
import type { JobKind, Opening } from '../../jobs/types.ts'
import { playbookTools } from '../../memory/playbook-tool.ts'
import { noteNotesGiven } from '../../memory/used.ts'
import { noModel } from '../../plans/attempt/task-job.ts'
import { taskOutputTool } from '../../plans/attempt/task-output-tool.ts'
import type { PlanServices } from '../../plans/services.ts'
import { projectRow } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { attachmentsSection } from '../../prompts/attachments.ts'
import { joinSections } from '../../prompts/sections.ts'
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
/** A message stays in the chat's history, so its files leave room for the turns that follow. */
const FILES_SHARE = 0.4

export function modelOf({ store, models }: PlanServices, chatId: string): ModelChoice {
  const { model } = projectRow(store, chatRow(store, chatId).projectId)
  const choice = chatSettings(store, chatId).model ?? fromJson(model) ?? models.settings().model
  if (!choice) throw noModel()
  return choice
}

export function turnJob(services: PlanServices): JobKind {
  const { store, toolbox } = services
  const taskOutput = taskOutputTool(services)
  return {
    async run({ job, abort, loop }) {
      const turn = toTurn(job)
      const { projectId, chatId, agentId, mode, policy } = turn
      const agent = agentId === null ? undefined : getAgent(store, agentId)
      const model = modelOf(services, chatId)
      const ofSkills = await toolbox.forJob(projectId, agent?.skills ?? CONVERSATION_SKILLS, model)
      const tools = [
        ...(projectRow(store, projectId).tasksTotal > 0 ? [taskOutput] : []),
        ...ofSkills,
        ...playbookTools(services, ofSkills),
        ...(agent ? [handoffTool(services, turn)] : []),
      ]
      noteNotesGiven(store, projectId, null)
      let written = ''
      return loop({
        model,
        system: systemPrompt(services, turn, agent),
        opening: (room) => openingWithFiles(services, turn, model, room),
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

async function openingWithFiles(
  { store, workspace, models }: PlanServices,
  turn: Turn,
  model: ModelChoice,
  room: number,
): Promise<Opening> {
  const { projectId } = turn
  const text = opening(store, turn, room)
  const paths = attachmentsOf(store, turn)
  if (paths.length === 0) return { text }
  const { isSmall, sight } = await models.limits(model)
  const pictures = await attachedPictures(workspace, projectId, paths)
  const files = await attachmentsSection(workspace, {
    projectId,
    reader: { jobId: turn.id, taskKey: null },
    files: (await Promise.all(paths.map((path) => workspace.list(projectId, path)))).flat(),
    pictured: sight === 'sees' ? pictures.map(({ label }) => label) : [],
    room: (room - text.length) * FILES_SHARE,
    isSmallModel: isSmall,
  })
  // A small model answers whatever it read last, so the user's words follow the files.
  return { text: joinSections(files, text), pictures }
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
