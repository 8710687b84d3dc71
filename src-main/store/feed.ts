import type { EngineEvent, LiveEvent, StoredEvent } from '../contract/events.ts'
import { fromJson, prepare, queryBuilder } from './query.ts'
import type { Change, Store, StoreTables } from './store.ts'

const db = queryBuilder<StoreTables>()
const changesAfter = prepare((p: { seq: number }) =>
  db.selectFrom('changes').selectAll().where('seq', '>', p.seq).orderBy('seq'),
)

const FRAME_MS = 16
const KEPT_CHANGES = 50_000
const EVENT_OF: Partial<Record<Change[0], EventType>> = {
  project: 'project.updated',
  task: 'task.updated',
  trace: 'trace',
}

type EventType = EngineEvent['type']
type Listener = (events: EngineEvent[]) => void
type StreamEvent = Extract<LiveEvent, { type: 'stream' }>

/** Turns a change into its event, or nothing if its row is gone. */
type Describe = (change: Change, seq: number) => StoredEvent | undefined

/** Sends committed changes, this process's and others', to subscribers in one batch per frame. */
export class Feed {
  readonly #store: Store
  readonly #describe: Describe
  readonly #listeners = new Map<Listener, (type: EventType) => boolean>()
  readonly #live = new Map<number | string, LiveEvent>()
  #seq = 0
  #timer: NodeJS.Timeout | undefined

  constructor(store: Store, describe: Describe) {
    this.#store = store
    this.#describe = describe
    store.onChange = () => this.schedule()
  }

  /** Events of a type that nobody wants are never built. */
  readonly subscribe = (listener: Listener, only?: readonly EventType[]): (() => void) => {
    if (this.#listeners.size === 0) this.#seq = this.#store.seq
    this.#listeners.set(listener, (type) => only?.includes(type) ?? true)
    return () => void this.#listeners.delete(listener)
  }

  live(event: LiveEvent): void {
    if (!this.#isWanted(event.type)) return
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
        if (!this.#isWanted(EVENT_OF[change[0]] ?? 'changed')) continue
        const key = change.join(' ')
        // Deleting first keeps the batch in order of seq.
        latest.delete(key)
        latest.set(key, [change, this.#seq])
      }
    }
    const stored = [...latest.values()].flatMap(([change, seq]) => this.#describe(change, seq) ?? [])
    const events = [...this.#live.values(), ...stored]
    this.#live.clear()
    for (const [listener, wants] of this.#listeners) {
      const wanted = events.filter(({ type }) => wants(type))
      if (wanted.length > 0) listener(wanted)
    }
  }

  close(): void {
    this.flush()
    this.#listeners.clear()
  }

  #isWanted(type: EventType): boolean {
    for (const wants of this.#listeners.values()) if (wants(type)) return true
    return false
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
