import { test as base, expect } from '@playwright/test'
import type { Browser } from 'playwright'
import { type App, type DesktopApp, launchChromium, openInBrowser, openInElectron } from './app.ts'
import { canShowWindows, type Display, startDisplay } from './display.ts'
import { findChromium, findElectron } from './programs.ts'

export { expect }

interface Fixtures {
  /** The web host in Chromium. */
  openApp: (options?: Parameters<typeof openInBrowser>[1]) => Promise<App>
  /** The desktop app in Electron. */
  openDesktop: (options?: Parameters<typeof openInElectron>[1]) => Promise<DesktopApp>
  display: Display
}

/** Skips the test, and says why. */
export function needs(present: unknown, what: string) {
  base.skip(!present, `needs ${what}`)
}

/** Closes every app that a test opened, and fails the test if a page threw. */
async function closing<Options, Opened extends Pick<App, 'close' | 'faults'>>(
  open: (options?: Options) => Promise<Opened>,
  provide: (open: (options?: Options) => Promise<Opened>) => Promise<void>,
) {
  const apps: Opened[] = []
  await provide(async (options) => {
    apps.unshift(await open(options))
    return apps[0]!
  })
  for (const app of apps) await app.close()
  expect(apps.flatMap((app) => app.faults)).toEqual([])
}

/* oxlint-disable no-empty-pattern -- Playwright's fixtures are written this way */
export const test = base.extend<Fixtures, { sharedChromium: () => Promise<Browser> }>({
  sharedChromium: [
    async ({}, provide) => {
      let browser: Promise<Browser> | undefined
      await provide(() => (browser ??= launchChromium()))
      await (await browser)?.close()
    },
    { scope: 'worker' },
  ],
  async openApp({ sharedChromium }, provide) {
    needs(findChromium(), 'Chromium or Chrome (npx playwright install chromium)')
    await closing(async (options) => openInBrowser(await sharedChromium(), options), provide)
  },
  async display({}, provide) {
    needs(findElectron(), "Electron's binary (npx install-electron)")
    needs(canShowWindows(), 'a display or Xvfb')
    const display = await startDisplay()
    await provide(display)
    await display.close()
  },
  async openDesktop({ display }, provide) {
    await closing((options) => openInElectron(display, options), provide)
  },
})
