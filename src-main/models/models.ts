import { explain } from '../contract/errors.ts'
import { BUILT_IN, type ModelChoice } from '../contract/models.ts'
import { createHttp, type Http } from '../net/http.ts'
import type { Core } from '../store/core.ts'
import { savePrice, withPrice } from '../store/prices.ts'
import { readSettings } from '../store/settings.ts'
import { type Backend, limitsFor, type ModelFacts } from './backend.ts'
import { BuiltIn } from './built-in/built-in.ts'
import { createCaller } from './call.ts'
import { type ConnectionRow, findConnection } from './connections/connections.ts'
import { ENV_PREFIX, environmentUrl, variable, withEnvironment } from './connections/environment.ts'
import { createKeys, type Keys } from './connections/keys.ts'
import { notLocal } from './explain.ts'
import { Meter } from './money/meter.ts'
import { PATIENCE, type Patience } from './retry.ts'
import { Server } from './server.ts'
import type { Models } from './types.ts'

/** What the feature's own handlers need beyond `Models`. */
export interface ModelService extends Models {
  backend: (connectionId: string) => Promise<Backend>
  recheckBudget: (projectId: string) => void
  /** Gives the environment's prices to their models, so that the projects that exist count with them too. */
  adoptPrice: () => void
  meter: Meter
  http: Http
  keys: Keys
  builtIn: BuiltIn
}

export function createModels(core: Core, overrides: Partial<Patience> = {}): ModelService {
  const patience = { ...PATIENCE, ...overrides }
  const { store, env } = core
  const http = createHttp(env)
  const keys = createKeys(core)
  const meter = new Meter(core)
  const caller = createCaller(core, meter, patience)
  const builtIn = new BuiltIn(core, patience.idleMs)
  const servers = new Map<string, { version: string; server: Promise<Server> }>()

  async function connect(row: ConnectionRow): Promise<Server> {
    if (row.id.startsWith(ENV_PREFIX)) {
      const key = row.baseUrl === environmentUrl(env) ? variable(env, 'OPENAI_API_KEY') : undefined
      return new Server(row, key, http, patience)
    }
    const key = row.keyRef ? await keys.get(row.keyRef) : undefined
    // The keychain may only be locked, so the next call asks it again.
    if (row.keyRef && !key) servers.delete(row.id)
    return new Server(row, key, http, patience)
  }

  /** The row is read each time, because another process may have changed it. */
  async function backend(id: string): Promise<Backend> {
    if (id === BUILT_IN) return builtIn
    const row = findConnection(store, id)
    const version = JSON.stringify(row)
    let known = servers.get(id)
    if (known?.version !== version) servers.set(id, (known = { version, server: connect(row) }))
    return known.server
  }

  async function facts(model: ModelChoice): Promise<ModelFacts | undefined> {
    return (await backend(model.connectionId).catch(() => undefined))?.facts(withPrice(store, model))
  }

  return {
    backend,
    meter,
    http,
    keys,
    builtIn,
    patience,
    recheckBudget: caller.recheck,
    adoptPrice() {
      if (!variable(env, 'MUSTER_PRICE') && !variable(env, 'MUSTER_FAST_PRICE')) return
      const { model, fastModel } = withEnvironment(readSettings(store), env)
      for (const choice of [model, fastModel]) {
        if (choice?.price) store.write(() => savePrice(store, choice, choice.price ?? null))
      }
    },
    storeReplies: () => meter.storeReplies(),
    settings() {
      const settings = withEnvironment(readSettings(store), env)
      const { model, fastModel } = settings
      return {
        ...settings,
        model: model && withPrice(store, model),
        fastModel: fastModel && withPrice(store, fastModel),
      }
    },
    call: (request) =>
      backend(request.model.connectionId).then(
        (found) => caller.call(found, request),
        (error) => ({ kind: 'unavailable', message: explain(error) }),
      ),
    async limits(model) {
      const { contextTokens, outputTokens, isSmall, sight } = (await facts(model)) ?? limitsFor(model, {})
      return { contextTokens, outputTokens, isSmall, sight }
    },
    async price(model) {
      const found = await facts(model)
      return found && found.priceSource !== 'estimate' ? found.tariff(0) : null
    },
    async assertLocal(model) {
      if (!(await facts(model))?.local) throw notLocal(model)
    },
  }
}
