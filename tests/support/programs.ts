import { existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright'
import { inPackage } from '../../src-main/hosts/paths.ts'

export function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter)
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
}

/** The system's Chromium or Chrome, or else the one that Playwright has downloaded. */
export function findChromium(): string | undefined {
  return onPath('chromium', 'chromium-browser', 'google-chrome') ?? [chromium.executablePath()].find(existsSync)
}

/** Electron's executable if it is there. Importing the `electron` package would download it. */
export function findElectron(): string | undefined {
  const pathFile = inPackage('node_modules/electron/path.txt')
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH ?? inPackage('node_modules/electron/dist')
  return [join(folder, existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron')].find(existsSync)
}
