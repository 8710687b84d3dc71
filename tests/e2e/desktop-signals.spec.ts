import type { DesktopApp } from '../support/app.ts'
import { canSeeNotifications } from '../support/display.ts'
import { expect, needs, test } from '../support/e2e.ts'

const TASKS = [
  { key: 'draft', instructions: 'Draft it.', gate: 'Is the <b>draft</b> good?' },
  { key: 'final', instructions: 'Finish it.', dependsOn: ['draft'] },
]
const plan = { title: 'Newsletter', tasks: TASKS }

const closeWindow = ({ electron }: DesktopApp) =>
  electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close())

test('with the window closed a run goes on, and its gate is approved from a notification', async ({
  openDesktop,
  display,
}) => {
  needs(canSeeNotifications(), 'Xvfb, D-Bus and dunst')
  const { promise: draft, resolve: finishDraft } = Promise.withResolvers<string>()
  const app = await openDesktop({ script: ({ task }) => (task === 'draft' ? draft : 'The end.') })
  const { electron, call, settled, server } = app
  // Electron numbers the blockers from 0.
  const staysAwake = () =>
    electron.evaluate(({ powerSaveBlocker }) => [0, 1, 2].some((id) => powerSaveBlocker.isStarted(id)))

  const { id } = await call('projects.create', { plan, start: true, review: false })
  await expect.poll(() => server.calls).toHaveLength(1)
  expect(await staysAwake()).toBe(true)
  await closeWindow(app)
  await expect.poll(() => electron.windows()).toHaveLength(0)

  finishDraft('A first draft.')
  await expect.poll(() => display.dunstctl('count', 'displayed')).toBe('1')
  expect(await staysAwake()).toBe(false)
  const reopened = electron.waitForEvent('window')
  display.dunstctl('action', '0')

  const decision = (await reopened).getByRole('article', { name: 'Decision: Is the <b>draft</b> good?' })
  await expect(decision).toContainText('A first draft.')
  await decision.getByRole('button', { name: 'Approve' }).click()
  await expect(decision).toBeHidden()
  expect(await settled(id)).toMatchObject({ status: 'done', tasksDone: 2 })
})

test('quitting pauses, a gate survives it, and an answer from the command line moves the app', async ({
  openDesktop,
}) => {
  const { promise: slow, resolve: finishSlow } = Promise.withResolvers<string>()
  const first = await openDesktop({ script: ({ task }) => (task === 'slow' ? slow : 'Text.') })
  const gated = await first.run({ plan })
  const tasks = [
    { key: 'slow', instructions: 'Take your time.' },
    { key: 'next', instructions: 'Go on.', dependsOn: ['slow'] },
  ]
  const running = await first.call('projects.create', { plan: { tasks }, start: true, review: false })
  await expect.poll(() => first.server.calls).toHaveLength(2)
  const place = { width: 1001, height: 702 }
  await first.electron.evaluate(({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]!.setBounds(size), place)

  first.electron.evaluate(({ app }) => app.quit()).catch(() => {})
  await expect.poll(async () => (await first.muster('show', running.id, '--json')).json().hold).toBe('paused')
  finishSlow('Finished while quitting.')
  expect(await first.exited).toBe(0)

  const { page, electron, call, muster } = await openDesktop({ home: first.home })
  expect(await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.getBounds())).toMatchObject(
    place,
  )
  expect(await call('projects.get', { projectId: running.id })).toMatchObject({ hold: 'paused', costEstimated: false })

  await page.getByRole('link', { name: /^Work/ }).click()
  const decision = page.getByRole('article', { name: /^Decision/ })
  await expect(decision).toBeVisible()
  const [signal] = await call('signals.list', {})
  expect((await muster('answer', signal!.id, 'approve')).status).toBe(0)
  await expect(decision).toBeHidden()
  await expect.poll(() => call('projects.get', { projectId: gated.id })).toMatchObject({ status: 'done', tasksDone: 2 })
})
