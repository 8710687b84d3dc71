import { setTimeout as sleep } from 'node:timers/promises'
import { explain } from '../contract/errors.ts'
import { projectRow } from '../projects/projects.ts'
import type { Core } from '../store/core.ts'
import { withPrice } from '../store/prices.ts'
import { type Backend, type Exchange, type ModelFacts, roomForOutput, type Sent } from './backend.ts'
import { NEXT_STEP, notLocal } from './explain.ts'
import type { Failure } from './failures.ts'
import { Line } from './line.ts'
import { promptSize } from './money/cost.ts'
import type { Grant, Meter, Uncounted } from './money/meter.ts'
import { withinPictureLimit } from './pictures.ts'
import { describeWait, isOutage, type Patience, retryDelay } from './retry.ts'
import type { CallOutcome, ModelRequest } from './types.ts'
import { WarmStarts } from './warm-starts.ts'

const STOPPED = { kind: 'stopped' } as const

type Request = ModelRequest & Pick<Exchange, 'onBegin'>

type Attempt = CallOutcome | { kind: 'failed'; failure: Failure; adapted?: boolean; delay: number | undefined }

export interface Caller {
  call: (backend: Backend, request: ModelRequest) => Promise<CallOutcome>
  /** Lets the calls that wait for room in this project's budget look again. */
  recheck: (projectId: string) => void
}

export function createCaller({ store }: Core, meter: Meter, patience: Patience): Caller {
  /** By project. Only the holder of its claim calls, so the line can be in memory. */
  const budgets = new Map<string, Line>()
  /** An address that has never answered is more likely wrong than away. */
  const answered = new WeakSet<Backend>()

  const warmStarts = new WarmStarts()

  async function call(backend: Backend, request: ModelRequest): Promise<CallOutcome> {
    const onBegin = await warmStarts.enter(request)
    return callWithRetries(backend, { ...request, onBegin }).finally(onBegin)
  }

  async function callWithRetries(backend: Backend, request: Request): Promise<CallOutcome> {
    let either: AbortSignal | undefined
    /** Asked for only by a call that has to wait, which few do. */
    function stop(): AbortSignal {
      request.onWait?.(true)
      return (either ??= AbortSignal.any([request.abort, request.pause]))
    }
    const counts: Partial<Record<Failure['kind'], number>> = {}
    const uncounted: Uncounted = []
    let waitedMs = 0
    function delayAfter(failure: Failure): number | undefined {
      const retries = isOutage(failure) ? request.retries?.() : undefined
      if (retries === 'none') return undefined
      const count = (counts[failure.kind] = (counts[failure.kind] ?? 0) + 1)
      const waitsOn = retries === 'long' && answered.has(backend) && waitedMs < patience.outageMs
      const delay = retryDelay(failure, { count, waitsOn }, patience)
      waitedMs += delay ?? 0
      return delay
    }

    for (;;) {
      const outcome = await attempt(backend, request, stop, delayAfter, uncounted)
      if (outcome.kind !== 'failed') return outcome
      const { failure, delay } = outcome
      if (request.abort.aborted) return STOPPED
      if (outcome.adapted) continue
      if (delay === undefined) return giveUp(backend, failure)
      request.onRetry(`${backend.explain(failure)} Trying again in ${describeWait(delay)}.`, delay)
      if (!(await sleep(delay, true, { signal: stop() }).catch(() => false))) return STOPPED
    }
  }

  /** The connection's turn comes before the reservation, so that no money is set aside for a call that only queues. */
  async function attempt(
    backend: Backend,
    request: Request,
    stop: () => AbortSignal,
    delayAfter: (failure: Failure) => number | undefined,
    uncounted: Uncounted,
  ): Promise<Attempt> {
    const { payer, model } = request
    const facts = await backend.facts(withPrice(store, model))
    if (!(await backend.throttle.enter(facts.slots, stop))) return STOPPED
    const messages = withinPictureLimit(request.messages, facts.mostPictures)
    const size = promptSize({ ...request, messages })
    const budget = budgets.get(payer.projectId) ?? new Line()
    budgets.set(payer.projectId, budget)
    let reserved = false
    let replied = false
    try {
      const grant = await budget.join<Grant | CallOutcome | undefined>(() => {
        if (request.abort.aborted || request.pause.aborted) return { enters: false, result: undefined }
        // For each request, since the setting can change while a job runs or waits.
        if (!facts.local && projectRow(store, payer.projectId).localOnly)
          return { enters: false, result: { kind: 'refused', message: explain(notLocal(model)) } }
        const need = {
          most: roomForOutput(facts, size.atMost),
          least: request.leastOutput,
          isAlone: budget.active === 0,
        }
        const result = store.write(() => (request.mayStart() ? meter.reserve(request, facts, size, need) : undefined))
        // Calls in flight usually cost less than they reserved, so it pays to wait before asking for more.
        return result?.kind === 'short' && budget.active > 0
          ? undefined
          : { enters: result?.kind === 'granted', result }
      }, stop)
      if (grant?.kind !== 'granted') return grant ?? STOPPED
      reserved = true
      request.onWait?.(false)
      const { outputLimit } = grant.quote
      const onText: ModelRequest['onText'] = (text, offset) => {
        grant.shown = offset + text.length
        request.onText(text, offset)
      }
      const sent = await backend.send({ ...request, messages, facts, size, outputLimit, onText })
      if (sent.failure?.kind !== 'unreachable') answered.add(backend)
      if (sent.reply?.finish === 'length' && canGrow(facts, sent, outputLimit)) sent.reply.outgrew = outputLimit
      meter.conclude(grant, sent, request.record, uncounted)
      if (sent.reply) {
        replied = true
        return { kind: 'replied' }
      }
      const delay = delayAfter(sent.failure)
      if (sent.failure.kind === 'rate' && delay !== undefined) backend.throttle.slow(delay)
      return { kind: 'failed', failure: sent.failure, adapted: sent.adapted, delay }
    } finally {
      if (reserved) budget.leave()
      if (budget.active + budget.waiting === 0 && budgets.get(payer.projectId) === budget)
        budgets.delete(payer.projectId)
      backend.throttle.leave(replied)
    }
  }

  return { call, recheck: (projectId) => budgets.get(projectId)?.advance() }
}

/** Whether a reply that was cut off would get much further with all the room that the model has. */
function canGrow(facts: ModelFacts, { usage }: Sent, outputLimit: number): boolean {
  // A server that stops well before the limit has a lower one of its own.
  if (usage && usage.output < outputLimit * 0.9) return false
  return roomForOutput(facts, usage?.input ?? 0) > outputLimit * 1.25
}

function giveUp(backend: Backend, failure: Failure): CallOutcome {
  if (failure.kind === 'overflow') return { kind: 'overflow', contextTokens: failure.contextTokens }
  const askedMs = ('afterMs' in failure && failure.afterMs) || 0
  const wait = askedMs > 0 && `It asks for a wait of ${describeWait(askedMs)}.`
  const message = [backend.explain(failure), wait, NEXT_STEP[failure.kind]].filter(Boolean).join(' ')
  if (failure.kind === 'refused' || failure.kind === 'malformed') return { kind: 'refused', message }
  return { kind: 'unavailable', message, retryFrom: isOutage(failure) ? Date.now() + askedMs : undefined }
}
