import type { EngineEvent, LiveEvent, StoredEvent } from '../contract/events.ts'
import { fromJson, prepare, queryBuilder } from './query.ts'
import type { Change, Store, StoreTables } from './store.ts'

const db = queryBuilder<StoreTables>()
const changesAfter = prepare((p: { seq: number }) =>
  db.selectFrom('changes').selectAll().where('seq', '>', p.seq).orderBy('seq'),
)

const FRAME_MS = 16
const KEPT_CHANGES = 50_000

type Listener = (events: EngineEvent[]) => void
type StreamEvent = Extract<LiveEvent, { type: 'stream' }>

/** Turns a change into its event, or nothing if its row is gone. */
export type Describe = (change: Change, seq: number) => StoredEvent | undefined

/** Sends committed changes, this process's and others', to subscribers in one batch per frame. */
export class Feed {
  readonly #store: Store
  readonly #describe: Describe
  readonly #listeners = new Set<Listener>()
  readonly #live = new Map<number | string, LiveEvent>()
  #seq = 0
  #timer: NodeJS.Timeout | undefined

  constructor(store: Store, describe: Describe) {
    this.#store = store
    this.#describe = describe
    store.onChange = () => this.schedule()
  }

  subscribe(listener: Listener): () => void {
    if (this.#listeners.size === 0) this.#seq = this.#store.seq
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  live(event: LiveEvent): void {
    if (this.#listeners.size === 0) return
    if (event.type !== 'stream') this.#live.set(event.ref, event)
    else {
      const earlier = this.#live.get(event.jobId) as StreamEvent | undefined
      if (earlier && event.offset > 0) earlier.text += event.text
      else this.#live.set(event.jobId, event)
    }
    this.schedule()
  }

  schedule(): void {
    if (this.#listeners.size > 0) this.#timer ??= setTimeout(() => this.flush(), FRAME_MS)
  }

  flush(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (this.#listeners.size === 0) return
    const latest = new Map<string, [Change, number]>()
    for (const row of this.#store.all(changesAfter({ seq: this.#seq }))) {
      this.#seq = row.seq ?? this.#seq
      for (const change of fromJson(row.body)) {
        const key = change.join(' ')
        // Deleting first keeps the batch in order of seq.
        latest.delete(key)
        latest.set(key, [change, this.#seq])
      }
    }
    const stored = [...latest.values()].flatMap(([change, seq]) => this.#describe(change, seq) ?? [])
    const events = [...this.#live.values(), ...stored]
    this.#live.clear()
    if (events.length > 0) for (const listener of this.#listeners) listener(events)
  }

  close(): void {
    this.flush()
    this.#listeners.clear()
  }
}

/** The log only bridges the moments between a commit and its readers, so its tail is enough. */
export function pruneChanges(store: Store): void {
  const stale = db
    .selectFrom('changes')
    .select('seq')
    .where('seq', '<', store.seq - KEPT_CHANGES)
  if (store.get(stale.limit(1))) store.run(db.deleteFrom('changes').where('seq', 'in', stale))
}
