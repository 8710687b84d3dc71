import { setTimeout as sleep } from 'node:timers/promises'
import { explain } from '../contract/errors.ts'
import { projectRow } from '../projects/projects.ts'
import type { Store } from '../store/store.ts'
import { type Backend, type ModelFacts, roomForOutput, type Sent } from './backend.ts'
import { NEXT_STEP, notLocal } from './explain.ts'
import type { Failure } from './failures.ts'
import { Line } from './line.ts'
import { likelyTokens, promptSize } from './money/cost.ts'
import { type Charge, type Quote, reserve, settle } from './money/ledger.ts'
import { describeWait, type Patience, retryDelay } from './retry.ts'
import type { CallOutcome, ModelRequest } from './types.ts'

const STOPPED = { kind: 'stopped' } as const

type Attempt = CallOutcome | { kind: 'failed'; failure: Failure; adapted?: boolean; delay: number | undefined }

export interface Caller {
  call: (backend: Backend, request: ModelRequest) => Promise<CallOutcome>
  /** Lets the calls that wait for room in this project's budget look again. */
  recheck: (projectId: string) => void
}

export function createCaller(store: Store, patience: Patience): Caller {
  /** By project. Only the holder of its claim calls, so the line can be in memory. */
  const budgets = new Map<string, Line>()

  async function call(backend: Backend, request: ModelRequest): Promise<CallOutcome> {
    let either: AbortSignal | undefined
    // Made only for a call that has to wait, which few do.
    const stop = (): AbortSignal => (either ??= AbortSignal.any([request.abort, request.pause]))
    const counts: Partial<Record<Failure['kind'], number>> = {}
    const delayAfter = (failure: Failure): number | undefined =>
      retryDelay(failure, (counts[failure.kind] = (counts[failure.kind] ?? 0) + 1), patience)

    for (;;) {
      const outcome = await attempt(backend, request, stop, delayAfter)
      if (outcome.kind !== 'failed') return outcome
      const { failure, delay } = outcome
      if (request.abort.aborted) return STOPPED
      if (outcome.adapted) continue
      if (delay === undefined) return giveUp(backend, failure)
      request.onRetry(`${backend.explain(failure)} Trying again in ${describeWait(delay)}.`)
      if (!(await sleep(delay, true, { signal: stop() }).catch(() => false))) return STOPPED
    }
  }

  /** The connection's turn comes before the reservation, so that no money is set aside for a call that only queues. */
  async function attempt(
    backend: Backend,
    request: ModelRequest,
    stop: () => AbortSignal,
    delayAfter: (failure: Failure) => number | undefined,
  ): Promise<Attempt> {
    const { payer, model } = request
    const facts = await backend.facts(model)
    if (!(await backend.throttle.enter(facts.slots, stop))) return STOPPED
    const size = promptSize(request)
    const quote: Quote = {
      payer,
      model,
      tariff: facts.tariff,
      input: size,
      outputLimit: roomForOutput(facts, size.atMost),
    }
    const budget = budgets.get(payer.projectId) ?? new Line()
    budgets.set(payer.projectId, budget)
    let reserved = false
    let replied = false
    try {
      const grant = await budget.join<ReturnType<typeof reserve> | CallOutcome | undefined>(() => {
        if (request.abort.aborted || request.pause.aborted) return { enters: false, result: undefined }
        // For each request, since the setting can change while a job runs or waits.
        if (!facts.local && projectRow(store, payer.projectId).localOnly)
          return { enters: false, result: { kind: 'refused', message: explain(notLocal(model)) } }
        const need = { least: request.leastOutput, isAlone: budget.active === 0 }
        const result = store.write(() => (request.mayStart() ? reserve(store, quote, need) : undefined))
        // Calls in flight usually cost less than they reserved, so it pays to wait before asking for more.
        return result?.kind === 'short' && budget.active > 0
          ? undefined
          : { enters: result?.kind === 'granted', result }
      }, stop)
      if (grant?.kind !== 'granted') return grant ?? STOPPED
      reserved = true
      const { outputLimit } = grant.quote
      const sent = await backend.send({ ...request, facts, size, outputLimit })
      if (sent.reply?.finish === 'length' && canGrow(facts, sent, outputLimit)) sent.reply.outgrew = outputLimit
      conclude(grant.id, grant.quote, sent, request)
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

  function conclude(id: number, quote: Quote, sent: Sent, { record }: ModelRequest): void {
    const charge = chargeFor(sent)
    try {
      store.write(() => {
        settle(store, id, quote, charge)
        if (sent.reply) record({ ...sent.reply, inputTokens: sent.usage?.input ?? null })
      })
    } catch (error) {
      // The reply could not be kept, but it was billed all the same.
      store.write(() => settle(store, id, quote, charge))
      throw error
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

function chargeFor({ usage, written }: Sent): Charge {
  if (usage) return { state: 'reported', usage }
  return written === null ? { state: 'refused' } : { state: 'estimated', outputTokens: likelyTokens(written) }
}

function giveUp(backend: Backend, failure: Failure): CallOutcome {
  if (failure.kind === 'overflow') return { kind: 'overflow', contextTokens: failure.contextTokens }
  const wait = 'afterMs' in failure && failure.afterMs && `It asks for a wait of ${describeWait(failure.afterMs)}.`
  const message = [backend.explain(failure), wait, NEXT_STEP[failure.kind]].filter(Boolean).join(' ')
  return { kind: failure.kind === 'refused' || failure.kind === 'malformed' ? 'refused' : 'unavailable', message }
}
