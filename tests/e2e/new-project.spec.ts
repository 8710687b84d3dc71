import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Route } from 'playwright'
import { expectAccessible } from '../support/axe.ts'
import { dropOn } from '../support/drop.ts'
import { expect, test } from '../support/e2e.ts'
import { startModelServer, useTool } from '../support/model-server.ts'

const PLAN = { title: 'Offsite', tasks: [{ key: 'write', instructions: 'Write it.' }] }

test('a first run finds a local server, tests its model and offers an example', async ({ openApp }) => {
  const ollama = await startModelServer(
    ({ tools }) => (tools.length > 0 ? useTool('get_weather', { city: 'Paris' }) : 'No idea.'),
    { '/api/ps': { models: [{ name: 'scripted', context_length: 4096 }] } },
  )
  try {
    const { page, call } = await openApp({ connected: false, env: { MUSTER_LOCAL_SERVERS: ollama.url } })
    await expect(page.getByRole('button', { name: /Use Ollama/ })).toContainText('Found on this computer')
    await expectAccessible(page)
    await page.getByRole('button', { name: /Use Ollama/ }).click()
    await expect(page.getByRole('option', { name: /scripted/ })).toContainText('Free')
    await page.keyboard.press('ArrowDown')
    await page.keyboard.press('Enter')

    await expect(page.getByRole('textbox', { name: 'Brief' })).toBeFocused()
    expect((await call('settings.get', {})).model).toMatchObject({ model: 'scripted' })
    expect(ollama.calls).toEqual([])
    await page.getByRole('button', { name: 'Test' }).click()
    await expect(page.getByText('Can use tools')).toBeVisible()
    await expect(page.getByText('Failed to write plans')).toBeVisible()
    await expect(page.getByText(/Its context is 4,096 tokens.*OLLAMA_CONTEXT_LENGTH/)).toBeVisible()
    await page.getByRole('button', { name: /Try an example/ }).click()
    await expect(page.getByRole('textbox', { name: 'Brief' })).toHaveValue(/offsite/)

    await page.getByRole('textbox', { name: 'Brief' }).clear()
    await page.getByRole('button', { name: /Try the sample files/ }).click()
    await expect(page.getByRole('textbox', { name: 'Brief' })).toHaveValue(/three printer offers/)
    await expect(page.getByText('pages-last-year.csv')).toBeVisible()
    await expectAccessible(page)
  } finally {
    await ollama.close()
  }
})

test('a wrong address is explained in set-up, and leaves nothing behind once corrected', async ({ openApp }) => {
  const { page, call, server } = await openApp({ connected: false })
  const gone = await startModelServer(() => '')
  await gone.close()
  await page.getByRole('button', { name: /Connect to a server/ }).click()
  await page.getByLabel('Address').fill(gone.url)
  await page.getByLabel('API key').fill('sk-test-secret')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText(new URL(gone.url).host)
  await expectAccessible(page)
  expect((await call('connections.list', {})).connections).toEqual([])

  await page.getByLabel('Address').fill(server.url)
  await page.keyboard.press('Enter')
  await page.getByRole('combobox', { name: 'Search models' }).fill('unlisted-model')
  await page.getByRole('option', { name: 'Use “unlisted-model”' }).click()
  await expect(page.getByRole('button', { name: 'Model: unlisted-model' })).toBeVisible()
  expect((await call('connections.list', {})).connections).toMatchObject([{ baseUrl: server.url, hasKey: true }])
  expect(await page.evaluate('JSON.stringify(localStorage)')).not.toContain('sk-test-secret')
})

test('set-up stops waiting for a list of models, and keeps nothing of that connection', async ({ openApp }) => {
  const { page, call, server } = await openApp({ connected: false })
  const listing = Promise.withResolvers<Route>()
  await page.route('**/api/call/models.list', listing.resolve)
  await page.getByRole('button', { name: /Connect to a server/ }).click()
  await page.getByLabel('Address').fill(server.url)
  await page.keyboard.press('Enter')
  const held = await listing.promise
  await page.getByRole('button', { name: 'Cancel' }).click()
  await expect(page.getByLabel('Address')).toBeFocused()
  await expect.poll(async () => (await call('connections.list', {})).connections).toEqual([])
  await held.continue()

  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: /Use an API key/ }).click()
  await page.getByLabel('API key').fill('sk-ant-not-a-key')
  await expect(page.getByRole('combobox', { name: 'Provider' })).toHaveText('Anthropic')
  await expectAccessible(page)
})

test('a preset with a form of its own keeps the files and the budget chosen beside the brief', async ({ openApp }) => {
  const { page, call, scratch } = await openApp()
  writeFileSync(join(scratch, 'offer.txt'), 'An offer')
  await dropOn(page.getByRole('textbox', { name: 'Brief' }), join(scratch, 'offer.txt'))
  await expect(page.getByRole('button', { name: 'Remove offer.txt' })).toBeVisible()
  await page.getByRole('button', { name: 'More options' }).click()
  await expectAccessible(page)
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: 'Budget: $5' }).click()
  await page.getByLabel('Budget for this project').fill('0.75')
  await page.keyboard.press('Escape')
  await page.getByRole('combobox', { name: 'Team' }).click()
  await page.getByRole('option', { name: 'Decision review' }).click()
  await page.getByLabel('The proposal').fill('Take the offer')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(page).toHaveURL(/#\/project\//)
  const projectId = (await call('projects.list', {}))[0]!.id
  expect((await call('projects.get', { projectId })).budgetUsd).toBe(0.75)
  expect(await call('files.list', { projectId })).toMatchObject([{ path: 'inputs/offer.txt' }])
})

test('a brief keeps its text, files and choices over a reload, and makes the project with them', async ({
  openApp,
}) => {
  const { page, call, settled, scratch } = await openApp({ script: () => JSON.stringify(PLAN) })
  const brief = page.getByRole('textbox', { name: 'Brief' })
  await brief.fill('Plan our offsite.')
  mkdirSync(join(scratch, 'notes'))
  for (const path of ['notes/venues.txt', 'wrong.txt']) writeFileSync(join(scratch, path), 'Lisbon')
  const held = Promise.withResolvers<Route>()
  await page.route('**/api/upload', held.resolve)
  const session = await page.context().newCDPSession(page)
  const data = { items: [], files: [join(scratch, 'notes'), join(scratch, 'wrong.txt')], dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', { type, x: 700, y: 250, data })
  }
  const upload = await held.promise
  await brief.press('ControlOrMeta+Enter')
  await expect(page.getByRole('alert')).toContainText('Files are still being copied.')
  await upload.continue()
  await page.getByRole('button', { name: 'Remove wrong.txt' }).click()
  await page.getByRole('button', { name: 'Budget: $5' }).click()
  await page.getByLabel('Budget for this project').fill('0.75')
  await expectAccessible(page)
  await page.keyboard.press('Escape')
  await page.getByRole('combobox', { name: 'Team' }).click()
  await page.getByRole('option', { name: 'Starter team' }).click()

  await page.reload()
  await expect(page.getByRole('combobox', { name: 'Team' })).toHaveText('Starter team')
  await brief.press('ControlOrMeta+Enter')
  await expect(page).toHaveURL(/#\/project\//)
  const [listed] = await call('projects.list', {})
  const project = await settled(listed!.id)
  expect(project).toMatchObject({ brief: 'Plan our offsite.', budgetUsd: 0.75, status: 'draft' })
  expect(await call('files.list', { projectId: project.id })).toMatchObject([{ path: 'inputs/notes/venues.txt' }])
  expect(readFileSync(join(project.folder, 'inputs/notes/venues.txt'), 'utf8')).toBe('Lisbon')
  expect((await call('agents.list', { projectId: project.id })).map(({ name }) => name)).toContain('Coordinator')

  await page.getByRole('link', { name: 'New project' }).click()
  await expect(brief).toHaveValue('')
  await expect(page.getByRole('button', { name: 'Budget: $5' })).toBeVisible()
})

test("a draft's uploaded file is still there after a restart", async ({ openApp }, { outputDir }) => {
  const home = join(outputDir, 'home')
  const first = await openApp({ home })
  writeFileSync(join(first.scratch, 'venues.txt'), 'Lisbon')
  await expect(first.page.getByRole('textbox', { name: 'Brief' })).toBeVisible()
  const session = await first.page.context().newCDPSession(first.page)
  const data = { items: [], files: [join(first.scratch, 'venues.txt')], dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', { type, x: 700, y: 250, data })
  await expect(first.page.getByRole('button', { name: 'Remove venues.txt' })).toBeVisible()
  const { attachments } = JSON.parse(await first.page.evaluate(() => localStorage.getItem('new-project')!))
  await first.close()

  const { call } = await openApp({ home })
  const { folder } = await call('projects.create', { plan: PLAN, attachments })
  expect(readFileSync(join(folder, 'inputs/venues.txt'), 'utf8')).toBe('Lisbon')
})

test('a project also starts from a plan file, as a team or as a chat', async ({ openApp }) => {
  const { page, call, scratch } = await openApp()
  async function openPlan(text: string) {
    writeFileSync(join(scratch, 'plan.yaml'), text)
    const chooser = page.waitForEvent('filechooser')
    await page.getByRole('button', { name: 'Open a plan file' }).click()
    await (await chooser).setFiles(join(scratch, 'plan.yaml'))
  }
  await openPlan('tasks: [{ key: a, instructions: Go., depends_on: [b] }]')
  await expect(page.getByText(/depends_on/).first()).toBeVisible()
  await openPlan('title: On {topic}\ninputs: { topic: { label: Topic } }\ntasks: [{ key: a, instructions: Go. }]')
  await page.getByLabel('Topic').fill('bees')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(page).toHaveTitle('On bees – Muster')

  for (const name of ['Talk to a team', 'Start a plain chat']) {
    await page.getByRole('link', { name: 'New project' }).click()
    await page.getByRole('button', { name }).click()
    await expect(page).toHaveURL(/\/team/)
  }
  const [chat, team] = await call('projects.list', {})
  expect(chat!.mode).toBe('chat')
  expect(await call('agents.list', { projectId: team!.id })).toHaveLength(4)
})
