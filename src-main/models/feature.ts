import type { Handlers } from '../contract/method.ts'
import { BUILT_IN, type Connection, type modelMethods } from '../contract/models.ts'
import { projectRow } from '../projects/projects.ts'
import type { Core, Feature } from '../store/core.ts'
import { builtInFeature } from './built-in/feature.ts'
import { modelFiles } from './built-in/files.ts'
import { connectionIds, removeConnection, saveConnection } from './connections/connections.ts'
import { detectServers } from './connections/discovery.ts'
import { testModel } from './connections/probe.ts'
import type { ModelService } from './models.ts'
import { reapLedger } from './money/ledger.ts'
import { spendByAgent, spendByTask, spendOf } from './money/spend.ts'

export function modelsFeature(services: Core & { models: ModelService }): Feature<Handlers<typeof modelMethods>> {
  const { store, env, models } = services
  const describe = async (id: string): Promise<Connection> => (await models.backend(id)).describe()
  const builtIn = builtInFeature(services)
  const allIds = (): string[] => [...connectionIds(services), ...(modelFiles(services).length > 0 ? [BUILT_IN] : [])]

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
      'models.list': async ({ connectionId }) => (await models.backend(connectionId)).list(),
      'models.test': ({ model }) => testModel(store, models, model),
      'spend.get'({ projectId }) {
        projectRow(store, projectId)
        return {
          total: spendOf(store, projectId),
          byTask: [...spendByTask(store, projectId)].map(([taskKey, spend]) => ({ taskKey, ...spend })),
          byAgent: [...spendByAgent(store, projectId)].map(([agentId, spend]) => ({ agentId, ...spend })),
        }
      },
    },
    on: {
      reap: (projectId) => reapLedger(store, projectId),
      options: (projectId) => store.afterCommit(() => models.recheckBudget(projectId)),
    },
    async close() {
      await builtIn.close?.()
      models.http.close()
    },
  }
}
