import { setTimeout as sleep } from 'node:timers/promises'
import { pruneChanges } from '../../store/feed.ts'
import { logError } from '../../store/log.ts'
import type { JobServices } from '../loop/services.ts'
import type { Dispatcher } from './dispatcher.ts'
import { Reaper } from './reaper.ts'

const TICK_MS = 200
const REAP_MS = 2000
const HEARTBEAT_MS = 15_000
/** No tick is this late unless the computer has slept. `powerMonitor` can miss that, and the command line has none. */
const SLEEP_GAP_MS = 10_000

/** The engine's one timer: it notices other processes and sleep, renews the claims, reaps and retries. */
export async function startTicker(
  core: JobServices,
  dispatcher: Dispatcher,
  onForeignCommit: () => void,
): Promise<() => void> {
  const { store, lifecycle } = core
  const reaper = new Reaper(core, dispatcher.queue, dispatcher.claims.holder)
  const reap = (): boolean =>
    dispatcher.withoutAdopting(() => {
      const suspects = reaper.pass()
      lifecycle.emit('sweep')
      return suspects
    })
  // SQLite's data version changes only when another connection commits.
  const dataVersion = store.sqlite.prepare('pragma data_version').pluck()
  let seen = dataVersion.get()

  if (reap()) {
    await sleep(REAP_MS)
    reap()
  }
  dispatcher.sync()

  const last = { tick: Date.now(), reap: Date.now(), heartbeat: Date.now(), outages: Date.now() }
  function due(what: keyof typeof last, every: number): boolean {
    // The time of day can also be set back.
    if (Math.abs(Date.now() - last[what]) < every) return false
    last[what] = Date.now()
    return true
  }

  function noticeSleep(): void {
    const gap = Date.now() - last.tick
    last.tick = Date.now()
    if (gap <= SLEEP_GAP_MS) return
    reaper.noteSleep()
    dispatcher.withoutAdopting(() => store.write(() => lifecycle.emit('slept', gap)))
  }

  function noticeOthers(): void {
    const version = dataVersion.get()
    if (version === seen) return
    onForeignCommit()
    dispatcher.sync()
    seen = version
  }

  /** A step that fails, as on a full or locked store, is tried again at its next turn and keeps no other from running. */
  function attempt(step: () => unknown): void {
    try {
      step()
    } catch (error) {
      logError(core.home, 'ticker', error)
    }
  }

  const timer = setInterval(() => {
    attempt(noticeSleep)
    if (due('heartbeat', HEARTBEAT_MS)) {
      attempt(() => dispatcher.claims.renew())
      attempt(() => pruneChanges(store))
    }
    if (due('reap', REAP_MS)) {
      attempt(() => dispatcher.recoverFaults())
      attempt(reap)
    }
    if (due('outages', core.models.patience.heldRetryMs)) attempt(() => dispatcher.retryOutages())
    attempt(noticeOthers)
  }, TICK_MS)
  return () => clearInterval(timer)
}
