import { MusterError } from '../contract/errors.ts'
import type { Handlers } from '../contract/method.ts'
import { BUILT_IN, type Connection, type ModelId, type modelMethods, type Price } from '../contract/models.ts'
import { projectRow } from '../projects/projects.ts'
import type { Core, Feature } from '../store/core.ts'
import { savePrice, withPrice } from '../store/prices.ts'
import { builtInFeature } from './built-in/feature.ts'
import { modelFiles } from './built-in/files.ts'
import { connectionIds, removeConnection, saveConnection } from './connections/connections.ts'
import { detectServers } from './connections/discovery.ts'
import { testModel } from './connections/probe.ts'
import type { ModelService } from './models.ts'
import { reapLedger } from './money/ledger.ts'
import { recountGuesses } from './money/recount.ts'
import { spendByAgent, spendByModel, spendByTask, spendOf } from './money/spend.ts'

export function modelsFeature(services: Core & { models: ModelService }): Feature<Handlers<typeof modelMethods>> {
  const { store, lifecycle, env, models } = services
  const describe = async (id: string): Promise<Connection> => (await models.backend(id)).describe()
  const builtIn = builtInFeature(services)
  const allIds = (): string[] => [...connectionIds(services), ...(modelFiles(services).length > 0 ? [BUILT_IN] : [])]

  function setPrice(model: ModelId, price: Price | null): void {
    savePrice(store, model, price)
    if (price) recountGuesses(store, model, () => price)
    lifecycle.emit('price', model)
  }

  return {
    handlers: {
      ...builtIn.handlers,
      'connections.list': async () => ({
        connections: await Promise.all(allIds().map(describe)),
        keyStorage: await models.keys.storage(),
      }),
      'connections.save': async (input) => describe(await saveConnection(store, models.keys, input)),
      'connections.remove': ({ id }) => removeConnection(store, models.keys, id),
      'connections.detect': () => detectServers(models.http, env),
      'models.list': async ({ connectionId }) =>
        (await (await models.backend(connectionId)).list()).map((info) => ({
          ...info,
          price: withPrice(store, { connectionId, model: info.id }).price ?? info.price,
        })),
      async 'models.price'(model) {
        const { tariff, priceSource } = await (await models.backend(model.connectionId)).facts(withPrice(store, model))
        const { input, output, cached } = tariff(0)
        return { price: { input, output, cached }, source: priceSource }
      },
      async 'models.setPrice'({ price, ...model }) {
        await models.backend(model.connectionId)
        store.write(() => setPrice(model, price))
      },
      'models.test': ({ model }) => testModel(store, models, model),
      'spend.get'({ projectId }) {
        projectRow(store, projectId)
        return {
          total: spendOf(store, projectId),
          byTask: [...spendByTask(store, projectId)].map(([taskKey, spend]) => ({ taskKey, ...spend })),
          byAgent: [...spendByAgent(store, projectId)].map(([agentId, spend]) => ({ agentId, ...spend })),
          byModel: [...spendByModel(store, projectId)].map(([model, spend]) => ({ model: model ?? '', ...spend })),
        }
      },
    },
    on: {
      answer({ detail, answer }) {
        if (answer?.action !== 'approve' || !answer.price) return
        if (!detail.estimate || !detail.model) {
          throw new MusterError('invalid', 'This Signal asks for no price.', "Set the model's price in Settings.")
        }
        setPrice(detail.model, answer.price)
      },
      reap: (projectId, holder) => reapLedger(store, projectId, holder),
      sweep: () => models.meter.noteProgress(),
      options: (projectId) => store.afterCommit(() => models.recheckBudget(projectId)),
    },
    async close() {
      await builtIn.close?.()
      models.http.close()
    },
  }
}
