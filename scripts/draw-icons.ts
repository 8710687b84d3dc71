// Draws resources/icons from the window's mark. Run it after changing the mark.
import { readFileSync } from 'node:fs'
import { inPackage } from '../src-main/hosts/paths.ts'
import { launchChromium } from '../tests/support/app.ts'

const mark = readFileSync(inPackage('src-renderer/app/mark.svg'), 'utf8')
const dot = (at: number, radius: number): string =>
  `<circle cx="${at}" cy="${32 - at}" r="${radius}" fill="#f5a524" stroke="#fff" stroke-width="2"/>`
const sheet = '<path d="M7 2h12l7 7v21H7zM19 2v7h7" fill="#fff" stroke="#77777f" stroke-width="1.5"/>'

const ICONS: [name: string, pixels: number, drawing: string][] = [
  // With the margin that the Dock's icons have.
  ['icon', 1024, `<g transform="translate(3.2 3.2) scale(0.8)">${mark}</g>`],
  ['tray', 16, mark],
  ['tray@2x', 32, mark],
  ['tray-waiting', 16, mark + dot(24, 7)],
  ['tray-waiting@2x', 32, mark + dot(24, 7)],
  ['waiting', 32, dot(16, 13)],
  ['file', 48, sheet],
]

const browser = await launchChromium()
for (const [name, pixels, drawing] of ICONS) {
  const page = await browser.newPage({ viewport: { width: pixels, height: pixels } })
  await page.setContent(`<svg viewBox="0 0 32 32" style="position: fixed; inset: 0">${drawing}</svg>`)
  await page.screenshot({ path: inPackage(`resources/icons/${name}.png`), omitBackground: true })
}
await browser.close()
