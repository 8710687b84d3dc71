import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { renderDocument, renderPages } from '../../src-main/documents/documents.ts'
import { deckOf } from '../../tests/support/deck.ts'
import type { Figure } from '../figure.ts'

const SLIDES = 20

/** From a cold start, so the time includes loading the worker, the writer, the fonts and the renderer. */
export async function measure(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), 'muster-bench-'))
  const file = join(folder, 'deck.pptx')
  const delay = monitorEventLoopDelay({ resolution: 1 })
  const before = process.cpuUsage()
  delay.enable()
  try {
    writeFileSync(file, (await renderDocument(file, deckOf(SLIDES))).bytes)
    const pages = Array.from({ length: SLIDES }, (_, index) => index + 1)
    const { pictures } = await renderPages(file, 'deck.pptx', { pages })
    const { user, system } = process.cpuUsage(before)
    // The monitor notices a stall only on its next tick.
    await sleep(5)
    return [
      {
        name: `${pictures.length} slides: CPU to write and render`,
        value: (user + system) / 1e6,
        unit: 's',
        atMost: 5,
      },
      { name: `${pictures.length} slides: longest main-thread stall`, value: delay.max / 1e6, unit: 'ms', atMost: 50 },
    ]
  } finally {
    delay.disable()
    rmSync(folder, { recursive: true, force: true })
  }
}
