import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, type BrowserWindow, type Rectangle, screen } from 'electron'
import writeFileAtomic from 'write-file-atomic'
import { z } from 'zod'

const place = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() })

const placeFile = (): string => join(app.getPath('userData'), 'place.json')

/** Where the window was last, moved onto a screen that is still there. */
export function lastPlace(): Partial<Rectangle> & { maximized: boolean } {
  try {
    const last = place.parse(JSON.parse(readFileSync(placeFile(), 'utf8')))
    const area = screen.getDisplayMatching(last).workArea
    const [width, height] = [Math.min(last.width, area.width), Math.min(last.height, area.height)]
    const x = Math.max(area.x, Math.min(last.x, area.x + area.width - width))
    const y = Math.max(area.y, Math.min(last.y, area.y + area.height - height))
    return { x, y, width, height, maximized: last.maximized }
  } catch {
    const area = screen.getPrimaryDisplay().workArea
    return { width: Math.min(1320, area.width), height: Math.min(860, area.height), maximized: false }
  }
}

export function rememberPlace(window: BrowserWindow): void {
  const now: z.infer<typeof place> = { ...window.getNormalBounds(), maximized: window.isMaximized() }
  try {
    writeFileAtomic.sync(placeFile(), JSON.stringify(now))
  } catch (error) {
    // A full disk must not keep the window from closing.
    console.error(error)
  }
}
