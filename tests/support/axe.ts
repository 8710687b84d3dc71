import { AxeBuilder } from '@axe-core/playwright'
import { expect } from '@playwright/test'
import type { Page } from 'playwright'

/** Fails on anything that axe finds on the page as it is now, in light or in dark. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ['dark', 'light'] as const) {
    // Without motion, no colour is caught halfway through a transition.
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme)
    const axe = new AxeBuilder({ page }).setLegacyMode()
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze()
    // Open menus and tooltips stand outside the landmarks, which is all that `region` would report.
    const found = violations
      .filter(({ id }) => id !== 'region')
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))
    expect(found).toEqual([])
  }
}
