import { MusterError } from '../../contract/errors.ts'
import { count } from '../../contract/format.ts'
import { HANDOFF_LIMITS } from '../../contract/teams.ts'
import { agentRow, patchAgent } from '../../crews/agents.ts'
import { chatSettings } from '../../crews/chats.ts'
import { liveAgentRow } from '../../crews/team-edits.ts'
import { newId } from '../../store/ids.ts'
import type { Store } from '../../store/store.ts'
import { type Desk, isUnfinished, lastTurn, openTurn, queueTurn, type Turn } from '../chats/turns.ts'
import type { HandoffRow } from '../tables.ts'
import { MINUTE_MS, setClocksAtCommit } from './deadlines.ts'
import {
  ancestry,
  handoffRow,
  hasFailed,
  insertHandoff,
  isOpen,
  nextAttempt,
  openHandoffs,
  ownThread,
  retriesBefore,
  senderThread,
  sentBy,
  treeOf,
} from './handoffs.ts'

type Sender = Pick<Turn, 'id' | 'projectId' | 'chatId' | 'rootId' | 'handoffId' | 'mode' | 'policy'>
type Assignment = Pick<HandoffRow, 'recipientId' | 'task' | 'context' | 'minutes' | 'retryOf'>
type Call = Pick<HandoffRow, 'callKey' | 'delivery'>

const FINISH_ALONE = 'Finish with what you have, and say what is left undone.'

export function delegate(desk: Desk, sender: Sender, assignment: Assignment, call: Call): HandoffRow {
  const { store } = desk
  const { projectId, rootId, mode, policy } = sender
  assertWithinLimits(store, sender)
  assertAvailable(desk, sender, assignment.recipientId)
  const now = Date.now()
  const handoff: HandoffRow = {
    ...assignment,
    ...call,
    id: newId(),
    projectId,
    rootId,
    parentId: sender.handoffId,
    senderId: sender.chatId,
    senderJobId: sender.id,
    wokenJobId: null,
    lastJobId: null,
    status: 'queued',
    mode,
    policy,
    deadline: now + Math.round(assignment.minutes * MINUTE_MS),
    heldAt: null,
    createdAt: now,
    finishedAt: null,
    result: null,
  }
  insertHandoff(store, handoff)
  // Its name is on the handoff, so assembly may no longer drop it.
  patchAgent(store, agentRow(store, handoff.recipientId), { pinned: 1 })
  queueTurn(desk, handoff.recipientId, { ...ownThread(handoff), cause: 'assignment', mode, policy }, sender.id)
  setClocksAtCommit(store, projectId)
  return handoff
}

/** Retrying any attempt follows on from the last one, so the attempts stay one chain. */
export function retry(desk: Desk, sender: Sender, failed: HandoffRow, call: Call): HandoffRow {
  const { store } = desk
  const later = nextAttempt(store, failed.id)
  if (later) return retry(desk, sender, later, call)
  const { id, status, recipientId, task, context, minutes } = failed
  if (!hasFailed(failed)) {
    throw new MusterError('conflict', `Handoff ${id} is ${status}, and only a failed or cancelled one can be retried.`)
  }
  if (retriesBefore(store, failed) >= HANDOFF_LIMITS.retries) {
    throw new MusterError(
      'limit',
      `This has been retried ${count(HANDOFF_LIMITS.retries, 'time')}, which is the limit.`,
    )
  }
  return delegate(desk, sender, { recipientId, task, context, minutes, retryOf: id }, call)
}

/** The attempt joins the sender's work if that still goes on. Otherwise it is a root of its own. */
export function retryForUser(desk: Desk, failed: HandoffRow): HandoffRow {
  const { store } = desk
  const { projectId, parentId, senderId: chatId } = failed
  liveAgentRow(store, chatId)
  const last = lastTurn(desk, chatId)
  const parent = parentId === null ? undefined : handoffRow(store, parentId)
  const ongoing = parent ? isOpen(parent) && parent : last && isUnfinished(last) && sentBy(last, failed) && last
  const { mode, policy } = ongoing || chatSettings(store, chatId)
  const thread = ongoing ? senderThread(failed) : { rootId: newId(), handoffId: null }
  const sender = { id: last?.id ?? failed.senderJobId, projectId, chatId, mode, policy, ...thread }
  return retry(desk, sender, failed, { callKey: null, delivery: 'wake' })
}

function assertWithinLimits(store: Store, sender: Sender): void {
  const { depth, perParent, perRoot } = HANDOFF_LIMITS
  const tree = treeOf(store, sender.rootId)
  if (ancestry(store, sender.handoffId).length >= depth) {
    throw new MusterError(
      'limit',
      `Handoffs can be nested ${depth} deep, which is the limit.`,
      'Do this part yourself.',
    )
  }
  if (tree.filter((handoff) => sentBy(sender, handoff)).length >= perParent) {
    throw new MusterError(
      'limit',
      `One piece of work can make ${perParent} handoffs, which is the limit.`,
      FINISH_ALONE,
    )
  }
  if (tree.length >= perRoot) {
    throw new MusterError('limit', `One message can lead to ${perRoot} handoffs, which is the limit.`, FINISH_ALONE)
  }
}

function assertAvailable(desk: Desk, sender: Sender, recipientId: string): void {
  const { store } = desk
  const { name } = liveAgentRow(store, recipientId)
  if (recipientId === sender.chatId) throw new MusterError('invalid', 'You cannot delegate to yourself.')
  if (ancestry(store, sender.handoffId).some(({ senderId }) => senderId === recipientId)) {
    throw new MusterError(
      'invalid',
      `This work came from ${name}, so it cannot be handed back to them.`,
      'Your reply reaches whoever asked you.',
    )
  }
  const assigned = openHandoffs(store, sender.projectId).some((handoff) => handoff.recipientId === recipientId)
  if (assigned || openTurn(desk, recipientId)) {
    throw new MusterError('conflict', `${name} is busy.`, 'Try again once that work is finished.')
  }
}
