import { existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { canSeeNotifications } from '../support/display.ts'
import { expect, needs, test } from '../support/e2e.ts'

test('with the window closed, a file in a watched folder ends in an output and a notification', async ({
  openDesktop,
  display,
}, testInfo) => {
  needs(canSeeNotifications(), 'Xvfb, D-Bus and dunst')
  const config = testInfo.outputPath('config')
  const { page, electron, call, scratch, home } = await openDesktop({
    script: ({ prompt }) => (prompt.includes('Eleven hives') ? 'There are eleven.' : 'There are ten.'),
    env: { XDG_CONFIG_HOME: config },
  })
  const [inbox, old] = [join(scratch, 'inbox'), join(scratch, 'may.txt')]
  mkdirSync(inbox)
  writeFileSync(old, 'Ten hives.')
  const plan = { title: 'Hive count', tasks: [{ key: 'a', instructions: 'Count in may.txt.', output: 'count.md' }] }
  await call('projects.create', { plan, attachments: [old], start: false, review: false })

  await page.getByRole('link', { name: 'Routines' }).click()
  await page.getByRole('button', { name: 'New routine' }).click()
  await page.getByRole('combobox', { name: 'What to run' }).click()
  await page.getByRole('option', { name: 'Hive count' }).click()
  await page.getByRole('textbox', { name: 'Schedule' }).fill('fridays 5pm')
  await expect(page.getByRole('dialog')).toContainText(/Every Friday at 17:00Next: (Fri[^·]+17:00( · )?){3}/)
  await page.getByRole('tab', { name: 'When files arrive' }).click()
  await page.getByLabel('Folder to watch').fill(inbox)
  await page.getByLabel('Folder for the outputs').fill(join(inbox, 'out'))
  await page.getByRole('button', { name: 'Add routine' }).click()
  await expect(page.getByRole('article', { name: 'Hive count' })).toContainText(`When files arrive in ${inbox}`)

  const entry = join(config, 'autostart/muster.desktop')
  await page.getByRole('switch', { name: 'Start at login' }).click()
  await expect.poll(() => existsSync(entry) && readFileSync(entry, 'utf8')).toContain(`"--hidden" "--home=${home}"`)
  await page.getByRole('switch', { name: 'Start at login' }).click()
  await expect.poll(() => existsSync(entry)).toBe(false)

  await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close())
  await expect.poll(() => electron.windows()).toHaveLength(0)
  writeFileSync(join(inbox, 'june.txt'), 'Eleven hives.')
  await expect.poll(() => display.dunstctl('count', 'displayed'), { timeout: 40_000 }).toBe('1')
  const copies = globSync(join(inbox, 'out/*/count.md'))
  expect(copies.map((copy) => readFileSync(copy, 'utf8').trim())).toEqual(['There are eleven.'])

  const reopened = electron.waitForEvent('window')
  display.dunstctl('action', '0')
  await expect(await reopened).toHaveTitle(/^Hive count \(/)
})
