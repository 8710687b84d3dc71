import { sql } from 'kysely'
import { MusterError } from '../../contract/errors.ts'
import type { MethodInput } from '../../contract/methods.ts'
import { filterOtherModels } from '../../contract/settings.ts'
import type { Core } from '../../store/core.ts'
import { newId } from '../../store/ids.ts'
import { prepare, queryBuilder, toFlag } from '../../store/query.ts'
import { readSettings, writeSettings } from '../../store/settings.ts'
import type { Store } from '../../store/store.ts'
import type { ModelTables } from '../tables.ts'
import { PROVIDERS, toBaseUrl, typedBaseUrl } from './address.ts'
import { ENV_PREFIX, environmentUrl, namesConnection } from './environment.ts'
import type { Keys } from './keys.ts'

export type ConnectionRow = ModelTables['connections']

const db = queryBuilder<ModelTables>()
const connectionById = prepare((p: { id: string }) => db.selectFrom('connections').selectAll().where('id', '=', p.id))

function savedConnection(store: Store, id: string): ConnectionRow {
  const row = store.get(connectionById({ id }))
  if (row) return row
  throw new MusterError('not_found', "The model's connection has been removed.", 'Choose another model.')
}

/** A saved connection, or the one that an `env:` id spells out. */
export function findConnection(store: Store, id: string): ConnectionRow {
  if (!id.startsWith(ENV_PREFIX)) return savedConnection(store, id)
  const baseUrl = toBaseUrl(id.slice(ENV_PREFIX.length), "The connection's address")
  const isOpenAi = baseUrl === PROVIDERS.openai.baseUrl
  const name = isOpenAi ? PROVIDERS.openai.name : new URL(baseUrl).host
  return { id, kind: isOpenAi ? 'openai' : 'compatible', name, baseUrl, keyRef: null, free: 0 }
}

/** Undefined for the built-in model, and for a connection that has been removed. */
export const connectionIfAny = (store: Store, id: string): ConnectionRow | undefined =>
  id.startsWith(ENV_PREFIX) ? findConnection(store, id) : store.get(connectionById({ id }))

export function connectionIds({ store, env }: Core): string[] {
  const saved = store.all(
    db
      .selectFrom('connections')
      .select('id')
      .orderBy(sql`rowid`),
  )
  return [...(namesConnection(env) ? [ENV_PREFIX + environmentUrl(env)] : []), ...saved.map(({ id }) => id)]
}

export async function saveConnection(
  store: Store,
  keys: Keys,
  input: MethodInput<'connections.save'>,
): Promise<string> {
  const { kind, apiKey } = input
  const before = input.id === undefined ? undefined : editable(store, input.id)
  const provider = kind === 'compatible' ? undefined : PROVIDERS[kind]
  const address = input.baseUrl || (before?.kind === kind ? before.baseUrl : provider?.baseUrl)
  if (!address) throw new MusterError('invalid', 'The server needs an address.', 'Enter its base URL.')
  const baseUrl = typedBaseUrl(address)
  if (apiKey && !/^[!-~]+$/.test(apiKey)) {
    throw new MusterError('invalid', 'The key holds a space or a character that no key has.', 'Copy it again.')
  }
  if (apiKey === undefined && before?.keyRef && before.baseUrl !== baseUrl) {
    throw new MusterError(
      'invalid',
      'The saved key is only sent to the address it was saved for.',
      'Enter the key again.',
    )
  }
  const kept = apiKey === undefined ? (before?.keyRef ?? null) : null
  if (provider?.baseUrl === baseUrl && !apiKey && !kept) {
    throw new MusterError('invalid', `${provider.name} needs an API key.`, 'Paste one from your account there.')
  }
  const row: ConnectionRow = {
    id: before?.id ?? newId(),
    kind,
    name: input.name || before?.name || provider?.name || new URL(baseUrl).host,
    baseUrl,
    keyRef: apiKey ? `connection:${newId()}` : kept,
    free: toFlag(input.free ?? (before?.baseUrl === baseUrl && before.free === 1)),
  }
  // Under a new name, so that the key and its address change together when the row does.
  if (apiKey && row.keyRef) await keys.set(row.keyRef, apiKey)
  store.write(() => {
    store.run(
      db
        .insertInto('connections')
        .values(row)
        .onConflict((conflict) => conflict.column('id').doUpdateSet(row)),
    )
    store.changed('connections')
  })
  if (before?.keyRef && before.keyRef !== row.keyRef) await keys.remove(before.keyRef)
  return row.id
}

export async function removeConnection(store: Store, keys: Keys, id: string): Promise<void> {
  const { keyRef } = editable(store, id)
  store.write(() => {
    store.run(db.deleteFrom('connections').where('id', '=', id))
    const kept = filterOtherModels(readSettings(store), ({ connectionId }) => connectionId !== id)
    const { model, fastModel, reviewModel, roleModels } = kept
    writeSettings(store, { model: model?.connectionId === id ? null : model, fastModel, reviewModel, roleModels })
    store.changed('connections')
  })
  if (keyRef) await keys.remove(keyRef)
}

function editable(store: Store, id: string): ConnectionRow {
  if (!id.startsWith(ENV_PREFIX)) return savedConnection(store, id)
  throw new MusterError('forbidden', 'This connection comes from the environment.', 'Change OPENAI_BASE_URL instead.')
}
