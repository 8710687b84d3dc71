// Every view, state and dialog of the shell and the project screen, held against all of axe's rules.
import type { Locator, Page } from 'playwright'
import { expectAccessible } from '../support/axe.ts'
import { expect, test } from '../support/e2e.ts'
import { PASSED, useTool } from '../support/model-server.ts'
import { planOf } from '../support/plans.ts'
import { openProjectScreen } from '../support/project-screen.ts'

const never = new Promise<string>(() => {})

async function check(shown: Locator) {
  await expect(shown).toBeVisible()
  await expectAccessible(shown.page())
}

/** Checks the dialog, menu or list that has just opened, and closes it. */
async function checkLayer(page: Page, role: 'dialog' | 'menu' | 'listbox', content: string) {
  const layer = page.getByRole(role).filter({ hasText: content })
  await check(layer)
  await page.keyboard.press('Escape')
  await expect(layer).toBeHidden()
}

test('a plan, with its empty views and its menus', async ({ openApp }) => {
  const app = await openApp()
  const { page } = app
  const plan = planOf({ facts: { gate: 'Good?' }, draft: ['facts'], other: [] })
  const { main, overview, inspector, node, button } = await openProjectScreen(app, { plan })
  await expect(overview).toContainText('About $')
  await check(node('facts'))
  await node('draft').click()
  await check(inspector.getByText('Do draft.'))
  await button('Add a task to wait for').click()
  await checkLayer(page, 'dialog', 'other')
  await inspector.getByRole('combobox', { name: 'Assignee' }).click()
  await check(page.getByRole('listbox'))
  await page.getByRole('option', { name: 'Someone else' }).click()
  await checkLayer(page, 'dialog', 'Assign to a person')
  await button('Add task').click()
  await checkLayer(page, 'dialog', 'Add a task')
  await button('Show as a list').click()
  await check(main.getByRole('option', { name: /facts/ }))
  await main.getByRole('tab', { name: 'Outputs' }).click()
  await check(main.getByText('No outputs yet'))
})

test("the shell's dialogs, the trash, and a project that is missing", async ({ openApp }) => {
  const app = await openApp()
  const { page } = app
  const { main, button } = await openProjectScreen(app, { plan: planOf({ facts: [] }) })
  await button('Project menu').click()
  await check(page.getByRole('menu'))
  await page.getByRole('menuitem', { name: 'Project settings' }).click()
  await checkLayer(page, 'dialog', 'Remembered approvals')
  await page.keyboard.press('ControlOrMeta+k')
  await checkLayer(page, 'dialog', 'Test plan')
  await page.keyboard.press('ControlOrMeta+/')
  await checkLayer(page, 'dialog', 'Keyboard shortcuts')
  const row = page.getByRole('link', { name: /Test plan/ })
  await row.press('F2')
  await checkLayer(page, 'dialog', 'Rename project')
  await page.getByRole('link', { name: 'Trash' }).click()
  await check(main.getByText('The trash is empty'))
  await row.press('Delete')
  await check(main.getByRole('link', { name: 'Test plan' }))
  await page.evaluate(`location.hash = '#/project/gone'`)
  await check(main.getByRole('alert'))
})

test('planning, and a run with each kind of Signal', async ({ openApp }) => {
  const replies = {
    write: useTool('files_write', { path: 'a.md', content: 'Text' }),
    ask: useTool('ask_user', { question: 'Where?' }),
    gated: 'Text',
    refused: { status: 401, text: 'No key' },
  }
  const app = await openApp({ script: ({ task }) => replies[task as keyof typeof replies] ?? never })
  const { call } = app
  const { main, overview, inspector, node, button } = await openProjectScreen(app, { brief: 'Plan an offsite.' })
  await check(main.getByText('Working out the plan'))

  const plan = planOf({ write: [], ask: [], gated: { gate: 'Good?' }, mine: { assignee: 'me' }, slow: [] })
  const { projectId } = await openProjectScreen(app, { plan, concurrency: 5 })
  for (const { id } of await call('agents.list', { projectId }))
    await call('chats.update', { chatId: id, policy: 'changes' })
  await button('Start').click()
  await expect(overview.getByRole('article')).toHaveCount(4)
  await check(overview)
  await node('slow').click()
  await main.getByRole('tab', { name: 'Trace' }).click()
  await expect(inspector).toContainText('Writing now')
  await check(main.getByRole('log').getByText('Write a.md'))

  await openProjectScreen(app, { plan: planOf({ refused: [] }), start: true })
  await check(overview.getByRole('article', { name: /^No connection/ }))
  await openProjectScreen(app, { plan: planOf({ dear: [] }), start: true, budgetUsd: 0.001 })
  await check(overview.getByRole('article', { name: /^Budget reached/ }))
})

test('a run that ended with a failure, its spend and its outputs', async ({ openApp }) => {
  const app = await openApp({
    page: { viewport: { width: 900, height: 640 } },
    script({ kind, task }) {
      if (kind === 'review') return PASSED
      return task === 'broken' ? { status: 400, text: 'Refused' } : 'Item,Cost\nParts,12'
    },
  })
  const { page } = app
  const plan = planOf({ broken: [], blocked: ['broken'], sums: { output: 'sums.csv' } })
  const { main, header, inspector, button } = await openProjectScreen(app, { plan, start: true, review: true })
  await button('Show the task').click()
  await check(inspector.getByRole('alert'))
  await button('Continue').click()
  await checkLayer(page, 'dialog', 'Will run')
  await header.getByRole('button', { name: /of \$5/ }).click()
  await checkLayer(page, 'dialog', 'Tokens in')
  await button('Open the output').click()
  await check(main.getByRole('cell', { name: 'Parts' }))
  await main.getByRole('tab', { name: 'Receipt' }).click()
  await check(main.getByRole('region', { name: 'Checks' }))
  await main.getByRole('tab', { name: 'Versions' }).click()
  await button('Ask for changes').click()
  await check(main.getByRole('combobox', { name: 'Version' }))
})
