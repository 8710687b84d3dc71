import { isDiskFull } from '../../contract/errors.ts'
import type { Core } from '../../store/core.ts'
import { freeSpareRoom, keepSpareRoom } from '../../store/spare-room.ts'
import type { ModelFacts, Sent } from '../backend.ts'
import type { ModelRequest } from '../types.ts'
import type { OutputNeed } from './allowance.ts'
import type { PromptSize, Usage } from './cost.ts'
import { Density } from './density.ts'
import type { Charge, Quote } from './figures.ts'
import { noteProgress, reserve, settle, type Shortfall } from './ledger.ts'
import { noteOverrun, readOverrun } from './overruns.ts'
import { recountGuesses } from './recount.ts'

/** What a search that reported no usage is shown to have read. */
const LIKELY_RESULT_TOKENS = 10_000

/** A request that the budget has made room for. */
export interface Grant {
  kind: 'granted'
  id: number
  quote: Quote
  startedAt: number
  /** The length of the text that has arrived so far. */
  shown: number
  learn: (inputTokens: number) => void
}

/** The requests of one call that may have been billed without a count. */
export type Uncounted = { grant: Grant; charge: Charge }[]

/** Takes each request through the ledger, from its reservation to the transaction that settles it and keeps its reply. */
export class Meter {
  readonly #core: Core
  readonly #densities = new Map<string, Density>()
  readonly #inFlight = new Set<Grant>()
  /** Each stores a reply that found the disk full. */
  readonly #unsaved = new Set<() => void>()

  constructor(core: Core) {
    this.#core = core
  }

  /** In a transaction. What earlier calls have taught is read now, since the request may have waited for them. */
  reserve(
    { payer, model, searches }: ModelRequest,
    { tariff, priceSource, search, contextTokens }: ModelFacts,
    size: PromptSize,
    need: OutputNeed,
  ): Grant | Shortfall {
    const { store, home } = this.#core
    keepSpareRoom(home)
    // The price may have become known in any process, or from the server's list.
    if (priceSource !== 'estimate') recountGuesses(store, model, tariff)
    const key = `${model.connectionId} ${model.model}`
    const density = this.#densities.get(key) ?? new Density()
    this.#densities.set(key, density)
    const { tokens, learn } = density.bound(size)
    const terms = searches ? search : undefined
    // A model reads the prompt once to ask for its search, and once more in a context that the results may fill.
    const results = Math.min(terms?.mostTokens ?? 0, contextTokens)
    const likely = Math.min(size.likely, tokens) + Math.min(results, LIKELY_RESULT_TOKENS)
    const input = { likely, atMost: tokens + results }
    const searchUsd = priceSource === 'free' ? undefined : terms?.feeUsd
    const overrun = readOverrun(store, model)
    const quote = { payer, model, tariff, priceSource, overrun, input, outputLimit: need.most, searchUsd }
    const result = reserve(store, quote, need)
    if (result.kind === 'short') return result
    const grant = { ...result, startedAt: Date.now(), shown: 0, learn }
    store.afterCommit(() => this.#inFlight.add(grant))
    return grant
  }

  /** Settles a request, and has `record` keep its reply in the same transaction. */
  conclude(grant: Grant, sent: Sent, record: ModelRequest['record'], uncounted: Uncounted): void {
    const { store, home } = this.#core
    this.#inFlight.delete(grant)
    const charge = chargeFor(grant, sent)
    if (charge.state === 'estimated') uncounted.push({ grant, charge })
    if (sent.usage) grant.learn(sent.usage.input)
    const pay = (): void => {
      settle(store, grant.id, grant.quote, charge)
      if (charge.state === 'reported') this.#learn(grant, charge.usage, sent.written ?? 0, uncounted)
    }
    function save(): void {
      try {
        store.write(() => {
          pay()
          if (sent.reply) record({ ...sent.reply, inputTokens: sent.usage?.input ?? null })
        })
      } catch (error) {
        // The reply is no longer wanted, but it was billed all the same.
        if (!isDiskFull(error)) store.write(pay)
        throw error
      }
    }
    try {
      save()
    } catch (error) {
      if (!isDiskFull(error)) throw error
      this.#unsaved.add(save)
      freeSpareRoom(home)
      this.storeReplies()
      throw error
    }
  }

  /** Stores the replies that found the disk full. Throws while it still is. */
  storeReplies(): void {
    for (const save of this.#unsaved) {
      try {
        save()
      } catch (error) {
        if (isDiskFull(error)) throw error
      }
      this.#unsaved.delete(save)
    }
  }

  /** Writes down how far the requests in flight have got, which is all that a crash would leave of them. */
  noteProgress(): void {
    const { store } = this.#core
    if (this.#inFlight.size === 0) return
    store.write(() => {
      for (const { id, quote, shown, startedAt } of this.#inFlight) {
        noteProgress(store, id, quote, { written: shown, openMs: Date.now() - startedAt })
      }
    })
  }

  #learn({ quote }: Grant, usage: Usage, written: number, uncounted: Uncounted): void {
    const { store } = this.#core
    noteOverrun(store, quote, usage, written)
    // Each search has results of its own size.
    if (usage.searches !== undefined) return
    // The earlier requests of this call had the same prompt, whose size is now known.
    const input = { likely: usage.input, atMost: usage.input }
    for (const { grant, charge } of uncounted) settle(store, grant.id, { ...grant.quote, input }, charge)
  }
}

function chargeFor({ startedAt }: Grant, { usage, written }: Sent): Charge {
  if (usage) return { state: 'reported', usage }
  if (written === null) return { state: 'refused' }
  return { state: 'estimated', written, openMs: Math.abs(Date.now() - startedAt) }
}
