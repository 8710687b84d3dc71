import { expect } from '@playwright/test'
import type { Locator } from 'playwright'

const MOST_STOPS = 80

/** Presses Tab until the target has the focus, and then the given keys. */
export async function reach(target: Locator, ...keys: string[]) {
  const { keyboard } = target.page()
  await expect(target).toBeVisible()
  const hasFocus = () => target.evaluate((element) => element.matches(':focus'))
  for (let stops = 0; stops < MOST_STOPS && !(await hasFocus()); stops++) await keyboard.press('Tab')
  await expect(target).toBeFocused()
  for (const key of keys) await keyboard.press(key)
}

export async function typeInto(field: Locator, text: string) {
  await reach(field, 'ControlOrMeta+A')
  await field.page().keyboard.insertText(text)
}

/** Opens a menu or a select, and picks from it with the arrow keys. */
export async function pick(trigger: Locator, name: string | RegExp) {
  const page = trigger.page()
  await reach(trigger, 'Enter')
  const item = page.getByRole('menuitem', { name }).or(page.getByRole('option', { name }))
  await expect(item).toBeVisible()
  await expect(page.locator('[role=menu]:focus-within, [role=listbox]:focus-within')).toBeVisible()
  await page.keyboard.press('Home')
  for (let stops = 0; stops < MOST_STOPS && (await item.getAttribute('data-highlighted')) === null; stops++) {
    await page.keyboard.press('ArrowDown')
  }
  await expect(item).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(item).toBeHidden()
}
