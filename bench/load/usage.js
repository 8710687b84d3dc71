import { writeSync } from 'node:fs'
import { monitorEventLoopDelay } from 'node:perf_hooks'

// Preloaded into each contender. It is JavaScript so that no process pays for loading the type stripper.

const RESOLUTION_MS = 5
const delay = monitorEventLoopDelay({ resolution: RESOLUTION_MS })
delay.enable()

process.on('exit', () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage()
  const usage = {
    cpuMs: (userCPUTime + systemCPUTime) / 1000,
    peakMiB: maxRSS / 1024,
    delayMs: delay.percentile(99) / 1e6 - RESOLUTION_MS,
  }
  writeSync(2, `\n${JSON.stringify(usage)}\n`)
})
