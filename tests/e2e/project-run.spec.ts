import { expectAccessible } from '../support/axe.ts'
import { expect, test } from '../support/e2e.ts'
import { planOf } from '../support/plans.ts'
import { openProjectScreen } from '../support/project-screen.ts'

test("a budget hold, a gate and a person's step are answered in place", async ({ openApp }) => {
  const app = await openApp({ script: ({ task }) => `The ${task} text` })
  const { page, server } = app
  const plan = planOf({ outline: { gate: 'Right outline?' }, quote: { assignee: 'me' }, draft: ['outline', 'quote'] })
  const { node, button, header, overview, inspector } = await openProjectScreen(app, { plan, budgetUsd: 0.001 })
  await expect(overview).toContainText('The budget may not be enough')
  await button('Start').click()

  await expect(header).toContainText('Budget reached')
  await overview.getByLabel('New budget').fill('1')
  await button('Raise and continue').click()
  await expect(node('outline')).toContainText('Needs you')
  await expectAccessible(page)

  await node('outline').click()
  await expect(inspector.getByRole('article')).toContainText('The outline text')
  await button('Approve').click()
  await expect(node('outline')).toContainText('Approved')
  await button('1 needs you').click()
  await overview.getByRole('article').getByRole('textbox').fill('They love it.')
  await button('Done').click()

  await button('Open the output').click()
  await expect(page.getByRole('tab', { name: /^Outputs/ })).toHaveAttribute('aria-selected', 'true')
  await expect(header).toContainText(/3\/3 tasks.* of \$1/)
  expect(server.calls.at(-1)?.prompt).toContain('They love it.')
})

test("text typed into a person's step outlives Delete and Undo, and a plan revision", async ({ openApp }) => {
  const plan = planOf({ quote: { assignee: 'me' }, other: { assignee: 'me', dependsOn: ['quote'] } })
  const tasks = [...plan.tasks, { key: 'extra', instructions: 'Add it.', dependsOn: ['quote'] }].map((task) => ({
    ...task,
    title: task.key,
  }))
  const app = await openApp({ script: ({ kind }) => (kind === 'plan' ? JSON.stringify({ ...plan, tasks }) : 'Text') })
  const { overview } = await openProjectScreen(app, { plan, start: true })
  const { id: projectId } = (await app.call('projects.list', {}))[0]!
  const answer = overview.getByRole('article').getByRole('textbox')
  await answer.fill('They love it.')

  await app.call('projects.delete', { projectId })
  await expect(answer).toBeHidden()
  await app.call('projects.restore', { projectId })
  await app.call('projects.continue', { projectId })
  await expect(answer).toHaveValue('They love it.')

  await app.call('plans.revise', { projectId, request: 'Add a task.' })
  await app.settled(projectId)
  await app.call('projects.start', { projectId })
  await expect(app.page.getByRole('main')).toContainText('extra')
  await expect(answer).toHaveValue('They love it.')
})

test('Continue raises a token cap that holds the project', async ({ openApp }) => {
  const app = await openApp({ env: { MUSTER_PRICE: '' } })
  const { button, header } = await openProjectScreen(app, { plan: planOf({ a: [] }), tokenCap: 1000, start: true })
  await expect(header).toContainText('Budget reached')
  await button('Continue').click()
  const dialog = app.page.getByRole('dialog')
  await dialog.getByLabel('Token cap').fill('50000')
  await dialog.getByRole('button', { name: 'Continue' }).click()
  await expect(dialog).toBeHidden()
  await expect(header).toContainText(/Done.*~\$/)
})

test('the budget Signal refuses a wrong amount, reads a decimal comma and takes the real price', async ({
  openApp,
}) => {
  const app = await openApp({ env: { MUSTER_PRICE: '' } })
  const { button, header } = await openProjectScreen(app, { plan: planOf({ a: [] }), budgetUsd: 0.01, start: true })
  const card = app.page.getByRole('article')
  await card.getByLabel('New budget').fill('-1')
  await button('Raise and continue').click()
  await expect(card.locator('input:invalid')).toHaveValue('-1')
  await card.getByLabel('New budget').fill('0,05')
  await button('Raise and continue').click()
  await expect(card).toContainText('pass the budget of $0.0500')
  await button('Give the real price').click()
  await card.getByLabel('Input', { exact: true }).fill('1')
  await card.getByLabel('Output').fill('2')
  await button('Save and continue').click()
  await expect(header).toContainText(/Done.* of \$0\.05/)
})

test("a view's shortcut takes the focus there, also in a narrow window", async ({ openApp }) => {
  const app = await openApp({ page: { viewport: { width: 900, height: 700 } } })
  const { main, graph, button } = await openProjectScreen(app, { plan: planOf({ a: [] }), start: true })
  await expect(button('Open the output')).toBeVisible()
  for (const [key, target] of [
    ['1', graph],
    ['2', main.getByRole('log')],
    ['3', main.getByRole('combobox', { name: 'File' })],
  ] as const) {
    await button('Project menu').focus()
    await app.page.keyboard.press(`ControlOrMeta+${key}`)
    await expect(target).toBeFocused()
  }
})

test('only an edit of a started task needs a pause, and Continue shows what is kept', async ({ openApp }) => {
  const slow = Promise.withResolvers<string>()
  const app = await openApp({ script: ({ task }) => (task === 'facts' ? slow.promise : 'Text') })
  const { page, server } = app
  const plan = planOf({ facts: [], draft: ['facts'] })
  const { node, button, header, inspector } = await openProjectScreen(app, { plan, start: true })
  await expect.poll(() => server.calls.length).toBe(1)

  await node('draft').click()
  await button('Edit the instructions').click()
  await inspector.getByRole('textbox', { name: 'Instructions' }).fill('Make it rhyme.')
  await button('Save').click()
  await expect(button('Edit the instructions')).toBeVisible()
  await node('facts').click()
  await button('Edit the instructions').click()
  await inspector.getByRole('textbox', { name: 'Instructions' }).fill('Find more.')
  await button('Save').click()
  await button('Pause and apply').click()
  await expect(header).toContainText('Paused')
  slow.resolve('Facts')
  await expect(button('Edit the instructions')).toBeVisible()

  await button('Continue').click()
  const preview = page.getByRole('dialog', { name: 'Continue this project' })
  await expect(preview.getByRole('region', { name: 'Kept' })).toContainText('facts')
  await expect(preview.getByRole('region', { name: 'Will run' })).toContainText('draft')
  await expectAccessible(page)
  await preview.getByRole('button', { name: 'Continue' }).click()
  await expect(header).toContainText('Done')
  expect(server.calls.map(({ task }) => task)).toEqual(['facts', 'draft'])
  expect(server.calls[1]?.prompt).toContain('Make it rhyme.')
})

test('the trace follows a run, opens failures, filters, and pages back to its start', async ({ openApp }) => {
  const notes = Array.from({ length: 170 }, (_, n) => ({
    name: 'files_write',
    input: { path: `work/${n}.md`, content: 'A note' },
  }))
  const app = await openApp({
    script({ task, turn }) {
      if (turn > 0) return `Finished ${task}`
      return task === 'notes'
        ? { text: 'At the very start', calls: notes }
        : { calls: [{ name: 'files_read', input: { path: 'gone.md' } }] }
    },
  })
  const { page } = app
  const plan = planOf({ notes: { role: 'researcher' }, draft: { role: 'writer', dependsOn: ['notes'] } })
  const { main, button, inspector } = await openProjectScreen(app, { plan })
  const log = main.getByRole('log')
  async function choose(filter: string, option: string) {
    await main.getByRole('combobox', { name: filter }).click()
    await page.getByRole('option', { name: option }).click()
  }

  await main.getByRole('tab', { name: 'Trace' }).click()
  await expect(main.getByRole('searchbox')).toBeVisible()
  await expect(button('Clear')).toBeHidden()
  await button('Start').click()
  await expect(log.getByText(/^Done\. 2 of 2 tasks/)).toBeInViewport()
  await expect(log.getByRole('button', { expanded: true })).toHaveText(/Failed.*gone\.md/)
  await expectAccessible(page)

  await choose('Agent', 'Writer')
  await expect(log).not.toContainText('Finished notes')
  await choose('Type', 'Messages')
  await expect(log.getByText(/gone|Finished/)).toHaveText(['Finished draft'])
  await button('Clear').click()
  await main.getByRole('searchbox').fill('WORK/42.md')
  await expect(log.getByRole('button', { name: /work\// })).toHaveText([/^Wrote work\/42\.md/])
  await main.getByRole('searchbox').fill('')

  await log.getByRole('button', { name: 'notes', exact: true }).last().click()
  await inspector.getByRole('button', { name: 'Show in trace' }).click()
  await expect(log).not.toContainText('Finished draft')
  await expect(log).toContainText('Finished notes')
  await expect(async () => {
    await log.press('Home')
    await expect(log.getByText('At the very start')).toBeVisible({ timeout: 500 })
  }).toPass()
  await button('Latest').click()
  await expect(log.getByText('Finished notes')).toBeInViewport()
})
