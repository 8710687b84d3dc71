import { describeIssues, explain, isDiskFull } from '../../contract/errors.ts'
import type { Answer } from '../../contract/signals.ts'
import { hasGrant } from '../../signals/grants.ts'
import { ask } from '../../signals/signals.ts'
import { logError } from '../../store/log.ts'
import { type ApprovalRequest, type Tool, type ToolContext, type ToolReply, WAIT } from '../../tools/tool.ts'
import type { KeptPicture } from '../tables.ts'
import type { LoopSetup } from '../types.ts'
import { approvalFor } from './approvals.ts'
import type { Conversation } from './conversation.ts'
import { searchOnce, Unanswered } from './digests.ts'
import { asIntent } from './intent.ts'
import { retractEntry, type ToolCall } from './journal.ts'
import { checkRepeat, earlierJobsOfTask } from './repeats.ts'
import type { LoopServices } from './services.ts'

const MOST_AT_ONCE = 8

type Running = Promise<Awaited<ReturnType<Tool['run']>>>

export interface PendingCall {
  call: ToolCall
  callKey: string
  /** How often it has started without leaving a result. */
  starts: number
}

function checkCall(tools: Tool[], call: ToolCall): { tool: Tool; input: never } | { problem: string } {
  const tool = tools.find(({ name }) => name === call.name)
  if (!tool) {
    const known = tools.map(({ name }) => name).join(', ') || 'none'
    return { problem: `There is no tool "${call.name}" here. The tools are: ${known}.` }
  }
  const parsed = tool.input.safeParse(call.input)
  const input = parsed.data as never
  const target = parsed.success && tool.forwards?.(input)
  if (target) return checkCall([target.tool], { ...call, name: target.tool.name, input: target.input })
  if (parsed.success) return { tool: tool.reading?.suffices(input) ? tool.reading.tool : tool, input }
  return { problem: `The arguments of ${call.name} are not valid: ${describeIssues(parsed.error)}.` }
}

export function describeCall(tools: Tool[], call: ToolCall): string {
  const checked = checkCall(tools, call)
  return 'tool' in checked ? checked.tool.describe(checked.input) : `Tried to use ${call.name}`
}

export function toolContext(
  services: LoopServices,
  setup: LoopSetup,
  callKey: string,
  conversation: Conversation,
): ToolContext {
  const { pageChars, sight } = conversation
  const search: ToolContext['search'] = (query) => searchOnce(services, conversation, callKey, query)
  const { id: jobId, projectId, taskKey, agentId } = services.job
  return {
    projectId,
    jobId,
    taskKey,
    agentId,
    callKey,
    pageChars,
    sight,
    search,
    writes: setup.writes,
    abort: services.abort,
  }
}

/** Runs the next call, or the next reading calls side by side. Results are journalled in the order of the calls. */
export async function runToolCalls(
  services: LoopServices,
  setup: LoopSetup,
  conversation: Conversation,
  pending: PendingCall[],
): Promise<'answered' | 'parked'> {
  const begun = pending.length > 1 ? await beginReading(services, setup, conversation, pending) : []
  try {
    for (const [index, call] of pending.slice(0, Math.max(begun.length, 1)).entries()) {
      if ((await runToolCall(services, setup, conversation, call, begun[index])) === 'parked') return 'parked'
    }
    return 'answered'
  } finally {
    await Promise.allSettled(begun)
  }
}

/** Starts the calls up to the first that changes something, needs the user or waits, since later ones may rest on it. */
async function beginReading(
  services: LoopServices,
  setup: LoopSetup,
  conversation: Conversation,
  pending: PendingCall[],
): Promise<Running[]> {
  const begun: Running[] = []
  for (const { call, callKey } of pending.slice(0, MOST_AT_ONCE)) {
    const checked = checkCall(setup.tools, call)
    if ('problem' in checked || checked.tool.effect !== 'read') break
    const { tool, input } = checked
    const context = toolContext(services, setup, callKey, conversation)
    try {
      const request = approvalFor(tool, call.name, await tool.approval?.(input, context), setup.policy, false)
      if (request && !isGranted(services, request)) break
      const result = tool.run(input, context)
      if (typeof result === 'function') break
      const running = Promise.resolve(result)
      // Its failure is handled when its turn comes.
      running.catch(() => {})
      begun.push(running)
    } catch {
      // It fails again in its turn, and the model is told why.
      break
    }
  }
  return begun
}

const isGranted = ({ store, job }: LoopServices, { grant }: ApprovalRequest): boolean =>
  grant !== undefined && hasGrant(store, job.projectId, grant.key)

/** Takes one call as far as it can go: to a journalled result, or to a Signal on which the job is parked. */
async function runToolCall(
  services: LoopServices,
  setup: LoopSetup,
  conversation: Conversation,
  { call, callKey, starts }: PendingCall,
  begun: Running | undefined,
): Promise<'answered' | 'parked'> {
  const { store, job, write, keep } = services

  function answer({ text, summary, failed = false }: ToolReply, pictures?: KeptPicture[]): 'answered' {
    conversation.append({ role: 'tool', id: call.id, name: call.name, text, failed, pictures })
    const sentence = summary ?? (failed ? text : describeCall(setup.tools, call))
    conversation.trace({ type: 'tool.result', text: sentence, detail: text, callKey, failed })
    return 'answered'
  }
  const fail = (text: string): 'answered' => keep(() => answer({ text, failed: true }))

  function askUser(ref: string, { question, grant }: ApprovalRequest): Answer | undefined {
    const { id: jobId, projectId, taskKey, agentId } = job
    const detail = { call: { tool: call.name, input: call.input }, grant }
    return write(() => {
      const given = ask(store, { projectId, jobId, taskKey, agentId, ref, kind: 'approval', question, detail })
      if (given) return given
      services.park()
      return undefined
    })
  }

  const checked = checkCall(setup.tools, call)
  if ('problem' in checked) return fail(checked.problem)
  const { tool, input } = checked
  const context = toolContext(services, setup, callKey, conversation)

  try {
    const intent = asIntent(tool.describe(input))
    const mayRepeat = tool.effect === 'outside' && starts === 0 && !tool.harmlessTwice?.(input, context)
    const attempts = mayRepeat ? (setup.earlierAttempts?.() ?? earlierJobsOfTask(store, job)) : []
    const repeat = checkRepeat(store, attempts, conversation.journal, call)
    if (typeof repeat === 'object') return keep(() => answer({ ...repeat, summary: `Not repeated: ${intent}` }))
    const request =
      starts > 0
        ? {
            question: `This call was cut off, and may or may not have taken effect: ${intent}. Run it again?`,
          }
        : approvalFor(tool, intent, await tool.approval?.(input, context), setup.policy, repeat === 'ask')
    if (request && !isGranted(services, request)) {
      // The question is part of the name, since after a restart the same call may need consent to something else.
      const given = askUser(`${callKey} ${starts} ${request.question}`, request)
      if (!given) return 'parked'
      if (given.action !== 'approve') return keep(() => answer(denial(intent, starts > 0, given.note)))
    }
    const start =
      tool.effect === 'outside' && write(() => conversation.append({ role: 'started', action: tool.describe(input) }))

    const result = await (begun ?? tool.run(input, context))
    if (typeof result !== 'function') {
      // A call that an abort cut short has no result, whatever it returned.
      if (result.failed) services.abort.throwIfAborted()
      const { text, pictures } = result.pictures ? await conversation.keep(result) : { text: result.text }
      return keep(() => answer({ ...result, text }, pictures))
    }
    return write(() => {
      const reply = result()
      if (reply !== WAIT) return answer(reply)
      if (start) retractEntry(store, start)
      services.park()
      return 'parked'
    })
  } catch (error) {
    if (error instanceof Unanswered || services.abort.aborted || isDiskFull(error) || !services.isRunning()) throw error
    logError(services.home, 'tool call', error)
    return fail(explain(error))
  }
}

function denial(intent: string, cutOff: boolean, note: string | undefined): ToolReply {
  const what = cutOff
    ? 'This call was cut off, so its outcome is unknown, and the user chose not to run it again.'
    : 'The user denied this call.'
  return {
    text: note ? `${what} Their note: ${note}` : what,
    summary: `${cutOff ? 'Not run again' : 'Denied'}: ${intent}`,
  }
}
