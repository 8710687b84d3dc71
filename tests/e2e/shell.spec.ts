import { expectAccessible } from '../support/axe.ts'
import { expect, test } from '../support/e2e.ts'

const plan = { title: 'Bee report', tasks: [{ key: 'write', instructions: 'Write it.', output: 'honey.md' }] }

test('the sidebar renames, duplicates, deletes with undo and restores from the trash', async ({ openApp }) => {
  const { page, run, call } = await openApp()
  await run({ plan })
  const rows = page.getByRole('region', { name: 'Projects' }).getByRole('link')
  async function choose(item: string) {
    await rows.last().click({ button: 'right' })
    await page.getByRole('menuitem', { name: item }).click()
  }
  await choose('Rename')
  await page.getByLabel('Title').fill('Wasp report')
  await page.keyboard.press('Enter')
  await expect(rows).toHaveText(['Wasp reportDone'])
  await choose('Duplicate')
  await expect(rows).toHaveCount(2)

  await choose('Delete')
  await expect(rows).toHaveCount(1)
  await page.getByRole('button', { name: 'Undo' }).click()
  await expect(rows).toHaveCount(2)
  await rows.last().press('Delete')
  await page.getByRole('link', { name: 'Trash' }).click()
  await expect(page.getByRole('main').getByRole('link')).toHaveText(['Wasp report'])
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Restore' }).click()
  await expect(page.getByText('The trash is empty')).toBeVisible()
  expect(await call('projects.list', {})).toHaveLength(2)
})

test('the keyboard reaches every project, output and command', async ({ openApp }) => {
  const { page, run, call } = await openApp()
  await run({ plan })
  for (let number = 0; number < 60; number++) await call('teams.create', { mode: 'chat', title: `Chat ${number}` })
  const rows = page.getByRole('region', { name: 'Projects' }).getByRole('link')
  await expect(rows.first()).toContainText('Chat 59')
  expect(await rows.count()).toBeLessThan(40)

  await page.getByRole('link', { name: 'Work' }).focus()
  for (const key of ['Tab', 'ArrowDown', 'ArrowDown']) await page.keyboard.press(key)
  await expect(rows.nth(1)).toBeFocused()
  await page.keyboard.press('End')
  await expect(rows.filter({ hasText: 'Bee report' })).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(page).toHaveTitle('Bee report – Muster')
  await page.keyboard.press('ControlOrMeta+2')
  await expect(page).toHaveURL(/\/trace$/)

  await page.keyboard.press('ControlOrMeta+k')
  await expect(page.getByRole('combobox', { name: 'Search and commands' })).toBeFocused()
  await page.keyboard.type('honey')
  await expect(page.getByRole('option')).toHaveText(['honey.mdBee report'])
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(page).toHaveURL(/\/outputs\/honey\.md$/)

  await page.keyboard.press('ControlOrMeta+k')
  await page.getByRole('combobox', { name: 'Search and commands' }).fill('shortcuts')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('New project')
  await page.keyboard.press('Escape')
  await expect(page.getByRole('dialog')).toBeHidden()
})

test('Settings saves each change at once, and refuses a number out of range', async ({ openApp }) => {
  const { page, call, server } = await openApp({ connected: false })
  const { id: connectionId } = await call('connections.save', { kind: 'compatible', name: 'Lab', baseUrl: server.url })
  await page.getByRole('link', { name: 'Settings' }).click()
  await page.getByRole('button', { name: 'Model: Choose a model' }).click()
  await page.getByRole('option', { name: 'scripted' }).click()
  await expect(page.getByText(/^Unknown, so budgets count it at a high estimate: \$15 in/)).toBeVisible()
  await page.getByRole('button', { name: 'Set price' }).click()
  await page.getByLabel('Input', { exact: true }).fill('0,15')
  await page.getByLabel('Output', { exact: true }).fill('0.6')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(page.getByText('$0.15 in and $0.60 out')).toBeVisible()
  await expectAccessible(page)

  await page.getByRole('tab', { name: 'Tools' }).click()
  await page.getByRole('switch', { name: 'compute' }).click()
  await page.getByRole('tab', { name: 'General' }).click()
  await page.getByLabel('Budget').fill('12.5')
  await page.getByRole('switch', { name: 'Show the plan first' }).click()
  await expectAccessible(page)
  await page.getByRole('combobox', { name: 'Theme' }).click()
  await page.getByRole('option', { name: 'Dark' }).click()
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark')
  await page.getByLabel('Tasks at once').fill('65')
  await page.keyboard.press('Enter')
  await expect(page.locator('input:invalid')).toHaveValue('65')
  expect(await call('settings.get', {})).toMatchObject({
    model: { connectionId, model: 'scripted', price: { input: 0.15, output: 0.6 } },
    disabledSkills: ['compute'],
    budgetUsd: 12.5,
    autoStart: true,
    concurrency: 3,
  })

  await page.getByRole('tab', { name: 'Models' }).click()
  await page.getByRole('button', { name: 'Actions for Lab' }).click()
  await page.getByRole('menuitem', { name: 'Remove' }).click()
  await page.getByRole('button', { name: 'Remove' }).click()
  await expect(page.getByRole('button', { name: 'Model: Choose a model' })).toBeVisible()
})

test('a lost connection is shown, and the page comes back current and with its draft', async ({ openApp }) => {
  const { page, run } = await openApp()
  await page.getByRole('textbox', { name: 'Brief' }).fill('Half a thought')
  await page.route('**/api/events*', (route) => route.abort())
  await page.reload()
  await expect(page.getByText('The connection to Muster is lost')).toBeVisible()
  await run({ plan })
  await page.unrouteAll()
  await expect(page.getByRole('link', { name: /Bee report/ })).toBeVisible()
  await expect(page.getByRole('textbox', { name: 'Brief' })).toHaveValue('Half a thought')
})
