import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { App, AppOptions } from '../support/app.ts'
import { expect, test } from '../support/e2e.ts'
import { PASSED, type Script, useTool } from '../support/model-server.ts'

const BRIEF = 'Write a short guide to keeping bees on a roof.'
const PLAN = {
  title: 'Rooftop bees',
  tasks: [
    { key: 'research', title: 'Collect the facts', role: 'researcher', instructions: 'Find the facts.' },
    {
      key: 'write',
      title: 'Write the guide',
      role: 'writer',
      dependsOn: ['research'],
      instructions: 'Write it.',
      output: 'guide.md',
    },
  ],
}

/** From a first run with no model to a reviewed output, as a user would go. */
async function briefToOutput(open: (options: AppOptions) => Promise<App>) {
  const { promise: facts, resolve: finishResearch } = Promise.withResolvers<string>()
  const script: Script = ({ kind, task, turn, prompt }) => {
    if (kind === 'plan') return JSON.stringify(PLAN)
    if (kind === 'review') return PASSED
    if (task === 'Write the guide') return `# Bees on the roof\n\n${/A hive needs[^.]*\./.exec(prompt)?.[0]}`
    return turn === 0 ? useTool('files_write', { path: 'work/notes.md', content: 'Wind, water, sun.' }) : facts
  }
  const { page, server, call } = await open({ script, connected: false })
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true })
  const tab = (name: RegExp) => page.getByRole('tab', { name })
  const node = (key: string) => page.locator(`.react-flow__node[data-id="${key}"]`)

  await test.step('connect a model', async () => {
    await button(/Connect to a server/).click()
    await page.getByLabel('Address').fill(server.url)
    await button('Connect').click()
    await page.getByRole('option', { name: /scripted/ }).click()
  })

  await test.step('type a brief, and see the plan and its team', async () => {
    await page.getByRole('textbox', { name: 'Brief' }).fill(BRIEF)
    await button('Make a plan').click()
    await expect(node('research')).toContainText('Collect the facts')
    await expect(node('write')).toContainText('Write the guide')
    await expect(page.getByRole('region', { name: 'Team' })).toContainText(/Researcher.*Writer/s)
    expect(server.calls).toMatchObject([{ kind: 'plan', prompt: expect.stringContaining(BRIEF) }])
  })

  await test.step('start, and watch the graph and the trace move', async () => {
    await button('Start').first().click()
    await expect(node('research')).toContainText('Running')
    await tab(/Trace/).click()
    const trace = page.getByRole('log', { name: 'Trace' })
    await expect(trace).toContainText('work/notes.md')
    finishResearch('A hive needs shelter from the wind.')
    await expect(trace).toContainText('Done. 2 of 2 tasks finished; 1 output')
    await tab(/Graph/).click()
    await expect(node('write')).toContainText('Done')
  })

  await test.step('read the reviewed output', async () => {
    await tab(/Outputs/).click()
    const output = page.getByRole('region', { name: 'guide.md' })
    await expect(output.getByRole('heading', { name: 'Bees on the roof' })).toBeVisible()
    await expect(output).toContainText('A hive needs shelter from the wind.')
    await expect(output).toContainText(/passed/i)
    const [summary] = await call('projects.list', {})
    const { folder, verdict } = await call('projects.get', { projectId: summary!.id })
    expect(verdict).toBe('passed')
    expect(readFileSync(join(folder, 'guide.md'), 'utf8')).toContain('shelter from the wind')
  })
}

test('a brief becomes a reviewed output, in Chromium', ({ openApp }) => briefToOutput(openApp))
test('a brief becomes a reviewed output, in Electron', ({ openDesktop }) => briefToOutput(openDesktop))
