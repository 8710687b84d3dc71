import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expectAccessible } from '../support/axe.ts'
import { dropOn } from '../support/drop.ts'
import { expect, test } from '../support/e2e.ts'
import { writeFiles } from '../support/team-files.ts'

const everything = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js')

test('Settings takes a search service, a private host and pasted or dropped MCP servers', async ({ openApp }) => {
  const { page, call, server, scratch } = await openApp({
    routes: { '/search?q=weather&format=json': { results: [] } },
  })
  await page.evaluate(() => (location.hash = '#/settings/tools'))
  const dialog = page.getByRole('dialog')

  await page.getByRole('button', { name: 'Set up search' }).click()
  await dialog.getByRole('combobox').click()
  await page.getByRole('option', { name: 'SearXNG' }).click()
  await dialog.getByLabel('Address').fill(new URL(server.url).origin)
  await expectAccessible(page)
  await dialog.getByRole('button', { name: 'Check and save' }).click()
  await expect(page.getByText('SearXNG, at 127.0.0.1')).toBeVisible()
  await page.getByLabel('Allowed private hosts').fill('https://Wiki.internal/start')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('button', { name: 'Remove wiki.internal' })).toBeVisible()

  await page.getByRole('button', { name: 'Add servers' }).click()
  await dialog.getByLabel('Configuration').fill('{"mcpServers": ')
  await dialog.getByRole('button', { name: 'Add and connect' }).click()
  await expect(dialog.getByRole('alert')).toContainText('broken on line 1')
  await expectAccessible(page)
  await page.keyboard.press('Escape')
  writeFiles(scratch, { 'mcp.json': { mcpServers: { demo: { command: process.execPath, args: [everything] } } } })
  await dropOn(page.getByText('drop its file here'), join(scratch, 'mcp.json'))
  await expect(dialog.getByLabel('Configuration')).toHaveValue(/"demo"/)
  expect(await call('mcp.list', {})).toEqual([])
  await dialog.getByRole('button', { name: 'Add and connect' }).click()
  await page.getByRole('button', { name: /^demo/ }).click()
  await page.getByRole('switch', { name: 'Trust echo' }).click()
  await expect(page.getByText('1 trusted')).toBeVisible()
  await expectAccessible(page)
  expect((await call('skills.list', {})).map(({ name }) => name)).toContain('mcp:demo')

  await page.getByRole('button', { name: 'Add servers' }).click()
  await dialog.getByLabel('Configuration').fill('{"demo": {"command": "no-such-program"}}')
  await dialog.getByRole('button', { name: 'Add and connect' }).click()
  await expect(dialog.getByRole('alert')).toContainText('This would replace "demo"')
  await dialog.getByRole('button', { name: 'Replace and connect' }).click()
  await expect(dialog.getByRole('alert')).toContainText('works as before')
  await page.keyboard.press('Escape')

  await page.getByRole('button', { name: 'Remove demo' }).click()
  await expectAccessible(page)
  await dialog.getByRole('button', { name: 'Remove' }).click()
  await expect(page.getByText('drop its file here')).toBeVisible()
})
