import type { Page } from 'playwright'
import { STARTER_TEAM } from '../../src-main/teams/starter-team.ts'
import { expectAccessible } from '../support/axe.ts'
import { pastePicture } from '../support/drop.ts'
import { expect, test } from '../support/e2e.ts'
import { useTool } from '../support/model-server.ts'
import { planOf } from '../support/plans.ts'
import { byAgent, delegate, starterScript, steps } from '../support/team-scripts.ts'

const goTo = (page: Page, hash: string) => page.evaluate(`location.hash = ${JSON.stringify(hash)}`)
const teamLink = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'Team' }).getByRole('link', { name })
const messages = (page: Page) => page.getByRole('log', { name: 'Messages' })

async function send(page: Page, text: string) {
  await page.getByRole('textbox', { name: /^Message/ }).fill(text)
  await page.keyboard.press('Enter')
}

async function choose(page: Page, field: string, option: string) {
  await page.getByRole('combobox', { name: field }).click()
  await page.getByRole('option', { name: option }).click()
}

test('one message goes through the starter team and back, and each chat shows its side once', async ({ openApp }) => {
  const { page } = await openApp({ script: starterScript })
  await page.getByRole('button', { name: 'Talk to a team' }).click()
  await expect(page.getByText('Talk to Coordinator')).toBeVisible()
  await expectAccessible(page)
  await send(page, 'Greet me.')
  await expect(messages(page).getByText('All done. The file says: Hello')).toBeVisible()
  await expect(messages(page).getByRole('article')).toHaveText([
    /Handed to\s*Planner/,
    /Result from\s*Planner\s*Plan: write greeting\.txt\./,
    /Handed to\s*Software Engineer/,
    /Result from\s*Software Engineer\s*Wrote the file\./,
    /Handed to\s*Tester/,
    /Result from\s*Tester\s*The file says: Hello/,
  ])
  await expectAccessible(page)

  for (const [name, result] of [
    ['Planner', 'Plan: write greeting.txt.'],
    ['Software Engineer', 'Wrote the file.'],
    ['Tester', 'The file says: Hello'],
  ] as const) {
    await teamLink(page, name).click()
    await expect(messages(page).getByRole('article')).toContainText([`A task for ${name}`, result])
    await expect(messages(page).getByText(result, { exact: true })).toHaveCount(1)
  }
  await teamLink(page, 'Activity').click()
  await expect(page.getByRole('region', { name: 'Activity' }).getByText('Done', { exact: true })).toHaveCount(3)
  await expectAccessible(page)
})

test('a reply streams, a follow-up queues, and Stop lets it go next', async ({ openApp }) => {
  const endless = { text: '**Once** upon a time. '.repeat(2000), chunks: 2000, chunkDelayMs: 30 }
  const { page, call } = await openApp({
    script: ({ last }) =>
      last.endsWith('A story.') ? endless : last.includes('[Picture: inputs/image.png]') ? 'The end.' : 'No picture.',
  })
  await goTo(page, `#/project/${(await call('teams.create', { mode: 'chat' })).id}`)
  await send(page, 'A story.')
  await expect(messages(page).locator('strong').first()).toHaveText('Once')
  const choosing = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Attach files' }).click()
  await (await choosing).setFiles({ name: 'style.txt', mimeType: 'text/plain', buffer: Buffer.from('Plain.') })
  const chip = page.getByRole('button', { name: 'Remove style.txt' })
  await expect(chip).toBeVisible()
  await pastePicture(page.getByRole('textbox', { name: 'Message' }))
  await expect(page.getByRole('button', { name: 'Remove image.png' })).toBeVisible()
  await send(page, 'Shorter.')
  await expect(messages(page).getByText('Queued')).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Take this message back' }).click()
  await expect(page.getByRole('textbox', { name: 'Message' })).toHaveValue('Shorter.')
  await expect(chip).toBeVisible()
  await page.getByRole('button', { name: 'Send' }).click()
  await expect(messages(page).getByText('Queued')).toBeVisible()
  await page.getByRole('button', { name: 'Stop' }).click()
  await expect(messages(page)).toHaveText(/A story\.Once upon.*Stopped by the user\..*Shorter\..*The end\./)
  await page.getByRole('button', { name: 'Write it again' }).click()
  await expect(messages(page).getByText('The end.')).toHaveCount(2)

  await page.getByRole('button', { name: 'Actions for this conversation' }).click()
  await page.getByRole('menuitem', { name: 'Rename' }).click()
  await page.getByLabel('Title').fill('Bedtime')
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('heading', { name: 'Bedtime' })).toBeVisible()
  await page.getByRole('button', { name: 'Actions for this conversation' }).click()
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await expect(page.getByText('No conversations yet')).toBeVisible()
  await page.getByRole('button', { name: 'Undo' }).click()
  await expect(messages(page)).toHaveText(/Once upon.*Stopped by the user\./)
})

test("a colleague's question is answered in place, and Activity retries a failure", async ({ openApp }) => {
  let failures = 1
  const asking = steps(useTool('ask_user', { question: 'In which language?' }))
  const script = byAgent({
    Coordinator: (c) => (c.last.startsWith('# Results') ? 'Now I have the plan.' : steps(delegate('Planner'))(c)),
    Planner: (c) => (failures-- > 0 ? { status: 400, text: 'Refused' } : asking(c)),
  })
  const { page, call } = await openApp({ script })
  await goTo(page, `#/project/${(await call('teams.create', { team: STARTER_TEAM })).id}/team`)
  await send(page, 'Plan it.')
  await expect(page.getByRole('button', { name: 'Write it again' })).toBeVisible()
  await teamLink(page, 'Activity').click()
  const activity = page.getByRole('region', { name: 'Activity' })
  await activity.getByRole('button', { name: 'Retry' }).click()
  await expect(activity.getByRole('listitem')).toContainText(['Failed', 'Needs you'])
  await teamLink(page, 'Coordinator').click()
  await messages(page).getByRole('textbox').fill('Welsh')
  await expectAccessible(page)
  await messages(page).getByRole('button', { name: 'Answer' }).click()
  await expect(messages(page).getByText('Now I have the plan.')).toBeVisible()
})

test('an agent is added, edited, tuned and archived', async ({ openApp }) => {
  const { page, call } = await openApp()
  const dialog = page.getByRole('dialog')
  const { id: projectId } = await call('teams.create', {})
  await goTo(page, `#/project/${projectId}/team`)
  await expect(page.getByText('No agents yet')).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Add an agent' }).last().click()
  await dialog.getByLabel('Name').fill('Ada')
  await dialog.getByLabel('Role').fill('Editor')
  await dialog.getByLabel('Instructions').fill('x'.repeat(20_005))
  await expect(dialog).toContainText('5 characters over the limit')
  await expectAccessible(page)
  await dialog.getByLabel('Instructions').fill('You edit.')
  await page.keyboard.press('ControlOrMeta+Enter')

  await page.getByRole('button', { name: 'Actions for Ada' }).click()
  await page.getByRole('menuitem', { name: 'Edit agent' }).click()
  await dialog.getByRole('checkbox', { name: /^Web/ }).click()
  await dialog.getByRole('button', { name: 'Save' }).click()
  await page.getByRole('button', { name: 'Chat options' }).click()
  await expectAccessible(page)
  await choose(page, 'Ask for approval', 'Before every change')
  await expect.poll(() => call('chats.list', { projectId })).toMatchObject([{ policy: 'changes' }])
  await page.getByRole('heading', { name: 'Ada' }).click()

  await page.getByRole('button', { name: 'Actions for Ada' }).click()
  await page.getByRole('menuitem', { name: 'Archive' }).click()
  await expectAccessible(page)
  await dialog.getByRole('button', { name: 'Archive' }).click()
  await expect(page.getByText('Ada is archived')).toBeVisible()
  await expectAccessible(page)
  expect(await call('agents.list', { projectId })).toMatchObject([{ skills: ['web'], archived: true }])
})

test('during a run, a chat says why it waits, and the team shows whose task needs you', async ({ openApp }) => {
  const { page, call } = await openApp({
    script({ task }) {
      if (task === 'ask') return useTool('ask_user', { question: 'Which year?' })
      return task ? new Promise(() => {}) : 'Half way.'
    },
  })
  const plan = planOf({ ask: { role: 'asker' }, slog: { role: 'worker' } })
  await goTo(page, `#/project/${(await call('projects.create', { plan, start: true })).id}/team`)
  await expect(teamLink(page, 'Asker')).toContainText('Needs you')
  await expect(teamLink(page, 'Asker')).toContainText('Lead')
  await expectAccessible(page)
  await teamLink(page, 'Worker').click()
  await send(page, 'How far are you?')
  await expect(messages(page)).toContainText('waits for the run')
  await page.getByRole('button', { name: 'Stop', exact: true }).click()
  await choose(page, 'Mode', 'Read only')
  await expect(page.getByRole('combobox', { name: 'Mode' })).toHaveText('Read only')
  await page.getByRole('button', { name: 'Try again' }).click()
  await expect(messages(page)).toContainText('Half way.')
})

test('a project bound to a crew with one person and one missing role is staffed correctly', async ({ openApp }) => {
  const { page, call } = await openApp({ script: () => ({ text: 'Done.', usage: null }) })
  const dialog = page.getByRole('dialog')
  await page.getByRole('link', { name: 'Crews' }).click()
  await page.getByRole('button', { name: 'Create a group' }).click()
  await dialog.getByLabel('Name').fill('Studio')
  await page.keyboard.press('Enter')
  for (const [holder, name, role] of [
    ['A new agent', 'Wren', 'Writer'],
    ['Someone else', 'Dana', 'Legal'],
  ] as const) {
    await page.getByRole('button', { name: 'Add a seat' }).click()
    await choose(page, 'Held by', holder)
    await dialog.getByLabel('Name').fill(name)
    await dialog.getByLabel('Role').fill(role)
    await dialog.getByRole('button', { name: 'Add' }).click()
    await expect(page.getByRole('region', { name: 'Seats' })).toContainText(name)
  }

  const plan = planOf({ draft: { role: 'writer' }, polish: { role: 'editor' }, clear: { role: 'legal' } })
  const { id } = await call('projects.create', { plan, review: false })
  await goTo(page, `#/project/${id}/team`)
  await teamLink(page, 'Crew').click()
  await choose(page, 'Staffed by', 'Studio')
  await expect(page.getByRole('region', { name: 'Seats', exact: true })).toHaveText(
    /Wren.*1 task to do.*Dana, a person.*1 task/,
  )
  await expect(page.getByRole('region', { name: 'Roles without a seat' })).toHaveText(
    /Editor.*Made for this project.*1 task/,
  )
  await expectAccessible(page)

  await page.getByRole('button', { name: 'Start', exact: true }).click()
  await expect(page.getByRole('navigation', { name: 'Team' }).getByRole('link')).toHaveText([
    /Wren/,
    /Editor/,
    /Activity/,
    /Crew/,
  ])
  await expect.poll(async () => (await call('projects.get', { projectId: id })).hold).toBe('signal')
  expect(await call('signals.list', {})).toMatchObject([{ taskKey: 'clear', detail: { person: 'Dana' } }])
  await page.getByRole('link', { name: 'Manage crews' }).click()
  await expect(page.getByRole('region', { name: 'Past work' }).locator('tbody tr')).toHaveText([
    /Wren.*1 of 1 done~\$0\.0/,
    /Dana.*0 of 1 done/,
  ])
  await expectAccessible(page)
})
