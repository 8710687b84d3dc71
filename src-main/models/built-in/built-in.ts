import { stat } from 'node:fs/promises'
import { explain } from '../../contract/errors.ts'
import { BUILT_IN, type Connection, type ModelChoice, type ModelInfo, modelName } from '../../contract/models.ts'
import type { Core } from '../../store/core.ts'
import { type Backend, type Exchange, FREE, limitsFor, type ModelFacts, type Sent } from '../backend.ts'
import type { Failure } from '../failures.ts'
import { Throttle } from '../throttle.ts'
import { liveText } from '../wire/reply.ts'
import { assertGguf, modelFiles } from './files.ts'
import { memoryGb } from './memory.ts'
import { Runtime } from './runtime.ts'

/** Runs GGUF files on this computer, one call at a time. A model's name is its file's path. */
export class BuiltIn implements Backend {
  readonly throttle = new Throttle()
  readonly runtime: Runtime
  readonly #core: Core
  readonly #largestContext = memoryGb() < 16 ? 8192 : 16_384
  /** What each model got when it was last loaded. */
  readonly #contexts = new Map<string, number>()

  constructor(core: Core, idleMs: number) {
    this.#core = core
    this.runtime = new Runtime(core.env, idleMs)
  }

  async describe(): Promise<Connection> {
    const flags = { hasKey: false, free: true, local: true, fromEnvironment: false }
    return { id: BUILT_IN, kind: BUILT_IN, name: 'Built-in model', baseUrl: '', ...flags }
  }

  async list(): Promise<ModelInfo[]> {
    return modelFiles(this.#core).map(({ path }) => ({
      id: path,
      name: modelName(path),
      price: FREE(0),
      contextTokens: this.#contexts.get(path) ?? null,
    }))
  }

  async facts(choice: ModelChoice): Promise<ModelFacts> {
    const { model, price } = choice
    const limits = limitsFor(choice, {
      contextTokens: this.#contexts.get(model) ?? this.#largestContext,
      bytes: (await stat(model).catch(() => undefined))?.size,
      sees: false,
    })
    return {
      ...limits,
      tariff: price ? () => price : FREE,
      priceSource: price ? 'user' : 'free',
      local: true,
      slots: 1,
    }
  }

  async send(exchange: Exchange): Promise<Sent> {
    const { system, messages, tools, schema, grammar, abort, outputLimit } = exchange
    const { model: path, temperature, reasoning } = exchange.model
    const failed = (failure: Failure): Sent => ({ failure, usage: null, written: null })
    const problem = await assertGguf(path).catch(explain)
    if (problem) return failed({ kind: 'broken', detail: problem })

    const ending = await this.runtime.generate(
      { path, contextTokens: this.#largestContext, threads: Number(this.#core.env.MUSTER_THREADS) || undefined },
      { system, messages, tools, schema: grammar ?? schema, temperature, reasoning, outputTokens: outputLimit },
      { abort, onText: liveText(exchange.onText), onLoaded: (tokens) => this.#contexts.set(path, tokens) },
    )
    if (ending.type === 'reply') {
      const { parts, finish, input, output } = ending
      return { reply: { parts, finish }, usage: { input, cached: 0, output }, written: 0 }
    }
    if (ending.type === 'overflow') {
      return failed({
        kind: 'overflow',
        detail: 'the prompt is too long',
        contextTokens: this.#contexts.get(path) ?? null,
      })
    }
    const cause = ending.message.replace(/\.$/, '')
    const next = 'If the file is whole, close other programs or choose a smaller model.'
    return failed({ kind: 'broken', detail: `The built-in model could not run ${modelName(path)}: ${cause}. ${next}` })
  }

  explain(failure: Failure): string {
    return failure.detail
  }
}
