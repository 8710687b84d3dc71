import { createHash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ModelRequest } from './types.ts'

/** A model that thinks in silence has read its prompt long before it writes. */
const LONGEST_WAIT_MS = 5000
/** Providers keep a prefix for five minutes or more. */
const KEPT_MS = 4 * 60_000

/**
 * A provider's cache has a prefix only once a request with it has been read. So of the jobs that open alike, the first
 * goes ahead, and the others follow when its reply begins.
 */
export class WarmStarts {
  readonly #prefixes = new Map<string, Promise<unknown>>()

  /** The first to come gets a function, to call once its reply has begun or its request has ended. */
  async enter({ model, system, tools, shared, messages, abort }: ModelRequest): Promise<(() => void) | undefined> {
    if (!shared || messages.length > 1) return undefined
    const prefix = [model.connectionId, model.model, tools.map(({ name }) => name), system, shared]
    const key = createHash('sha1').update(JSON.stringify(prefix)).digest('base64')
    const first = this.#prefixes.get(key)
    if (first) {
      await Promise.race([first, sleep(LONGEST_WAIT_MS, undefined, { signal: abort, ref: false }).catch(() => {})])
      return undefined
    }
    const { promise, resolve } = Promise.withResolvers<void>()
    this.#prefixes.set(key, promise)
    setTimeout(() => this.#prefixes.delete(key), KEPT_MS).unref()
    return resolve
  }
}
