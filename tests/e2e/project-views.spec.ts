import { expect, test } from '../support/e2e.ts'
import { useTool } from '../support/model-server.ts'
import { planOf } from '../support/plans.ts'
import { openProjectScreen } from '../support/project-screen.ts'

const NARROW = { viewport: { width: 900, height: 640 } }
/** A zoomed box is measured with a rounding error. */
const WHOLE = { ratio: 0.999 }
const plan = planOf({ facts: [], draft: ['facts'], paper: ['draft'], sums: ['draft'] })

test('one selection is shared by all four views, and each stays usable at 900 px', async ({ openApp }) => {
  const app = await openApp({ page: NARROW })
  const { page } = app
  const { main, header, node, button, inspector } = await openProjectScreen(app, { plan, start: true })
  const title = inspector.getByRole('heading', { level: 2 })
  await expect(header).toContainText('Done')

  for (let step = 0; step < 4; step++) await button('Zoom in').click()
  await main.getByRole('application').focus()
  for (const key of ['ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowDown']) await page.keyboard.press(key)
  await expect(title).toHaveText('sums')
  await expect(node('sums')).toBeInViewport(WHOLE)

  await main.getByRole('tab', { name: 'Trace' }).click()
  await expect(main.getByRole('log')).toContainText('Delivered sums.md')
  await expect(title).toHaveText('sums')

  await main.getByRole('tab', { name: 'Outputs' }).click()
  await expect(main.getByRole('combobox', { name: 'File' })).toHaveText('sums.md')
  await main.getByRole('combobox', { name: 'File' }).click()
  await page.getByRole('option', { name: 'paper.md' }).click()
  await expect(title).toHaveText('paper')
  await main.getByRole('tab', { name: 'Receipt' }).click()
  await main
    .getByRole('region', { name: 'Work and cost' })
    .getByRole('button', { name: /^facts/ })
    .click()
  await expect(title).toHaveText('facts')

  await main.getByRole('tab', { name: 'Team' }).click()
  const message = main.getByRole('textbox', { name: /^Message/ })
  await expect(message).toBeInViewport(WHOLE)
  expect((await message.boundingBox())!.width).toBeGreaterThan(300)
  await expect(title).toHaveText('facts')

  await main.getByRole('tab', { name: 'Graph' }).click()
  await expect(node('facts')).toBeInViewport(WHOLE)
})

test('the keyboard starts in the graph, and goes into the inspector and back', async ({ openApp }) => {
  const app = await openApp()
  const { page } = app
  const { graph, inspector, task } = await openProjectScreen(app, { plan })
  const gate = inspector.getByRole('textbox', { name: 'Gate' })

  await expect(graph).toBeFocused()
  await page.keyboard.press('ArrowRight')
  await expect(inspector).toContainText('Do facts.')
  await page.keyboard.press('Enter')
  await page.keyboard.press('Tab')
  await expect(inspector.getByRole('button', { name: /^Status/ })).toBeFocused()

  await gate.fill('Never mind')
  await page.keyboard.press('Escape')
  await expect(gate).toHaveValue('')
  await page.keyboard.press('Escape')
  await expect(inspector).toBeHidden()
  await expect(graph).toBeFocused()
  expect((await task('facts')).gate).toBeNull()
})

test('the side pane keeps the width that it was given, not one that a small window forced', async ({ openApp }) => {
  const app = await openApp({ page: { viewport: { width: 1600, height: 900 } } })
  const { page } = app
  const { overview } = await openProjectScreen(app, { plan })
  const width = async () => Math.round((await overview.boundingBox())!.width)
  await expect.poll(width).toBe(400)
  await page.getByRole('separator', { name: 'Resize the inspector' }).press('ArrowLeft')
  await expect.poll(width).toBeGreaterThan(400)
  const given = await width()

  await page.setViewportSize(NARROW.viewport)
  await expect.poll(width).toBeLessThan(400)
  await page.setViewportSize({ width: 1600, height: 900 })
  await page.reload()
  await expect.poll(width).toBe(given)
})

test('a call that waits for approval is shown as waiting, and as made only once it is', async ({ openApp }) => {
  const app = await openApp({
    script: ({ turn }) => (turn === 0 ? useTool('files_write', { path: 'offer.md', content: 'Cheap' }) : 'See it.'),
  })
  const { page, call } = app
  const { projectId, main, button } = await openProjectScreen(app, { plan: planOf({ offer: [] }) })
  const [agent] = await call('agents.list', { projectId })
  await call('chats.update', { chatId: agent!.id, policy: 'changes' })
  await main.getByRole('tab', { name: 'Trace' }).click()
  await button('Start').click()

  const line = main.getByRole('log').getByRole('button', { name: /offer\.md/ })
  await expect(line).toHaveAccessibleName('Needs you: Write offer.md')
  await expect(page.getByRole('link', { name: /Test plan/ }).getByText('Needs you')).toBeVisible()
  await button('Allow once').click()
  await expect(line).toHaveAccessibleName(/^Wrote offer\.md/)
})

test('the trace stays at its end through bursts of lines, until the user scrolls up', async ({ openApp }) => {
  const last = Promise.withResolvers<string>()
  const app = await openApp({ script: ({ task }) => (task === 'last' ? last.promise : `Finished ${task}`) })
  const keys = Array.from({ length: 96 }, (_, n) => `t${n}`)
  const wide = planOf({ ...Object.fromEntries(keys.map((key) => [key, []])), join: keys, last: ['join'] })
  const { main, header, button } = await openProjectScreen(app, { plan: wide, concurrency: 32 })
  const log = main.getByRole('log')
  await main.getByRole('tab', { name: 'Trace' }).click()
  await button('Start').click()
  await expect(log.getByText('Finished join')).toBeInViewport()

  await log.hover()
  await app.page.mouse.wheel(0, -1000)
  await expect(button('Latest')).toBeVisible()
  last.resolve('The end')
  await expect(header).toContainText('Done')
  await expect(log.getByText('Finished join')).not.toBeInViewport()
  await button('Latest').click()
  await expect(log.getByText(/^Done\. 98 of 98/)).toBeInViewport()
})
