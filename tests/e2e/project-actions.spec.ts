import { fileURLToPath } from 'node:url'
import { expect, test } from '../support/e2e.ts'
import { type Scripted, useTool } from '../support/model-server.ts'
import { planOf } from '../support/plans.ts'
import { openProjectScreen } from '../support/project-screen.ts'

test('a failed plan is asked for again, and the menu cancels, copies and deletes the project', async ({ openApp }) => {
  let planner = 'I would rather not.'
  let reply: Scripted | Promise<string> = new Promise(() => {})
  const app = await openApp({ script: ({ kind }) => (kind === 'plan' ? planner : reply) })
  const { page } = app
  const { main, header, node, button } = await openProjectScreen(app, { brief: 'Plan an offsite.' })
  async function choose(name: string) {
    await button('Project menu').click()
    await page.getByRole('menuitem', { name }).click()
  }

  await expect(main).toContainText('Planning failed')
  await button('Continue').click()
  await expect(page.getByRole('dialog')).toContainText('never spends more')
  await expect(page.getByRole('dialog')).not.toContainText('No cost')
  planner = JSON.stringify(planOf({ agenda: [] }))
  await page.getByRole('dialog').getByRole('button', { name: 'Continue' }).click()
  await button('Start').click()
  await expect(header).toContainText('Running')
  await choose('Cancel the run')
  await expect(header).toContainText('Cancelled')

  reply = { text: 'The agenda', usage: null }
  await choose('Run again')
  await page.getByRole('dialog').getByRole('button', { name: 'Run', exact: true }).click()
  await expect(header).toContainText('Done')
  await expect(node('agenda')).toContainText('~$')
  await choose('Duplicate')
  await expect(header).toContainText(/\(copy\).*Ready to start/)
  await choose('Delete')
  await expect(page.getByRole('link', { name: /\(copy\)/ })).toBeHidden()
  await button('Undo').click()
  await expect(header).toContainText('(copy)')
})

test('a remembered approval is revoked, and a gate shows the files that it is about', async ({ openApp }) => {
  const app = await openApp({
    script: ({ turn }) =>
      turn === 0 ? useTool('files_write', { path: 'offer.md', content: 'Ten percent off' }) : 'See it.',
  })
  const { page, call } = app
  const { projectId, main, overview, button } = await openProjectScreen(app, {
    plan: planOf({ offer: { gate: 'Send?' } }),
  })
  const [agent] = await call('agents.list', { projectId })
  await call('chats.update', { chatId: agent!.id, policy: 'changes' })
  await button('Start').click()
  await button('Always allow in this project').click()

  await expect(overview.getByRole('region', { name: 'offer.md' })).toContainText('Ten percent off')
  await button('offer.md').click()
  await expect(main.getByRole('button', { name: 'Download' })).toBeVisible()

  await button('Project menu').click()
  await page.getByRole('menuitem', { name: 'Project settings' }).click()
  await page.getByRole('button', { name: /^Revoke/ }).press('Enter')
  await expect.poll(() => call('grants.list', { projectId })).toEqual([])
  await expect(page.getByRole('region', { name: 'Remembered approvals' })).toBeFocused()
})

test('typed text outlives Delete and Undo, and a project is exported, deleted for good and imported', async ({
  openApp,
}) => {
  const app = await openApp({ script: () => 'Text.' })
  const { page, call } = app
  const { projectId, header, button } = await openProjectScreen(app, {
    plan: planOf({ sign: { assignee: 'me' } }),
    attachments: [fileURLToPath(import.meta.url)],
    start: true,
  })
  async function choose(name: string, menu = 'Project menu') {
    await button(menu).click()
    await page.getByRole('menuitem', { name }).click()
  }
  const answer = page.getByRole('textbox', { name: 'Write the result' })
  await answer.fill('Half an answer')
  await choose('Delete')
  await button('Undo').click()
  await expect(header).toContainText('Cancelled')
  await call('projects.continue', { projectId })
  await expect(answer).toHaveValue('Half an answer')

  const downloading = page.waitForEvent('download')
  await choose('Export project')
  const archive = await (await downloading).path()
  await choose('Delete')
  await page.getByRole('link', { name: 'Trash' }).click()
  await button('Empty trash').click()
  await page.getByRole('dialog').getByRole('button', { name: 'Delete for good' }).click()
  await expect(page.getByText('The trash is empty')).toBeVisible()

  await page.getByRole('link', { name: 'New project' }).click()
  const choosing = page.waitForEvent('filechooser')
  await button('Import a project').click()
  await (await choosing).setFiles(archive)
  await expect(answer).toBeVisible()
  await page.getByRole('tab', { name: 'Outputs' }).click()
  await page.getByRole('list', { name: 'Inputs' }).getByText('project-actions.spec.ts').click()
  await choose('Remove', 'More for this file')
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click()
  await expect(page.getByText('Drop files here', { exact: true })).toBeVisible()
  await page.evaluate("location.hash = '#/settings/general'")
  await expect(page.getByRole('region', { name: 'Disk use' })).toContainText(/Plans, chats and versions[\d.]+ [kM]B/)

  const [imported] = await call('projects.list', {})
  await page.getByRole('link', { name: /Test plan/ }).click()
  await call('projects.delete', { projectId: imported!.id })
  await call('trash.empty', {})
  await expect(button('Import a project')).toBeVisible()
  await expect(page.getByRole('link', { name: /Test plan/ })).toBeHidden()
})
