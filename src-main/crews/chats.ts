import { sql } from 'kysely'
import { type ApprovalPolicy, approvalPolicy, type ExecutionMode, executionMode } from '../contract/crews.ts'
import { MusterError } from '../contract/errors.ts'
import { isSameModel, type ModelChoice, type ModelId } from '../contract/models.ts'
import { newId } from '../store/ids.ts'
import { storeChoice } from '../store/prices.ts'
import { type Flag, fromJson, prepare, queryBuilder } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import type { CrewTables } from './tables.ts'

const db = queryBuilder<CrewTables>()
const chatById = prepare((p: { id: string }) => db.selectFrom('chats').selectAll().where('id', '=', p.id))

export interface ChatSettings {
  /** Null means the project's. */
  model: ModelChoice | null
  mode: ExecutionMode
  policy: ApprovalPolicy
}

export function chatRow(store: Store, id: string): CrewTables['chats'] {
  const row = store.get(chatById({ id }))
  if (!row) throw new MusterError('not_found', `There is no chat "${id}".`)
  return row
}

const modeOrStrictest = executionMode.catch('ask')
const policyOrStrictest = approvalPolicy.catch('changes')

export function chatSettings(store: Store, chatId: string): ChatSettings {
  const { model, mode, policy } = chatRow(store, chatId)
  return { model: fromJson(model), mode: modeOrStrictest.parse(mode), policy: policyOrStrictest.parse(policy) }
}

export function insertChat(
  store: Store,
  projectId: string,
  agentId: string | null,
  settings: Partial<ChatSettings> = {},
): string {
  const { model, mode = 'agent', policy = 'outside' } = settings
  const id = agentId ?? newId()
  store.run(
    db
      .insertInto('chats')
      .values({ id, projectId, agentId, model: model ? storeChoice(store, model) : null, mode, policy, deleted: 0 }),
  )
  store.changed('chats', projectId)
  return id
}

/** Oldest first, without the deleted ones. */
export function chatIds(store: Store, projectId: string): string[] {
  const chats = db
    .selectFrom('chats')
    .select('id')
    .where('projectId', '=', projectId)
    .where('deleted', '=', 0)
    .orderBy(sql`rowid`)
  return store.all(chats).map(({ id }) => id)
}

export function updateChat(
  store: Store,
  id: string,
  patch: Partial<ChatSettings> & { title?: string; deleted?: Flag },
): void {
  const row = chatRow(store, id)
  const { title = row.title, mode = row.mode, policy = row.policy, model = fromJson(row.model) } = patch
  store.run(
    db
      .updateTable('chats')
      .set({ title, mode, policy, deleted: patch.deleted, model: model && storeChoice(store, model) })
      .where('id', '=', id),
  )
  store.changed('chats', row.projectId)
}

/** Gives `model` to the project's chats that have `old` as a model of their own. */
export function replaceModel(store: Store, projectId: string, old: ModelId, model: ModelChoice): void {
  for (const id of chatIds(store, projectId)) {
    if (isSameModel(old, chatSettings(store, id).model)) updateChat(store, id, { model })
  }
}
