import { MusterError } from '../../contract/errors.ts'
import { count } from '../../contract/format.ts'
import { HANDOFF_LIMITS } from '../../contract/teams.ts'
import { agentRow, patchAgent } from '../../crews/agents.ts'
import { liveAgentRow } from '../../crews/team-edits.ts'
import { newId } from '../../store/ids.ts'
import type { Store } from '../../store/store.ts'
import { type Rights, rightsNow } from '../chats/rights.ts'
import { type Desk, lastTurn, openTurn, queueTurn, type Turn } from '../chats/turns.ts'
import type { HandoffRow } from '../tables.ts'
import { MINUTE_MS } from './deadlines.ts'
import {
  ancestry,
  handoffRow,
  hasFailed,
  insertHandoff,
  isOpen,
  nextAttempt,
  openHandoffs,
  ownThread,
  patchHandoff,
  retriesBefore,
  sentBy,
  treeOf,
} from './handoffs.ts'

type Sender = Pick<Turn, 'id' | 'projectId' | 'chatId' | 'rootId' | 'handoffId' | 'mode' | 'policy'>
type Assignment = Pick<HandoffRow, 'recipientId' | 'task' | 'context' | 'minutes' | 'retryOf'>
type Call = Pick<HandoffRow, 'callKey' | 'delivery'>

const FINISH_ALONE = 'Finish with what you have, and say what is left undone.'

const BY_USER: Call = { callKey: null, delivery: 'wake' }

export function delegate(desk: Desk, sender: Sender, assignment: Assignment, call: Call): HandoffRow {
  const { mode, policy } = sender
  const handoff = openHandoff(desk, sender, assignment, call)
  queueTurn(desk, handoff.recipientId, { ...ownThread(handoff), cause: 'assignment', mode, policy }, sender.id)
  return handoff
}

function openHandoff(desk: Desk, sender: Sender, assignment: Assignment, call: Call): HandoffRow {
  const { store } = desk
  const { projectId, rootId, mode, policy } = sender
  assertWithinDepth(store, sender)
  if (call !== BY_USER) assertWithinCounts(store, sender)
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
    heldAt: now,
    createdAt: now,
    finishedAt: null,
    result: null,
  }
  insertHandoff(store, handoff)
  // The recipient's name is on the handoff, so assembly may no longer drop that agent.
  patchAgent(store, agentRow(store, handoff.recipientId), { pinned: 1 })
  return handoff
}

/** Retrying any attempt follows on from the last one, so the attempts stay one chain. */
export function nextTry(store: Store, failed: HandoffRow): Assignment {
  const later = nextAttempt(store, failed.id)
  if (later) return nextTry(store, later)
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
  return { recipientId, task, context, minutes, retryOf: id }
}

/** The new attempt belongs to the same request as the failed one, so it has no more rights than that request. */
export function retryForUser(desk: Desk, failed: HandoffRow): HandoffRow {
  const { store } = desk
  const assignment = nextTry(store, failed)
  const askedIn = (ancestry(store, failed.id).at(-1) ?? failed).senderId
  return delegate(desk, reopenSender(desk, failed, rightsNow(store, askedIn, failed)), assignment, BY_USER)
}

/**
 * Gives the sender of `handoff` a way to pass a new result up to the chat where the user asked. A sender that has
 * already answered its own assignment gets that assignment anew, and is woken by the result and not before.
 */
function reopenSender(desk: Desk, handoff: HandoffRow, rights: Rights): Sender {
  const { store } = desk
  const { projectId, rootId, parentId, senderId: chatId } = handoff
  liveAgentRow(store, chatId)
  const sender = { id: lastTurn(desk, chatId)?.id ?? handoff.senderJobId, projectId, chatId, rootId, ...rights }
  if (parentId === null) return { ...sender, handoffId: null }
  const ongoing = treeOf(store, rootId).find((other) => other.recipientId === chatId && isOpen(other))
  if (ongoing) return { ...sender, handoffId: ongoing.id }
  const parent = handoffRow(store, parentId)
  const { task, context, minutes } = parent
  const assignment = { recipientId: chatId, task, context, minutes, retryOf: null }
  const reopened = openHandoff(desk, reopenSender(desk, parent, rights), assignment, BY_USER)
  patchHandoff(store, reopened, { status: 'running' })
  return { ...sender, handoffId: reopened.id }
}

function assertWithinDepth(store: Store, sender: Sender): void {
  const { depth } = HANDOFF_LIMITS
  if (ancestry(store, sender.handoffId).length < depth) return
  throw new MusterError('limit', `Handoffs can be nested ${depth} deep, which is the limit.`, 'Do this part yourself.')
}

/** These limits stop agents that run away, so what the user's retries made does not count. */
function assertWithinCounts(store: Store, sender: Sender): void {
  const { perParent, perRoot } = HANDOFF_LIMITS
  const tree = treeOf(store, sender.rootId).filter(({ callKey }) => callKey !== null)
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
