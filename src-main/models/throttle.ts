import { Line } from './line.ts'

/** The calls on one connection: how many may run at once, and the pause that a rate limit puts on all of them. */
export class Throttle {
  readonly #line = new Line()
  /** Halved by a rate limit, and raised by one with each reply. */
  #window = Infinity
  #notBefore = 0
  #timer: NodeJS.Timeout | undefined

  /** False if `stop` fired first. Otherwise the caller must `leave`. */
  async enter(slots: number, stop: () => AbortSignal): Promise<boolean> {
    const mustWait = (): boolean => this.#line.active >= Math.min(slots, this.#window) || this.#isPaused()
    const entered = await this.#line.join(() => (mustWait() ? undefined : { enters: true, result: true }), stop)
    if (this.#line.waiting === 0) clearTimeout(this.#timer)
    return entered ?? false
  }

  leave(replied: boolean): void {
    if (replied) this.#window++
    this.#line.leave()
  }

  /** Slows the connection after a rate limit. The refused call must not have called `leave` yet. */
  slow(ms: number): void {
    if (performance.now() >= this.#notBefore) this.#window = Math.ceil(this.#line.active / 2)
    this.#notBefore = Math.max(this.#notBefore, performance.now() + ms)
  }

  #isPaused(): boolean {
    const left = this.#notBefore - performance.now()
    if (left <= 0) return false
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.#line.advance(), Math.ceil(left))
    return true
  }
}
