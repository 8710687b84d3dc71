import type { Locator } from 'playwright'
import { expectAccessible } from '../support/axe.ts'
import { expect, test } from '../support/e2e.ts'

test('saved agents, people and groups are edited by keyboard, and a slip can be undone', async ({ openApp }) => {
  const { page, call } = await openApp()
  const dialog = page.getByRole('dialog').filter({ has: page.locator('form') })
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const link = (name: string) => page.getByRole('navigation', { name: 'Crews' }).getByRole('link', { name })
  async function pick(menu: Locator, item: string) {
    await menu.press('Enter')
    await page.getByRole('menuitem', { name: item }).press('Enter')
  }

  await page.getByRole('link', { name: 'Crews' }).press('Enter')
  await expect(page.getByText('No groups yet')).toBeVisible()
  await expectAccessible(page)
  await link('Saved agents').press('Enter')
  await button('New agent').press('Enter')
  await expect(dialog.getByLabel('Name')).toBeFocused()
  await page.keyboard.type('Wren')
  await page.keyboard.press('Tab')
  await page.keyboard.type('Writer')
  await expectAccessible(page)
  await page.reload()
  await dialog.getByLabel('Instructions').pressSequentially('You write.')
  await page.keyboard.press('Escape')
  await button('Undo').press('Enter')
  await dialog.getByLabel('Instructions').press('ControlOrMeta+Enter')
  await expect(dialog).toBeHidden()
  expect((await call('crews.list', {})).savedAgents).toMatchObject([
    { name: 'Wren', role: 'Writer', systemPrompt: 'You write.' },
  ])
  await expect(button('Undo')).toBeHidden()
  await expectAccessible(page)

  // The open editor leaves a newer change alone, and says so before it replaces one.
  const saved = async () => (await call('crews.list', {})).savedAgents[0]!
  await pick(button('Actions for Wren'), 'Edit agent…')
  await dialog.getByLabel('Instructions').fill('You rhyme.')
  await call('savedAgents.save', { ...(await saved()), systemPrompt: 'You edit.', skills: ['shell'] })
  await expect(page.getByText('Writer · Shell')).toBeAttached()
  await button('Save').press('Enter')
  await expect(dialog.getByRole('alert')).toContainText('changed elsewhere')
  await button('Save').press('Enter')
  await expect(dialog).toBeHidden()
  expect(await saved()).toMatchObject({ systemPrompt: 'You rhyme.', skills: ['shell'] })

  await link('Saved agents').press('ArrowDown')
  await page.keyboard.press('Enter')
  await button('Add a person').press('Enter')
  await dialog.getByLabel('Name').fill('Dana')
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(button('Actions for Dana')).toBeVisible()
  await expectAccessible(page)

  await button('New group').press('Enter')
  await dialog.getByLabel('Name').fill('Studio')
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await button('Add a seat').press('Enter')
  await expectAccessible(page)
  await dialog.getByRole('combobox', { name: 'Held by' }).press('Enter')
  await page.getByRole('option', { name: 'Wren' }).press('Enter')
  await dialog.getByLabel('Role').press('Enter')
  const seats = page.getByRole('region', { name: 'Seats' })
  await expect(seats).toContainText('WriterWren, an agent')

  await pick(button('Actions for the Writer seat'), 'Remove seat')
  await expect(seats).toContainText('No seats yet')
  await button('Undo').press('Enter')
  await expect(seats).toContainText('Wren')
  await pick(button('Actions for Studio'), 'Delete group…')
  await expect(button('Delete')).toBeFocused()
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(page.getByText('No groups yet')).toBeVisible()
})
