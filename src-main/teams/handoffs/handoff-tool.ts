import { MusterError } from '../../contract/errors.ts'
import { clip, oneLine } from '../../contract/format.ts'
import { HANDOFF_LIMITS } from '../../contract/teams.ts'
import { agentRow } from '../../crews/agents.ts'
import { defineTool, type Tool, type ToolContext, type ToolReply, WAIT } from '../../tools/tool.ts'
import type { Desk, Turn } from '../chats/turns.ts'
import type { HandoffRow } from '../tables.ts'
import { colleagueName, findColleague } from './colleagues.ts'
import { delegate, nextTry } from './delegation.ts'
import { abandon, endHandoff } from './endings.ts'
import { type HandoffInput, handoffInput, required } from './handoff-input.ts'
import { ancestry, handoffRow, hasFailed, isOpen, madeByCall, patchHandoff } from './handoffs.ts'
import { askToManage, managementBar, manageTeam } from './management.ts'
import { reportHandoff, reportTeam } from './reports.ts'

const DESCRIPTION = `Work with the colleagues on your team. Actions:
- delegate (to, task, context?, wait?, minutes?): give a colleague a task. With wait true, their result is returned. Otherwise they start when you end your reply, and their result wakes you.
- list: the team, who is busy, and the latest handoffs.
- status (handoffId?): one handoff and its result; by default your own assignment.
- cancel (handoffId): stop a handoff and all below it.
- retry (handoffId, wait?): a new attempt at a failed or cancelled handoff.
- create_agent (agent), update_agent (agentId, agent), archive_agent (agentId): only if the user lets agents manage the team.`

/** The sender and its ancestry come from `turn`, never from the model's arguments. */
export function handoffTool(desk: Desk, turn: Turn): Tool {
  const { store } = desk
  return defineTool({
    name: 'project_handoff',
    description: DESCRIPTION,
    input: handoffInput,
    // A recipient has the sender's mode, so delegating lets nothing write that could not before.
    effect: 'read',
    describe: (input) => describe(input, (reference) => colleagueName(store, turn.projectId, reference)),
    approval(input) {
      const asks = input.action.endsWith('_agent') && turn.policy === 'changes' && !managementBar(store, turn)
      return asks ? { question: askToManage(store, turn, input) } : undefined
    },
    run: (input, context) => () => act(desk, turn, input, context),
  })
}

function describe({ action, to, task, agent, agentId }: HandoffInput, nameOf: (reference: string) => string): string {
  return {
    delegate: `Asked ${to ? nameOf(to) : 'a colleague'}: ${clip(oneLine(task ?? ''), 120)}`,
    list: 'Looked at the team and its handoffs',
    status: 'Checked on a handoff',
    cancel: 'Cancelled a handoff',
    retry: 'Retried a handoff',
    create_agent: `Added ${agent?.name ?? 'an agent'} to the team`,
    update_agent: `Changed the profile of ${agentId ? nameOf(agentId) : 'an agent'}`,
    archive_agent: `Archived ${agentId ? nameOf(agentId) : 'an agent'}`,
  }[action]
}

function act(desk: Desk, turn: Turn, input: HandoffInput, context: ToolContext): ToolReply | typeof WAIT {
  const { store } = desk
  switch (input.action) {
    case 'delegate':
    case 'retry':
      // A call that is resumed finds the handoff that it made before.
      return awaitResult(
        desk,
        madeByCall(store, context.callKey) ?? assign(desk, turn, input, context.callKey),
        context,
      )
    case 'list':
      return { text: reportTeam(desk, turn) }
    case 'status': {
      const id = input.handoffId ?? turn.handoffId
      if (id === null) return { text: reportTeam(desk, turn) }
      return { text: reportHandoff(store, handoffRow(store, id, turn.projectId), context.pageChars, input.offset) }
    }
    case 'cancel':
      return cancel(desk, turn, handoffRow(store, required(input, 'handoffId'), turn.projectId))
    default:
      return manageTeam(desk, turn, input)
  }
}

function assign(desk: Desk, turn: Turn, input: HandoffInput, callKey: string): HandoffRow {
  const { store } = desk
  const call = { callKey, delivery: input.wait ? 'wait' : 'wake' } as const
  if (input.action === 'retry') {
    const failed = handoffRow(store, required(input, 'handoffId'), turn.projectId)
    if (failed.senderId !== turn.chatId) throw new MusterError('forbidden', 'You can retry only your own handoffs.')
    return delegate(desk, turn, nextTry(store, failed), call)
  }
  const { context = null, minutes = HANDOFF_LIMITS.minutes } = input
  const recipientId = findColleague(store, turn.projectId, required(input, 'to')).id
  return delegate(desk, turn, { recipientId, task: required(input, 'task'), context, minutes, retryOf: null }, call)
}

function awaitResult({ store }: Desk, handoff: HandoffRow, { pageChars }: ToolContext): ToolReply | typeof WAIT {
  const { name } = agentRow(store, handoff.recipientId)
  if (handoff.delivery === 'wake') {
    return {
      text: `Handoff ${handoff.id} is queued. ${name} starts when you end your reply, and the result will wake you.`,
    }
  }
  if (isOpen(handoff)) return WAIT
  patchHandoff(store, handoff, { delivery: null })
  const failed = hasFailed(handoff)
  const summary = failed ? `${name} gave no result: ${handoff.result}` : `Got ${name}'s result`
  return { text: reportHandoff(store, handoff, pageChars), summary, failed }
}

function cancel(desk: Desk, turn: Turn, handoff: HandoffRow): ToolReply {
  const { store } = desk
  const { id, senderId, parentId, status } = handoff
  if (!ancestry(store, id).some((above) => above.senderId === turn.chatId)) {
    throw new MusterError('forbidden', 'You can cancel only your own handoffs and those below them.')
  }
  if (!isOpen(handoff)) throw new MusterError('conflict', `Handoff ${id} has already ended: ${status}.`)
  const reason = `${agentRow(store, turn.chatId).name} cancelled it.`
  // Any other sender, or another assignment of this agent's, would wait for its end in vain.
  if (senderId === turn.chatId && (parentId === null || parentId === turn.handoffId)) abandon(desk, handoff, reason)
  else endHandoff(desk, id, 'cancelled', reason)
  return { text: `Handoff ${id} is cancelled, with all below it.` }
}
