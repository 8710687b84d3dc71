import { expectAccessible } from '../support/axe.ts'
import { expect, test } from '../support/e2e.ts'

test('Settings adds, prices, renames and removes a connection, and saves a limit at once', async ({ openApp }) => {
  const { page, call, server } = await openApp({ connected: false })
  const dialog = page.getByRole('dialog')
  const button = (name: string | RegExp) => page.getByRole('button', { name })
  await page.getByRole('link', { name: 'Settings' }).click()
  await expect(page.getByText('None yet. Muster contacts')).toBeVisible()
  await expectAccessible(page)

  await button('Add a connection').click()
  await expectAccessible(page)
  await button('Connect to a server').click()
  await dialog.getByLabel('Address').fill(server.url)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('option', { name: 'scripted' })).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('option', { name: 'scripted' }).click()

  await button('Set price').click()
  await dialog.getByLabel('Input', { exact: true }).fill('0.5')
  await dialog.getByLabel('Output').fill('2')
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(page.getByText('$0.50 in and $2 out')).toBeVisible()

  await button(/^Actions for/).click()
  await page.getByRole('menuitem', { name: 'Edit' }).click()
  await dialog.getByLabel('Name').fill('Office')
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await button('Actions for Office').click()
  await page.getByRole('menuitem', { name: 'Remove' }).click()
  await expectAccessible(page)
  await dialog.getByRole('button', { name: 'Remove' }).click()
  await expect(button('Model: Choose a model')).toBeVisible()

  await page.getByRole('tab', { name: 'General' }).click()
  await page.getByLabel('Tasks at once').fill('7')
  await page.keyboard.press('Enter')
  await expect.poll(async () => (await call('settings.get', {})).concurrency).toBe(7)
  await expectAccessible(page)
})
