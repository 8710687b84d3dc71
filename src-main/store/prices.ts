import type { ModelChoice, ModelId, Price } from '../contract/models.ts'
import { fromJson, type Json, prepare, queryBuilder, toJson } from './query.ts'
import type { Store } from './store.ts'

const db = queryBuilder<{ prices: ModelId & { price: Json<Price> } }>()
const priceOf = prepare((p: ModelId) =>
  db.selectFrom('prices').select('price').where('connectionId', '=', p.connectionId).where('model', '=', p.model),
)

/** Sets the user's own price for a connection's model, or with null removes it. */
export function savePrice(store: Store, { connectionId, model }: ModelId, price: Price | null): void {
  const json = price && toJson(price)
  if (json === (store.get(priceOf({ connectionId, model }))?.price ?? null)) return
  if (json) store.run(db.replaceInto('prices').values({ connectionId, model, price: json }))
  else store.run(db.deleteFrom('prices').where('connectionId', '=', connectionId).where('model', '=', model))
  store.changed('connections')
  store.changed('settings')
}

/** A choice as a row stores it. Its price belongs to the model, so it is saved there and no copy can go stale. */
export function storeChoice(store: Store, { price, ...choice }: ModelChoice): Json<ModelChoice> {
  if (price) savePrice(store, choice, price)
  return toJson(choice)
}

/** The choice with the user's own price for its model, unless it brings one. */
export function withPrice(store: Store, choice: ModelChoice): ModelChoice {
  const saved = choice.price ? undefined : store.get(priceOf(choice))
  return saved ? { ...choice, price: fromJson(saved.price) } : choice
}
