import type { Core } from '../../store/core.ts'
import type { Jobs } from '../types.ts'
import { allClaims, type Claim, claimOn, dropClaim, monotonicNow } from './claims.ts'
import { removeHolderLock, isHolderAlive } from './holder-lock.ts'
import { runningJobs } from './queue.ts'

const STALE_MS = 60_000
export const CUT_OFF = 'Muster stopped unexpectedly while this was running.'

/** Takes projects away from holders that are gone or hung. */
export class Reaper {
  readonly #core: Core
  readonly #jobs: Jobs
  readonly #self: string
  #suspects: Claim[] = []
  #wokeAt = -Infinity

  constructor(core: Core, jobs: Jobs, self: string) {
    this.#core = core
    this.#jobs = jobs
    this.#self = self
  }

  /** The monotonic clock runs on during sleep on some systems, so the count of awake seconds starts again. */
  noteSleep(): void {
    this.#wokeAt = monotonicNow()
  }

  /**
   * A stale claim falls only when two passes find it unrenewed, since this process may have started just after a
   * sleep that the holder is still waking from. Tells whether any waits for its second pass.
   */
  pass(): boolean {
    const { store, home } = this.#core
    const earlier = this.#suspects
    this.#suspects = []
    for (const claim of allClaims(store)) {
      if (claim.holder === this.#self) continue
      if (!isHolderAlive(home, claim.holder)) {
        if (this.#reap(claim, 'ended')) removeHolderLock(home, claim.holder)
      } else if (monotonicNow() - Math.max(claim.renewedAt, this.#wokeAt) >= STALE_MS) {
        if (earlier.some((suspect) => isSame(suspect, claim))) this.#reap(claim, 'hung')
        else this.#suspects.push(claim)
      }
    }
    return this.#suspects.length > 0
  }

  #reap(claim: Claim, holder: 'ended' | 'hung'): boolean {
    const { store, lifecycle } = this.#core
    const { projectId } = claim
    return store.write(() => {
      // Meanwhile its holder may have released or renewed it, or another reaper been quicker.
      if (!isSame(claim, claimOn(store, projectId))) return false
      dropClaim(store, projectId)
      lifecycle.emit('reap', projectId, holder)
      for (const { id } of runningJobs(store, projectId)) this.#jobs.stop(id, 'interrupted', CUT_OFF)
      this.#jobs.halt(projectId, CUT_OFF)
      this.#jobs.dispatch(projectId)
      return true
    })
  }
}

function isSame(a: Claim, b: Claim | undefined): boolean {
  return a.projectId === b?.projectId && a.holder === b.holder && a.renewedAt === b.renewedAt
}
