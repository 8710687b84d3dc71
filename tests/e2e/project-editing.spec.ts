import type { Locator, Page } from 'playwright'
import { expectAccessible } from '../support/axe.ts'
import { expect, test } from '../support/e2e.ts'
import { planOf } from '../support/plans.ts'
import { openProjectScreen } from '../support/project-screen.ts'

async function middleOf(locator: Locator) {
  const { x, y, width, height } = (await locator.boundingBox())!
  return { x: x + width / 2, y: y + height / 2 }
}

async function connect(page: Page, from: Locator, to: Locator) {
  await from.hover()
  await from.locator('..').locator('.source').hover()
  await page.mouse.down()
  const { x, y } = await middleOf(to)
  await page.mouse.move(x, y, { steps: 4 })
  await page.mouse.up()
}

test('the graph is edited by pointer, a cycle is refused, and removals can be undone', async ({ openApp }) => {
  const app = await openApp({ page: { viewport: { width: 1600, height: 900 } } })
  const { page } = app
  const plan = planOf({ facts: [], draft: { dependsOn: ['facts'], gate: 'Good?' }, polish: ['draft'], quote: [] })
  const { node, button, task, overview, inspector } = await openProjectScreen(app, { plan })
  const dependsOn = (key: string) => expect.poll(async () => (await task(key)).dependsOn)
  await expect(overview).toContainText(/About \$[\d.]+ to \$/)

  const [facts, draft] = [await middleOf(node('facts')), await middleOf(node('draft'))]
  await page.mouse.click((facts.x + draft.x) / 2, (facts.y + draft.y) / 2)
  await button('Remove dependency').click()
  await dependsOn('draft').toEqual([])
  await button('Undo').click()
  await dependsOn('draft').toEqual(['facts'])
  await expect.poll(() => middleOf(node('draft'))).toEqual(draft)

  await connect(page, node('polish'), node('facts'))
  await expect(page.getByText(/would form a cycle: .*polish → facts/)).toBeVisible()
  await connect(page, node('quote'), node('polish'))
  await dependsOn('polish').toEqual(['draft', 'quote'])

  await node('draft').click()
  await page.keyboard.press('Delete')
  await expect(node('draft')).toBeHidden()
  await button('Undo').click()
  await dependsOn('polish').toEqual(['draft', 'quote'])
  expect(await task('draft')).toMatchObject({ gate: 'Good?', dependsOn: ['facts'] })

  await node('polish').click()
  await button('Add task').click()
  await page.getByRole('textbox', { name: 'Title' }).fill('Sign off')
  await page.getByRole('textbox', { name: 'Instructions' }).fill('Sign it.')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(inspector.getByRole('heading', { name: 'Sign off' })).toBeVisible()
  await dependsOn('sign-off').toEqual(['polish'])

  await connect(page, node('Sign off'), page.getByRole('tab', { name: 'Trace' }))
  await expect(page.getByRole('checkbox', { name: 'Wait for “Sign off”' })).toBeChecked()
})

test('the inspector changes a task, and a changed output reruns only what follows', async ({ openApp }) => {
  const app = await openApp({ script: ({ prompt }) => (prompt.includes('Corrected') ? 'Second' : 'First') })
  const { page, server } = app
  const plan = planOf({ facts: [], draft: ['facts'], other: [] })
  const { node, button, task, inspector, header } = await openProjectScreen(app, { plan, start: true })
  await expect(header).toContainText('Done')

  await node('facts').click()
  await button('Edit the output').click()
  await inspector.getByRole('textbox', { name: 'Output' }).fill('Corrected')
  await button('Save').click()
  await expect(node('draft')).toContainText('Out of date')
  await expectAccessible(page)
  await button('Rerun what changed').click()
  await expect(page.getByRole('region', { name: 'Will run' }).getByRole('listitem')).toHaveText(['draft'])
  await button('Rerun').click()
  await expect.poll(async () => (await task('draft')).output).toBe('Second')
  await expect(header).toContainText('Done')
  expect(server.calls.slice(3).map((call) => call.task)).toEqual(['draft'])

  await node('other').click()
  await inspector.getByRole('button', { name: 'other', exact: true }).click()
  await page.keyboard.type('Call Ann\n')
  await inspector.getByRole('button', { name: /^Status/ }).click()
  await page.getByRole('menuitem', { name: 'Do it again' }).click()
  await inspector.getByRole('combobox', { name: 'Assignee' }).click()
  await page.getByRole('option', { name: 'Someone else' }).click()
  await page.getByRole('textbox', { name: 'Name' }).fill('Ann')
  await button('Assign').click()
  await button('Add a task to wait for').click()
  await page.getByRole('option', { name: 'facts' }).click()
  await inspector.getByRole('textbox', { name: 'Gate' }).fill('Agreed?')
  await button('Add a due date').click()
  await inspector.getByLabel('Due date').fill('2031-05-06')
  await button('Edit the instructions').click()
  await inspector.getByRole('textbox', { name: 'Instructions' }).fill('Ask her.')
  await button('Save').click()
  await expect
    .poll(() => task('other'))
    .toMatchObject({
      title: 'Call Ann',
      status: 'pending',
      person: 'Ann',
      dependsOn: ['facts'],
      gate: 'Agreed?',
      due: '2031-05-06',
      instructions: 'Ask her.',
    })
})

test('the graph and the list work by keyboard, and the project is renamed, set up, deleted and restored', async ({
  openApp,
}) => {
  const app = await openApp()
  const { page, call } = app
  const plan = planOf({ root: [], upper: ['root'], lower: ['root'] })
  const { graph, node, button, inspector, header, main, projectId } = await openProjectScreen(app, { plan })
  async function press(key: string, title: string) {
    await page.keyboard.press(key)
    await expect(inspector.getByRole('heading', { level: 2 })).toHaveText(title)
  }

  await graph.focus()
  await press('ArrowRight', 'root')
  await press('ArrowRight', 'upper')
  await press('ArrowDown', 'lower')
  await expect(node('lower')).toBeInViewport({ ratio: 1 })
  await button('Show as a list').press('Enter')
  await page.keyboard.press('Tab')
  await expect(main.getByRole('option', { selected: true })).toContainText('lower')
  await press('ArrowUp', 'upper')
  await press('Home', 'root')
  await expectAccessible(page)
  await page.keyboard.press('Escape')
  await expect(inspector).toBeHidden()

  await header.getByRole('button', { name: 'Test plan' }).press('Enter')
  await page.keyboard.type('Renamed\n')
  await button('Project menu').press('Enter')
  await page.getByRole('menuitem', { name: 'Project settings' }).press('Enter')
  await page.getByLabel('Instructions for every agent').fill('Be brief.')
  await page.getByLabel('Budget', { exact: true }).fill('2.5')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(header).toContainText('of $2.50')
  expect(await call('projects.get', { projectId })).toMatchObject({ title: 'Renamed', instructions: 'Be brief.' })

  await call('projects.delete', { projectId })
  await expect(main).toContainText('This project is in the trash')
  await expect(button('Add task')).toBeHidden()
  await button('Restore').click()
  await expect(button('Start')).toBeVisible()
})
