const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** Ties this process to the launcher, where an older Node has started one. */
export function followLauncher(): void {
  if (!process.channel) return
  // Whoever kills `muster` means this process too.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
  process.on('message', (signal) => {
    if (process.listenerCount('SIGINT') === 0) process.kill(process.pid, String(signal))
  })
}

/** Calls `listener` with 1 at the first Ctrl-C or request to terminate, with 2 at the next, and so on. */
export function onInterrupt(listener: (count: number, signal: unknown) => void): void {
  // One key press arrives from the terminal and again through the launcher, so each way is counted apart.
  const seen = { direct: 0, relayed: 0 }
  const arrived =
    (way: keyof typeof seen) =>
    (signal: unknown): void => {
      const before = Math.max(seen.direct, seen.relayed)
      if (++seen[way] > before) listener(seen[way], signal)
    }
  for (const signal of STOP_SIGNALS) process.on(signal, arrived('direct'))
  if (process.channel) process.on('message', arrived('relayed'))
}
