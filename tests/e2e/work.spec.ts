import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from '../support/axe.ts'
import { expect, test } from '../support/e2e.ts'
import { useTool as toolCall } from '../support/model-server.ts'

const TALL = { viewport: { width: 1000, height: 1600 } }
const single = (title: string) => ({ title, tasks: [{ key: 'only', title, instructions: 'Do it.' }] })

test('a gate, a step and a question are answered in Work, and the run goes on with the answers', async ({
  openApp,
}) => {
  const markup =
    '<b>raw</b> ![pixel](https://example.invalid/p.png) [bad](javascript:void(0)) [good](https://example.invalid/) ~5% to 7~<br>x'
  const { page, run, call, server, scratch } = await openApp({
    page: TALL,
    script({ task, turn, prompt }) {
      if (task === 'scope' && turn === 0) return toolCall('ask_user', { question: 'Which year?' })
      if (task !== 'draft') return 'Done.'
      return prompt.includes('Make it shorter') ? 'Second draft.' : `First draft. ${markup}`
    },
  })
  const { id: projectId } = await run({
    plan: {
      tasks: [
        { key: 'draft', instructions: 'Draft.', gate: 'Good enough?' },
        { key: 'quote', instructions: 'Get a quote.', assignee: 'me' },
        { key: 'scope', instructions: 'Ask.' },
        { key: 'final', instructions: 'Finish.', dependsOn: ['draft', 'quote', 'scope'] },
      ],
    },
  })
  await page.getByRole('link', { name: 'Work 3' }).click()
  const gate = page.getByRole('article', { name: 'Decision: Good enough?' })
  await expect(gate).toContainText('First draft. <b>raw</b> [Image: pixel] bad good ~5% to 7~')
  await expect(gate.locator('br')).toHaveCount(1)
  await expect(gate.locator('b, img')).toHaveCount(0)
  await expect(gate.getByRole('link')).toHaveText(['good'])
  await expectAccessible(page)

  await gate.getByRole('button', { name: 'Ask for changes' }).click()
  await expect(gate.getByRole('alert')).toHaveText('Say what should change first.')
  await gate.getByRole('textbox').fill('Make it shorter')
  await page.reload()
  await gate.getByRole('button', { name: 'Ask for changes' }).click()
  await expect(gate).toContainText('Second draft.')
  await gate.getByRole('button', { name: 'Edit' }).click()
  await gate.getByLabel('Edited output').fill('My own draft.')
  await gate.getByRole('button', { name: 'Approve' }).click()
  await expect(gate).toBeHidden()

  await page.getByLabel('Your answer').fill('The year 2031')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(page.getByLabel('Your answer')).toBeHidden()
  writeFileSync(join(scratch, 'quote.txt'), 'Lovely.')
  const chooser = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Attach files' }).click()
  await (await chooser).setFiles(join(scratch, 'quote.txt'))
  await expect(page.getByRole('listitem')).toHaveText('quote.txt')
  await page.getByRole('button', { name: 'Done', exact: true }).click()

  await expect(page.getByText('Nothing is waiting on you')).toBeVisible()
  await expectAccessible(page)
  await expect.poll(async () => (await call('projects.get', { projectId })).status).toBe('done')
  const { prompt } = server.calls.find(({ task }) => task === 'final')!
  expect(prompt).toContain('My own draft.')
  expect(prompt).toContain('quote.txt')
  expect(server.calls.findLast(({ task }) => task === 'scope')!.results.join()).toContain('The year 2031')
})

test('a permission, a budget, a connection and a plan to start are settled in Work', async ({ openApp }) => {
  let keyIsGood = false
  const { page, run, call } = await openApp({
    page: TALL,
    script({ task, turn }) {
      if (task === 'Locked out' && !keyIsGood) return { status: 401, text: 'Bad key.' }
      return task === 'Careful' && turn === 0
        ? toolCall('files_write', { path: 'work/a.md', content: 'Exact words' })
        : 'Done.'
    },
  })
  const careful = await call('projects.create', { plan: single('Careful'), review: false, due: '2020-02-02' })
  const [agent] = await call('agents.list', { projectId: careful.id })
  await call('chats.update', { chatId: agent!.id, policy: 'changes' })
  const poor = await run({ plan: single('Poor'), budgetUsd: 0.0001 })
  await run({ plan: single('Locked out') })

  await page.getByRole('link', { name: /^Work/ }).click()
  await expect(page.getByText(/Overdue since/)).toBeVisible()
  await page.getByRole('article', { name: 'Careful' }).getByRole('button', { name: 'Start' }).click()
  const permission = page.getByRole('article', { name: /^Permission/ })
  await expect(permission).toContainText('Exact words')
  await expectAccessible(page)
  await permission.getByRole('button', { name: 'Always allow in this project' }).click()
  await expect(permission).toBeHidden()
  await page.getByLabel('New budget').fill('1.25')
  await page.getByRole('button', { name: 'Raise and continue' }).click()
  await expect(page.getByLabel('New budget')).toBeHidden()
  keyIsGood = true
  await page.getByRole('button', { name: 'Try again' }).click()

  await expect(page.getByText('Nothing is waiting on you')).toBeVisible()
  await expect
    .poll(async () => (await call('projects.list', {})).map(({ status }) => status))
    .toEqual(['done', 'done', 'done'])
  expect(await call('grants.list', { projectId: careful.id })).toHaveLength(1)
  expect((await call('projects.get', { projectId: poor.id })).budgetUsd).toBe(1.25)
})

test('a double click answers one Signal, not also the one that takes its place', async ({ openApp }) => {
  const { page, run, call } = await openApp()
  await run({ plan: { tasks: ['a', 'b'].map((key) => ({ key, instructions: 'Go.', gate: 'Fine?' })) } })
  await page.getByRole('link', { name: /^Work/ }).click()
  await expect(page.getByText('Done.')).toHaveCount(2)
  const approve = page.getByRole('button', { name: 'Approve' })
  await approve.first().click()
  await expect(approve).toHaveCount(1)
  await approve.dispatchEvent('click', { detail: 2 })
  await page.reload()
  await expect(approve).toHaveCount(1)
  expect(await call('signals.list', {})).toHaveLength(1)
})
