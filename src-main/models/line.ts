/** What the first in line makes of its turn: go ahead, or leave with a result. Undefined waits for another to finish. */
type Attempt<Result> = (active: number) => { enters: boolean; result: Result } | undefined

/** Admits callers strictly in the order of their arrival. One that entered must `leave`. */
export class Line {
  readonly #waiting = new Set<() => boolean>()
  #active = 0
  #advancing = false

  get idle(): boolean {
    return this.#active === 0 && this.#waiting.size === 0
  }

  /** Resolves to undefined if `stop` fires first. */
  join<Result>(attempt: Attempt<Result>, stop: () => AbortSignal): Promise<Result | undefined> {
    return new Promise((resolve, reject) => {
      let signal: AbortSignal | undefined
      const giveUp = (): void => {
        this.#waiting.delete(turn)
        resolve(undefined)
        // Signals fire in the middle of other work, transactions included.
        queueMicrotask(() => this.advance())
      }
      const turn = (): boolean => {
        try {
          const outcome = attempt(this.#active)
          if (!outcome) return false
          if (outcome.enters) this.#active++
          resolve(outcome.result)
        } catch (error) {
          reject(error)
        }
        signal?.removeEventListener('abort', giveUp)
        return true
      }
      this.#waiting.add(turn)
      if (this.#waiting.size === 1) this.advance()
      if (!this.#waiting.has(turn)) return
      signal = stop()
      if (signal.aborted) giveUp()
      else signal.addEventListener('abort', giveUp, { once: true })
    })
  }

  leave(): void {
    this.#active--
    this.advance()
  }

  advance(): void {
    if (this.#advancing) return
    this.#advancing = true
    for (const turn of this.#waiting) {
      if (!turn()) break
      this.#waiting.delete(turn)
    }
    this.#advancing = false
  }
}
