import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { STARTER_TEAM } from '../../src-main/teams/starter-team.ts'
import { expectAccessible } from '../support/axe.ts'
import { expect, needs, test } from '../support/e2e.ts'
import { type Script, useTool as toolCall } from '../support/model-server.ts'
import { BROKEN_SUM, commitAll, git, hasSandbox } from '../support/repo.ts'
import { writeFiles } from '../support/team-files.ts'

const delegate = (to: string) =>
  toolCall('project_handoff', { action: 'delegate', to, task: 'Make the test pass.', wait: true })
const STEPS = {
  'You turn a request into': [delegate('Software Engineer'), delegate('Tester')],
  'You build what was asked': [toolCall('files_edit', { path: 'repo/sum.js', old: 'a - b', new: 'a + b' })],
  'You find out whether': [toolCall('shell', { command: 'cd repo && node test.js' })],
}
const script: Script = ({ system, turn, results }) =>
  Object.entries(STEPS).find(([profile]) => system.includes(profile))?.[1][turn] ?? (results.join('\n') || 'Done.')

test('the starter team fixes a failing test, and Apply makes a branch', async ({ openApp }) => {
  needs(hasSandbox, 'the sandbox (bubblewrap, socat and ripgrep)')
  const { page, call, scratch } = await openApp({ script })
  const origin = commitAll(writeFiles(join(scratch, 'calculator'), BROKEN_SUM))
  writeFileSync(join(origin, 'sum.js'), 'my unsaved idea')
  const { id: projectId } = await call('projects.create', { title: 'Fix the sum', team: STARTER_TEAM, repo: origin })

  await page.evaluate((hash) => (location.hash = hash), `#/project/${projectId}/outputs`)
  const changes = page.getByRole('region', { name: 'Code changes' })
  await expect(changes.getByLabel('Test command')).toHaveValue('npm test')
  await changes.getByLabel('Test command').fill('node test.js')
  await changes.getByRole('button', { name: 'Approve and run' }).click()
  await expect(changes).toContainText('Tests failed')

  const [coordinator] = await call('chats.list', { projectId })
  const sent = await call('chats.send', { chatId: coordinator!.id, text: 'The test of sum fails. Please fix it.' })
  await expect.poll(() => call('signals.list', { projectId })).toMatchObject([{ kind: 'approval' }])
  const [approval] = await call('signals.list', { projectId })
  await call('signals.answer', { signalId: approval!.id, action: 'approve' })
  await expect
    .poll(() => call('chats.outcome', sent))
    .toMatchObject({
      status: 'completed',
      reply: expect.stringMatching(/The tests \(node test.js\) passed[^]*1 test passed/),
    })

  await expect(changes).toContainText('Tests passed')
  await expect(changes).toContainText('exports.sum = (a, b) => a + b')
  await expectAccessible(page)
  await changes.getByRole('button', { name: 'Apply as a branch' }).click()
  await expect(changes).toContainText('muster/fix-the-sum')
  expect(git(origin, 'show', 'muster/fix-the-sum:sum.js')).toContain('a + b')
  expect([git(origin, 'branch', '--show-current'), readFileSync(join(origin, 'sum.js'), 'utf8')]).toEqual([
    'main',
    'my unsaved idea',
  ])
  await page.getByRole('list', { name: 'Code with versions' }).getByText('sum.js').click()
  await expect(page.getByRole('main')).toContainText('Versions')
})
