import { MusterError } from '../contract/errors.ts'
import type { Connection, ConnectionKind, ModelChoice, ModelInfo } from '../contract/models.ts'
import { type Http, isLoopback } from '../net/http.ts'
import { type Backend, type Exchange, FREE, limitsFor, type ModelFacts, type Sent, UNKNOWN_CONTEXT } from './backend.ts'
import { PROVIDERS } from './connections/address.ts'
import type { ConnectionRow } from './connections/connections.ts'
import { type Endpoint, type Survey, survey } from './connections/discovery.ts'
import { ENV_PREFIX } from './connections/environment.ts'
import { ollamaContext, type OllamaModel, showModel } from './connections/ollama.ts'
import { describeFailure, NEXT_STEP } from './explain.ts'
import type { Failure } from './failures.ts'
import { USUAL_OUTPUT } from './money/allowance.ts'
import { type Listing, lookUp } from './money/catalogue.ts'
import type { Rates, Tariff } from './money/cost.ts'
import type { Patience } from './retry.ts'
import { SEARCH_TERMS } from './search.ts'
import { Throttle } from './throttle.ts'
import { hiddenOverflow } from './wire/overflow.ts'
import { adapt, hasPictures, type Quirks, takesCacheMarks } from './wire/quirks.ts'
import { sendRequest } from './wire/send.ts'

/** A server of one's own is restarted with other models and sizes; a provider hardly changes. */
const SURVEY_MS = { own: 60_000, other: 3_600_000 }
/** LM Studio tells a model's context only once it is loaded, and it is small by default. So does Ollama behind a proxy. */
const UNLOADED_CONTEXT = 8192
const SMALLEST_CONTEXT = 2048
/** The output limits of these makers' current models, for one that lists none. A refusal teaches a lower one. */
const MAKERS_OUTPUT: Partial<Record<ConnectionKind, number>> = { openai: 128_000, anthropic: 64_000, google: 65_536 }
const CONTEXT_ADVICE: Record<NonNullable<Survey['program']>, string> = {
  Ollama: 'Start Ollama with OLLAMA_CONTEXT_LENGTH=16384.',
  'LM Studio': 'In LM Studio, load the model again with a Context Length of 16384.',
  'llama.cpp': 'Start llama-server with -c 16384.',
  vLLM: 'Start vLLM with --max-model-len 16384.',
}
/** What Anthropic charges, over the input price, for the prompts that Muster marks for its cache. */
const CACHE_WRITE = 1.25

/** One connection's server, and what has been learnt about it since the process started. */
export class Server implements Backend {
  readonly throttle = new Throttle()
  readonly #row: ConnectionRow
  readonly #endpoint: Endpoint
  readonly #http: Http
  readonly #patience: Patience
  readonly #loopback: boolean
  readonly #fromEnvironment: boolean
  readonly #quirks = new Map<string, Quirks>()
  readonly #listings = new Map<string, Promise<Listing>>()
  /** Emptied with each survey, since a model can be made anew under its name. */
  readonly #shown = new Map<string, Promise<OllamaModel | undefined>>()
  #survey: Promise<Survey> | undefined
  #surveyExpires = 0
  #lastReplied = false

  constructor(row: ConnectionRow, key: string | undefined, http: Http, patience: Patience) {
    this.#row = row
    this.#endpoint = { kind: row.kind, baseUrl: row.baseUrl, key }
    this.#http = http
    this.#patience = patience
    this.#loopback = isLoopback(row.baseUrl)
    this.#fromEnvironment = row.id.startsWith(ENV_PREFIX)
  }

  async describe(): Promise<Connection> {
    const { id, kind, name, baseUrl, free } = this.#row
    const recognised = this.#loopback && (await this.#surveyed()).program !== undefined
    return {
      id,
      kind,
      name,
      baseUrl,
      hasKey: this.#endpoint.key !== undefined,
      free: free === 1 || recognised,
      local: recognised || (this.#loopback && free === 1),
      fromEnvironment: this.#fromEnvironment,
    }
  }

  async list(): Promise<ModelInfo[]> {
    this.#surveyExpires = 0
    const found = await this.#surveyed()
    if (isAway(found)) throw new MusterError('unavailable', this.explain(found.failure), NEXT_STEP[found.failure.kind])
    const ids = [...found.models.keys()].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    return Promise.all(
      ids.map(async (id) => {
        const { tariff, priceSource, contextTokens } = await this.facts({ connectionId: this.#row.id, model: id })
        const listed = found.program ? null : (await this.#listing(id)).contextTokens
        return {
          id,
          price: priceSource === 'estimate' ? null : tariff(0),
          contextTokens: onOllama(found, id) ? contextTokens : (contextIn(found, id) ?? listed),
        }
      }),
    )
  }

  async facts(choice: ModelChoice): Promise<ModelFacts> {
    const { model, price } = choice
    const found = await this.#surveyIfAllowed()
    const runsItself = found?.program !== undefined && !isCloud(model)
    const recognised = runsItself && this.#loopback
    const listing = runsItself ? undefined : await this.#listing(model)
    const quirks = this.#quirks.get(model) ?? {}
    const loadsLazily = runsItself && (found.program === 'Ollama' || found.program === 'LM Studio')
    const stated = await this.#statedContext(found, model)
    const context = stated ?? listing?.contextTokens ?? (loadsLazily ? UNLOADED_CONTEXT : UNKNOWN_CONTEXT)
    const size = found && sizeIn(found, model)
    const listedSight = onOllama(found, model) ? (await this.#show(model))?.sees : size?.sees
    const limits = limitsFor(choice, {
      contextTokens: Math.min(context, quirks.contextTokens ?? Infinity),
      outputTokens: quirks.outputTokens ?? size?.outputTokens ?? MAKERS_OUTPUT[this.#row.kind],
      bytes: runsItself ? size?.bytes : undefined,
      sees: quirks.sees ?? listedSight ?? found?.sees,
    })
    const free = this.#row.free === 1
    const declaredFree = free || (price?.input === 0 && price.output === 0)
    return {
      ...limits,
      mostPictures: Math.min(limits.mostPictures, quirks.mostPictures ?? Infinity),
      contextAdvice: runsItself && !onOllama(found, model) ? found.program && CONTEXT_ADVICE[found.program] : undefined,
      ...(await this.#pricing(choice, free || recognised, size?.rates)),
      search: SEARCH_TERMS[this.#row.kind],
      local: recognised || (this.#loopback && declaredFree && !found?.program),
      // vLLM exists to batch calls. The others slow down, or split their context between them.
      slots: recognised && found.program !== 'vLLM' ? 1 : Infinity,
    }
  }

  async send(exchange: Exchange): Promise<Sent> {
    if (this.#lacksKey()) return { failure: { kind: 'key', detail: 'none is set' }, usage: null, written: null }
    const { model } = exchange.model
    const found = await this.#surveyIfAllowed()
    const isOnOllama = onOllama(found, model)
    const shown = isOnOllama ? await this.#show(model) : undefined
    const { contextTokens } = exchange.facts
    const quirks: Quirks = {
      plain: found?.ignoresTools || (shown?.callsTools === false && exchange.tools.length > 0),
      ollama: isOnOllama ? { contextTokens, thinking: shown?.thinking } : undefined,
      takesGrammar: found?.program === 'llama.cpp',
      ...this.#quirks.get(model),
    }
    const silenceMs = this.#patience.silenceMs * (this.#loopback ? 4 : 1)
    const sent = await sendRequest({ http: this.#http, endpoint: this.#endpoint, quirks, silenceMs }, exchange)
    // The refusal of a search says nothing about the model's other calls.
    if (exchange.abort.aborted || exchange.searches) return sent

    // The server may have been away at the last look, or has only now loaded the model.
    const isBack = sent.reply && !this.#lastReplied
    this.#lastReplied = sent.reply !== undefined
    if (found && (isAway(found) ? isBack : found.program && !isOnOllama && !contextIn(found, model)))
      this.#surveyExpires = 0
    const hidden =
      this.#row.kind === 'compatible'
        ? hiddenOverflow(exchange, sent, isOnOllama ? contextTokens : contextIn(await this.#surveyed(), model))
        : undefined
    const failure = hidden ?? sent.failure
    if (!failure) {
      if (hasPictures(exchange)) this.#learn(model, { sees: true })
      return sent
    }
    if (failure.kind === 'unreachable') this.#surveyExpires = 0
    const change = adapt(failure, quirks, exchange)
    const smaller = failure.kind === 'overflow' &&
      !change && { contextTokens: taughtContext(failure.contextTokens, exchange) }
    this.#learn(model, { ...change, ...smaller })
    return { usage: sent.usage, written: sent.written, failure, adapted: change !== undefined }
  }

  explain(failure: Failure): string {
    return describeFailure({ ...this.#endpoint, name: this.#row.name, fromEnvironment: this.#fromEnvironment }, failure)
  }

  #learn(model: string, change: Quirks): void {
    this.#quirks.set(model, { ...this.#quirks.get(model), ...change })
  }

  async #pricing(
    { model, price }: ModelChoice,
    isFree: boolean,
    listed: Rates | undefined,
  ): Promise<Pick<ModelFacts, 'tariff' | 'priceSource'>> {
    const isMarkedForCache = this.#row.kind === 'anthropic' || takesCacheMarks(model)
    const flat = (rates: Rates): Tariff => {
      const all = isMarkedForCache ? { ...rates, cacheWrite: rates.cacheWrite ?? rates.input * CACHE_WRITE } : rates
      return () => all
    }
    if (price) return { tariff: flat(price), priceSource: 'user' }
    if (isFree) return { tariff: FREE, priceSource: 'free' }
    if (listed) return { tariff: flat(listed), priceSource: 'listed' }
    const { tariff, priceSource } = await this.#listing(model)
    return { tariff, priceSource }
  }

  #lacksKey(): boolean {
    const { kind, baseUrl, key } = this.#endpoint
    return !key && kind !== 'compatible' && PROVIDERS[kind].baseUrl === baseUrl
  }

  #surveyIfAllowed(): Promise<Survey> | undefined {
    return this.#lacksKey() ? undefined : this.#surveyed()
  }

  /** The context that the server runs the model with, or that Muster asks Ollama for. */
  async #statedContext(found: Survey | undefined, model: string): Promise<number | undefined> {
    if (!found || !onOllama(found, model)) return found && contextIn(found, model)
    return ollamaContext(await this.#show(model), sizeIn(found, model), this.#loopback)
  }

  #show(model: string): Promise<OllamaModel | undefined> {
    const shown = this.#shown.get(model) ?? showModel(this.#http, this.#endpoint, model)
    this.#shown.set(model, shown)
    return shown
  }

  #surveyed(): Promise<Survey> {
    if (!this.#survey || Date.now() >= this.#surveyExpires) {
      this.#surveyExpires = Date.now() + (this.#loopback ? SURVEY_MS.own : SURVEY_MS.other)
      this.#survey = this.#resurvey(this.#survey)
    }
    return this.#survey
  }

  async #resurvey(previous: Promise<Survey> | undefined): Promise<Survey> {
    const [before, now] = await Promise.all([previous, survey(this.#http, this.#endpoint)])
    // A server that is away or busy for a moment is still the program that it was.
    if (before && isAway(now)) return { ...before, failure: now.failure }
    this.#shown.clear()
    for (const model of this.#quirks.keys()) {
      if (before && !onOllama(now, model) && contextIn(before, model) !== contextIn(now, model))
        this.#quirks.delete(model)
    }
    return now
  }

  #listing(model: string): Promise<Listing> {
    const listing = this.#listings.get(model) ?? lookUp(this.#row, model)
    this.#listings.set(model, listing)
    return listing
  }
}

/** A server that only lacks a list of models is there, and can be used by typing a name. */
const isAway = (found: Survey): found is Survey & { failure: Failure } =>
  found.failure !== undefined && found.failure.kind !== 'refused'

/** Ollama passes its "cloud" models on to a hosted service. */
const isCloud = (model: string): boolean => /[:-]cloud$/.test(model)

const onOllama = (found: Survey | undefined, model: string): boolean => found?.speaksOllama === true && !isCloud(model)

const sizeIn = ({ models }: Survey, model: string): ReturnType<Survey['models']['get']> =>
  models.get(`${model}:latest`) ?? models.get(model)

const contextIn = (found: Survey, model: string): number | undefined =>
  found.contextTokens ?? sizeIn(found, model)?.contextTokens

/** The size that the server named, or else half of what did not fit. */
function taughtContext(told: number | null, { facts, size, outputLimit }: Exchange): number {
  const guess = Math.max(SMALLEST_CONTEXT, Math.floor((size.likely + Math.min(outputLimit, USUAL_OUTPUT)) / 2))
  return Math.min(facts.contextTokens, told ?? guess)
}
