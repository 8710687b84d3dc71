import { count } from '../../contract/format.ts'
import type { Illustrated } from '../../documents/types.ts'
import type { CallOutcome } from '../../models/types.ts'
import { projectRow } from '../../projects/projects.ts'
import { ask } from '../../signals/signals.ts'
import { readSettings } from '../../store/settings.ts'
import { describeObstacle, raiseHold } from '../queue/holds.ts'
import type { Judgement, LoopSetup, Outcome } from '../types.ts'
import { checkConduct } from './conduct.ts'
import { Conversation } from './conversation.ts'
import { lastWholeReply } from './cuts/continuation.ts'
import { afterCut, unfinishedFile } from './cuts/cut-off.ts'
import { withFindableTools } from './declare/many-tools.ts'
import { digestFor, Unanswered } from './digests.ts'
import { asIntent } from './intent.ts'
import { callKeyOf, callsOf, type Stored, textOf } from './journal.ts'
import { filesOf } from './pictures.ts'
import type { LoopServices } from './services.ts'
import { heardSoFar, isSteered, tellDirections } from './steering.ts'
import { describeCall, type PendingCall, runToolCalls, toolContext } from './tool-calls.ts'

/** The rest of the room is left for pages and notes. */
const OPENING_SHARE = 0.5
const LEFT: Outcome = { kind: 'left' }

/**
 * The agent loop. Each step is decided from the journal alone and ends in a commit, so starting, the next turn and
 * continuing after a crash, a pause or a day's wait are the same code.
 */
export async function runLoop(services: LoopServices, given: LoopSetup): Promise<Outcome> {
  const { models } = services
  const limits = await models.limits(given.model)
  const offered = given.mode === 'agent' ? given.tools : given.tools.map((tool) => tool.reading?.tool ?? tool)
  const allowed = offered.filter(
    ({ effect, needsSight }) =>
      (given.mode === 'agent' || effect === 'read') && !(needsSight && limits.sight === 'blind'),
  )
  const setup = { ...given, tools: withFindableTools(allowed, limits.contextTokens) }
  const conversation = new Conversation(services, setup, limits)
  try {
    if (conversation.journal.length === 0) await open(services, setup, conversation)
    return await takeSteps(services, setup, conversation)
  } catch (error) {
    if (error instanceof Unanswered) return withoutReply(services, setup, error.outcome)
    throw error
  }
}

async function takeSteps(services: LoopServices, setup: LoopSetup, conversation: Conversation): Promise<Outcome> {
  const { journal } = conversation
  for (;;) {
    const last = journal.findLast((entry) => entry.role !== 'notes')
    const pending = pendingCalls(journal)
    const isFinal = last?.role === 'assistant' && last.finish !== 'length' && pending.length === 0
    let outcome: Outcome | undefined
    // A last reply that no note has overtaken is judged even during a pause, since that costs nothing.
    if (isFinal && isSteered(services, journal)) tellDirections(services, conversation)
    else if (isFinal) outcome = await conclude(services, setup, conversation, last)
    else if (services.pause.aborted) outcome = LEFT
    else if (pending.length === 0) outcome = await takeTurn(services, setup, conversation)
    else if ((await runToolCalls(services, setup, conversation, pending)) === 'parked') outcome = LEFT
    if (outcome) return outcome
  }
}

async function open(services: LoopServices, setup: LoopSetup, conversation: Conversation): Promise<void> {
  const heard = heardSoFar(services)
  const given = await setup.opening(Math.floor(conversation.room * OPENING_SHARE), digestFor(services, conversation))
  const opening = typeof given === 'string' ? { text: given } : given
  const kept = await conversation.keep(opening)
  services.write(() => conversation.append({ role: 'user', ...kept, sharedChars: opening.sharedChars, heard }))
}

/** The calls of the last reply that have no result yet. Only the first of them can have been started before. */
function pendingCalls(journal: Stored[]): PendingCall[] {
  const reply = journal.findLast((entry) => entry.role === 'assistant')
  if (!reply) return []
  const since = journal.slice(journal.lastIndexOf(reply) + 1)
  const answered = since.filter((entry) => entry.role === 'tool').length
  const starts = since.length - 1 - since.findLastIndex((entry) => entry.role !== 'started')
  return callsOf(reply)
    .slice(answered)
    .map((call, index) => ({ call, callKey: callKeyOf(reply, answered + index), starts: index === 0 ? starts : 0 }))
}

async function takeTurn(
  services: LoopServices,
  setup: LoopSetup,
  conversation: Conversation,
): Promise<Outcome | undefined> {
  const { store, write } = services
  const { journal } = conversation
  const mayLook = conversation.sight === 'sees' && journal.at(-1)?.role === 'tool'
  for (const conduct of [
    afterCut(journal, conversation.isSmall),
    checkConduct(journal, readSettings(store).maxTurns),
  ]) {
    if (conduct && 'stop' in conduct) return { kind: 'failed', reason: conduct.stop }
    if (conduct) write(() => conversation.append(conduct.nudge))
  }
  const look = mayLook && (await setup.look?.())
  if (look) await show(services, conversation, 'look', look)
  tellDirections(services, conversation)

  const outcome = await conversation.next((reply) => traceReply(setup, conversation, reply))
  return outcome.kind === 'replied' ? undefined : withoutReply(services, setup, outcome)
}

function withoutReply(
  services: LoopServices,
  setup: LoopSetup,
  outcome: Exclude<CallOutcome, { kind: 'replied' }>,
): Outcome {
  const { store, job, write } = services
  if (outcome.kind === 'overflow') return { kind: 'failed', reason: "The model's context is smaller than was known." }
  if (outcome.kind === 'refused') return { kind: 'failed', reason: outcome.message }
  if (outcome.kind === 'stopped') return LEFT
  if (setup.neverHolds) {
    return { kind: 'failed', reason: describeObstacle(projectRow(store, job.projectId), outcome).question }
  }
  write(() => raiseHold(services, job, setup.model, outcome))
  return LEFT
}

/** Adds a message of the pictures that are new to the model. A look without any is not worth a message. */
async function show(
  { write }: LoopServices,
  conversation: Conversation,
  nudge: 'look' | 'draft',
  message: Illustrated,
): Promise<void> {
  const known = new Set(filesOf(conversation.journal))
  const { text, pictures: all = [] } = await conversation.keep(message)
  const pictures = nudge === 'draft' ? all : all.filter(({ file }) => !known.has(file))
  if (nudge === 'look' && pictures.length === 0) return
  write(() => {
    conversation.append({ role: 'user', nudge, text, pictures })
    const detail = pictures.map(({ label }) => label).join('\n')
    conversation.trace({ type: 'think', text: `Looked at ${count(pictures.length, 'page')} of its work.`, detail })
  })
}

function traceReply(setup: LoopSetup, conversation: Conversation, reply: Stored<'assistant'>): void {
  const [reasoning, text, calls] = [textOf(reply.parts, 'reasoning'), textOf(reply.parts), callsOf(reply)]
  if (reasoning) conversation.trace({ type: 'think', text: reasoning })
  if (text && (calls.length > 0 || !setup.quiet))
    conversation.trace({ type: calls.length > 0 ? 'think' : 'message', text })
  if (reply.cut) conversation.trace({ type: 'error', text: 'The reply reached its length limit.', failed: false })
  for (const [index, call] of calls.entries()) {
    const [sentence, callKey] = [asIntent(describeCall(setup.tools, call)), callKeyOf(reply, index)]
    conversation.trace({ type: 'tool.call', text: sentence, detail: JSON.stringify(call.input), callKey })
  }
}

async function conclude(
  services: LoopServices,
  setup: LoopSetup,
  conversation: Conversation,
  reply: Stored<'assistant'>,
): Promise<Outcome | undefined> {
  const judgement = await judge(services, setup, conversation, reply)
  if (judgement.kind === 'draft') {
    await show(services, conversation, 'draft', judgement)
    return undefined
  }
  if (judgement.kind === 'ask') return askUser(services, conversation, judgement.questions)
  if (judgement.kind === 'completed')
    return { ...judgement, isOvertaken: () => isSteered(services, conversation.journal) }
  if (judgement.kind !== 'again') return judgement
  const reason = judgement.message.split('\n', 1)[0] ?? ''
  if (conversation.isLastTry) return { kind: 'failed', reason }
  services.write(() => {
    conversation.append({ role: 'user', nudge: 'correction', text: judgement.message })
    conversation.trace({ type: 'error', text: `${reason} Asked again.`, failed: false })
  })
  return undefined
}

/** Raises all the questions at once. Each answer wakes the job, which is parked again until it has the last one. */
function askUser(services: LoopServices, conversation: Conversation, questions: string[]): Outcome | undefined {
  const { id: jobId, projectId, taskKey, agentId } = services.job
  return services.write(() => {
    const answers = questions.map((question, index) =>
      ask(services.store, { projectId, jobId, taskKey, agentId, kind: 'question', question, ref: `question ${index}` }),
    )
    if (answers.includes(undefined)) {
      services.park()
      return LEFT
    }
    const lines = answers.map(
      (answer, index) =>
        `- ${questions[index]}\n  ${(answer?.action === 'done' && answer.note) || 'Skipped. Use your own judgement.'}`,
    )
    conversation.append({
      role: 'user',
      nudge: 'answers',
      text: `The user has answered. Ask no more.\n\n${lines.join('\n')}`,
    })
    return undefined
  })
}

async function judge(
  services: LoopServices,
  setup: LoopSetup,
  conversation: Conversation,
  reply: Stored<'assistant'>,
): Promise<Judgement> {
  const { journal, sight, isFirstTry, isLastTry } = conversation
  const text = textOf((lastWholeReply(journal) ?? reply).parts)
  if (reply.finish === 'filtered') return { kind: 'failed', reason: "The provider's content filter stopped the reply." }
  const unfinished = unfinishedFile(journal)
  if (unfinished) return { kind: 'again', message: unfinished }
  if (!textOf(reply.parts)) return { kind: 'again', message: 'The reply was empty.\nGive your final reply as text.' }
  const shownAt = journal.findIndex((entry) => entry.role === 'user' && entry.nudge === 'draft')
  const draft = shownAt === -1 ? undefined : textOf(lastWholeReply(journal.slice(0, shownAt))?.parts ?? [])
  const mayShowDraft =
    sight === 'sees' &&
    draft === undefined &&
    journal.filter(({ role }) => role === 'assistant').length < readSettings(services.store).maxTurns - 2
  const hasAsked = journal.some((entry) => entry.role === 'user' && entry.nudge === 'answers')
  const ending = { said: text, isFirstTry, isLastTry, mayShowDraft, draft, hasAsked }
  if (setup.mode !== 'agent') return setup.accept(text, ending)
  const tests = await services.toolbox.afterJob(toolContext(services, setup, `${reply.at}:end`, conversation))
  return setup.accept(tests ? `${text}\n\n${tests.text}` : text, { ...ending, tests })
}
