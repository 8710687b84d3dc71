import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator, Page } from 'playwright'
import type { App } from '../support/app.ts'
import { expectAccessible } from '../support/axe.ts'
import { dropOn } from '../support/drop.ts'
import { expect, test } from '../support/e2e.ts'
import { CREW, teamOf, writeFiles } from '../support/team-files.ts'

const button = (page: Page | Locator, name: string) => page.getByRole('button', { name, exact: true })
/** Toasts are dialogs too. */
const dialogOf = (page: Page) => page.getByRole('dialog').filter({ has: page.locator('form') })
const inSidebar = (page: Page, text: string) =>
  page.getByRole('navigation', { name: 'Muster' }).getByText(text, { exact: true })

async function namesIn({ call }: Pick<App, 'call'>, projectId: string) {
  return (await call('agents.list', { projectId })).map(({ name }) => name)
}

test('on the desktop, a dragged card and dropped files end in the right team', async ({ openDesktop }) => {
  const app = await openDesktop()
  const { page, call, scratch } = app
  const { id: projectId } = await call('teams.create', { title: 'Launch', team: teamOf(1) })
  const other = await call('teams.create', { title: 'Other' })
  const review = dialogOf(page)

  await inSidebar(page, 'Presets').click()
  await button(page, 'Data team').dragTo(inSidebar(page, 'Launch'))
  await button(review, 'Add 4 agents').click()
  await expect(review).toBeHidden()
  expect(await namesIn(app, projectId)).toEqual(['Agent 0', 'Analytics Lead', 'Data Steward', 'Analyst', 'Auditor'])
  expect(await namesIn(app, other.id)).toEqual([])

  await inSidebar(page, 'Presets').click()
  await dropOn(button(page, 'Data team'), writeFiles(join(scratch, 'crew'), CREW))
  await expect(review.getByRole('list', { name: 'Left out' })).toContainText('places.md')
  await review.getByLabel('City', { exact: true }).fill('Lisbon')
  await button(review, 'Create project').click()
  await button(page, 'Start').click()
  await expect
    .poll(async () => (await call('projects.list', {}))[0])
    .toMatchObject({ title: 'City guide', status: 'done' })
  const crewId = (await call('projects.list', {}))[0]!.id
  expect(await namesIn(app, crewId)).toEqual(['scout', 'guide'])
  expect(await call('outputs.list', { projectId: crewId })).toMatchObject([{ path: 'guide.md' }])

  await inSidebar(page, 'New project').click()
  const file = join(writeFiles(scratch, { 'pair.team.json': teamOf(2, 'Pair') }), 'pair.team.json')
  await dropOn(page.getByRole('main').getByRole('textbox').first(), file)
  await button(review, 'Save to presets').click()
  await expect(review).toBeHidden()
  expect((await call('presets.list', {}))[0]!.preset).toEqual(teamOf(2, 'Pair'))
  await expect(page.getByRole('list', { name: 'Attached files' })).toBeHidden()
})

test('a draft is edited, saved, exported and dragged to a new project', async ({ openApp }) => {
  const agents = [
    { key: 'lead', name: 'Lead', role: 'Bid lead', systemPrompt: 'You lead.' },
    { key: 'writer', name: 'Writer', role: 'Writer', systemPrompt: 'You write.', supervisorKey: 'lead' },
  ]
  const app = await openApp({ script: () => ({ text: JSON.stringify({ name: 'Bid team', agents }), usage: null }) })
  const { page, call } = app
  const dialog = dialogOf(page)
  await inSidebar(page, 'Presets').click()
  await button(page, 'Make with AI').click()
  await dialog.getByLabel('What should the team do?').fill('Write bids')
  await expectAccessible(page)
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(page.getByRole('region', { name: 'Drafts' })).toContainText('~$0.0')
  await expectAccessible(page)
  await button(page, 'Dismiss the draft').click()
  await button(page, 'Undo').click()
  await button(page, 'Review').click()
  await expectAccessible(page)

  await button(dialog, 'Overview').press('ArrowDown')
  await expectAccessible(page)
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  await expect(dialog.getByRole('list', { name: 'Agents' }).getByRole('button').first()).toBeFocused()
  await button(dialog, 'Add an agent').click()
  await page.keyboard.type('Pat')
  await dialog.getByLabel('Role', { exact: true }).fill('Pricer')
  await page.reload()
  await button(page, 'Review').click()
  expect(await call('presets.list', { search: 'bid' })).toEqual([])
  await button(dialog, 'Save to presets').click()
  await expect(page.getByRole('region', { name: 'Drafts' })).toBeHidden()
  await expectAccessible(page)

  await button(page, 'More for Bid team').click()
  const download = page.waitForEvent('download')
  await page.getByRole('menuitem', { name: 'Export…' }).click()
  const exported = readFileSync(await (await download).path(), 'utf8')
  expect((await download).suggestedFilename()).toBe('bid-team.team.json')
  expect(JSON.parse(exported).agents).toMatchObject([{ name: 'Writer' }, { name: 'Pat', role: 'Pricer' }])
  expect(exported).not.toContain('supervisorKey')

  await button(page, 'Bid team').dragTo(inSidebar(page, 'New project'))
  await button(dialog, 'Create project').click()
  await expect(dialog).toBeHidden()
  expect(await namesIn(app, (await call('projects.list', {}))[0]!.id)).toEqual(['Writer', 'Pat'])

  await button(page, 'Import or save team').click()
  await page.getByRole('menuitem', { name: 'Save current team…' }).click()
  await dialog.getByLabel('Team name').fill('Tender team')
  await page.keyboard.press('Enter')
  await expect(dialog).toBeHidden()
  expect((await call('presets.find', { name: 'Tender team' })).preset.agents).toHaveLength(2)
})

test('a review points to what is missing, and closing it by mistake loses nothing', async ({ openApp }) => {
  const { page, call, scratch } = await openApp()
  const dialog = dialogOf(page)
  await inSidebar(page, 'Presets').click()
  await dropOn(button(page, 'Data team'), writeFiles(join(scratch, 'crew'), CREW))
  await dialog.getByLabel('Team name').fill('Guides')
  await expectAccessible(page)
  await dialog.getByRole('button', { name: /^Plan/ }).click()
  await expectAccessible(page)
  await button(dialog, 'Create project').click()
  await expect(dialog.getByRole('alert')).toContainText('Fill in “City” first.')
  await dialog.getByLabel('City', { exact: true }).fill('Lisbon')
  await page.keyboard.press('Escape')
  await button(page, 'Undo').click()
  await expect(dialog.getByLabel('Team name')).toHaveValue('Guides')
  await button(dialog, 'Create project').click()
  await expect(dialog).toBeHidden()
  const projectId = (await call('projects.list', {}))[0]!.id
  expect((await call('agents.list', { projectId }))[0]!.role).toBe('Lisbon Scout')

  const file = join(writeFiles(scratch, { 'pair.team.json': teamOf(2) }), 'pair.team.json')
  await page.getByRole('tab', { name: 'Team' }).click()
  await dropOn(page.getByRole('textbox', { name: /^Message/ }), file)
  await button(dialog, 'Add 2 agents').click()
  await expect.poll(() => namesIn({ call }, projectId)).toHaveLength(4)
})

test('a generator’s form makes a project, whose plan is saved as another generator', async ({ openApp }) => {
  const { page, call } = await openApp()
  const dialog = dialogOf(page)
  await page.getByRole('button', { name: /^Article/ }).click()
  await expect(dialog).not.toContainText('{')
  await dialog.getByLabel('Topic').fill('urban bees')
  await expectAccessible(page)
  await button(dialog, 'Create project').click()
  await expect(page.getByRole('heading', { name: 'Article on urban bees' })).toBeVisible()

  await button(page, 'Project menu').click()
  await page.getByRole('menuitem', { name: /Save as generator/ }).click()
  await dialog.getByLabel('Name', { exact: true }).fill('Nature piece')
  await dialog.getByLabel('Words in the plan').fill('bees')
  await dialog.getByLabel('Ask for them as').fill('Animal')
  await expectAccessible(page)
  await button(dialog, 'Save').click()
  await expect(dialog).toBeHidden()
  await inSidebar(page, 'New project').click()
  await page.getByRole('button', { name: /^Nature piece/ }).click()
  await dialog.getByLabel('Animal').fill('foxes')
  await button(dialog, 'Create project').click()
  await expect.poll(async () => (await call('projects.list', {}))[0]!.title).toBe('Article on urban foxes')
})

test('a team whose plan is removed in the review still has its placeholders filled in', async ({ openApp }) => {
  const { page, call, scratch } = await openApp()
  const dialog = dialogOf(page)
  await inSidebar(page, 'Presets').click()
  await dropOn(button(page, 'Data team'), writeFiles(join(scratch, 'crew'), CREW))
  await dialog.getByLabel('City', { exact: true }).fill('Lisbon')
  await dialog.getByRole('button', { name: /^Plan/ }).click()
  await button(dialog, 'Remove Plan').click()
  await button(dialog, 'Create project').click()
  await expect(dialog).toBeHidden()
  const { id: projectId, tasksTotal } = (await call('projects.list', {}))[0]!
  expect([tasksTotal, (await call('agents.list', { projectId }))[0]!.role]).toEqual([0, 'Lisbon Scout'])
})

test('a form keeps what was typed, but not for an input that its plan no longer has', async ({ openApp }) => {
  const { page, call } = await openApp()
  const { id } = (await call('generators.list', {})).find(({ name }) => name === 'Article')!
  const typed = JSON.stringify({ topic: 'urban bees', gone: 'old' })
  await page.evaluate(`localStorage.setItem('generator:${id}', ${JSON.stringify(typed)})`)
  await page.getByRole('button', { name: /^Article/ }).click()
  await button(dialogOf(page), 'Create project').click()
  await expect(page.getByRole('heading', { name: 'Article on urban bees' })).toBeVisible()
})
