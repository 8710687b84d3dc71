/** What the first in line makes of its turn: go ahead, or leave with a result. Undefined waits for a later turn. */
type Attempt<Result> = () => { enters: boolean; result: Result } | undefined

/** Admits callers strictly in the order of their arrival. One that entered must `leave`. */
export class Line {
  /** Each tries its turn, and tells whether it is through. */
  readonly #waiting = new Set<() => boolean>()
  #active = 0

  /** How many have entered and not left. */
  get active(): number {
    return this.#active
  }

  get waiting(): number {
    return this.#waiting.size
  }

  /** Resolves to undefined if `stop` fires first. It is asked for only by one who has to wait. */
  join<Result>(attempt: Attempt<Result>, stop: () => AbortSignal): Promise<Result | undefined> {
    return new Promise((resolve, reject) => {
      let waits = false
      const giveUp = (): void => {
        this.#waiting.delete(turn)
        resolve(undefined)
        // Signals fire in the middle of other work, transactions included.
        queueMicrotask(() => this.advance())
      }
      const turn = (): boolean => {
        try {
          const outcome = attempt()
          if (!outcome) return false
          if (outcome.enters) this.#active++
          resolve(outcome.result)
        } catch (error) {
          reject(error)
        }
        if (waits) stop().removeEventListener('abort', giveUp)
        return true
      }
      if (this.#waiting.size === 0 && turn()) return
      waits = true
      this.#waiting.add(turn)
      if (stop().aborted) giveUp()
      else stop().addEventListener('abort', giveUp, { once: true })
    })
  }

  leave(): void {
    this.#active--
    this.advance()
  }

  advance(): void {
    for (const turn of this.#waiting) {
      if (!turn()) return
      this.#waiting.delete(turn)
    }
  }
}
