import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { renderDocument, renderPages } from '../src-main/documents/documents.ts'
import type { Figure } from './figure.ts'

/** The first call in a process includes loading the worker, the writer, the fonts and the renderer. */
export function writeAndRender(name: string, markdown: string, unit: string): Promise<Figure[]> {
  return cpuAndStall(name, async (file) => {
    const written = await renderDocument(name, markdown)
    writeFileSync(file, written.bytes)
    const pages = Array.from({ length: written.pages ?? 0 }, (_, index) => index + 1)
    const { pictures } = await renderPages(file, name, { pages })
    return `${pictures.length} ${unit}`
  })
}

/** `work` gets the path for its file, and says what it made. */
export async function cpuAndStall(name: string, work: (file: string) => Promise<string>): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), 'muster-bench-'))
  const file = join(folder, name)
  const delay = monitorEventLoopDelay({ resolution: 1 })
  const before = process.cpuUsage()
  delay.enable()
  try {
    const made = await work(file)
    const { user, system } = process.cpuUsage(before)
    // The monitor notices a stall only on its next tick.
    await sleep(5)
    return [
      {
        name: `${made}: CPU to write and render`,
        value: (user + system) / 1e6,
        unit: 's',
        atMost: 5,
      },
      { name: `${made}: longest main-thread stall`, value: delay.max / 1e6, unit: 'ms', atMost: 50 },
    ]
  } finally {
    delay.disable()
    rmSync(folder, { recursive: true, force: true })
  }
}
