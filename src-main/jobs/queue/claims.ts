import type { Core } from '../../store/core.ts'
import { newId } from '../../store/ids.ts'
import { prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { JobTables } from '../tables.ts'
import { takeHolderLock } from './holder-lock.ts'

export type Claim = JobTables['claims']

const db = queryBuilder<JobTables>()
const claims = db.selectFrom('claims').selectAll()
const everyClaim = prepare(() => claims)
const claimByProject = prepare((p: { projectId: string }) => claims.where('projectId', '=', p.projectId))

/** Milliseconds on a clock that all processes of this computer share. */
export const monotonicNow = (): number => Number(process.hrtime.bigint() / 1_000_000n)

export function claimOn(store: Store, projectId: string): Claim | undefined {
  return store.get(claimByProject({ projectId }))
}

export function allClaims(store: Store): Claim[] {
  return store.all(everyClaim({}))
}

export function dropClaim(store: Store, projectId: string): void {
  store.run(db.deleteFrom('claims').where('projectId', '=', projectId))
}

/** This process's claims. Only a project's holder runs its jobs. */
export class Claims {
  readonly holder = newId()
  readonly #core: Core
  #releaseLock: (() => void) | undefined

  constructor(core: Core) {
    this.#core = core
  }

  holds(projectId: string): boolean {
    return claimOn(this.#core.store, projectId)?.holder === this.holder
  }

  held(): string[] {
    return allClaims(this.#core.store).flatMap((claim) => (claim.holder === this.holder ? [claim.projectId] : []))
  }

  /** The project must be unclaimed. */
  take(projectId: string): void {
    const { store, home } = this.#core
    // The lock is taken before the row is written, or a reaper could find a claim whose holder seems gone.
    this.#releaseLock ??= takeHolderLock(home, this.holder)
    store.run(
      db.insertInto('claims').values({ projectId, holder: this.holder, pid: process.pid, renewedAt: monotonicNow() }),
    )
  }

  release(projectId: string): void {
    dropClaim(this.#core.store, projectId)
    this.#core.store.afterCommit(() => {
      if (this.held().length === 0) this.close()
    })
  }

  renew(): void {
    if (!this.#releaseLock) return
    this.#core.store.run(db.updateTable('claims').set({ renewedAt: monotonicNow() }).where('holder', '=', this.holder))
  }

  close(): void {
    this.#releaseLock?.()
    this.#releaseLock = undefined
  }
}
