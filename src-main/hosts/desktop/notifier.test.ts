import { EventEmitter } from 'node:events'
import type { NotificationActionEventParams, NotificationConstructorOptions } from 'electron'
import { expect, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import type { HostEvent } from '../../contract/host.ts'
import type { Call } from '../../contract/methods.ts'
import type { ProjectSummary } from '../../contract/projects.ts'
import type { Routine } from '../../contract/routines.ts'
import type { Signal } from '../../contract/signals.ts'
import { Notifier } from './notifier.ts'

class FakeNotice extends EventEmitter {
  readonly options: NotificationConstructorOptions
  shown = false

  constructor(options: NotificationConstructorOptions) {
    super()
    this.options = options
  }

  show = () => void (this.shown = true)
  close = () => void (this.shown = false)

  press(label: string) {
    const actionIndex = this.options.actions!.findIndex(({ text }) => text === label)
    this.emit('action', { actionIndex, selectionIndex: -1 } satisfies NotificationActionEventParams)
  }
}

function notifierOn(platform: NodeJS.Platform, call?: Call, alreadyOpen: Signal[] = []) {
  const notices: FakeNotice[] = []
  const opened: HostEvent[] = []
  const notice = (options: NotificationConstructorOptions) => notices[notices.push(new FakeNotice(options)) - 1]!
  const open = (event: HostEvent) => opened.push(event)
  const notifier = new Notifier({ platform, notice, open, isInFront: () => false, call: call! }, alreadyOpen)
  return { notifier, notices, opened }
}

const signal = (id: string, more: Partial<Signal> = {}) =>
  ({ id, projectId: 'p', projectTitle: 'Bees', kind: 'decision', question: 'Good?', detail: {}, ...more }) as Signal

test.each(['darwin', 'win32'] as const)('on %s, buttons answer a gate or open it', async (platform) => {
  const { call, run, settled } = await testEngine(() => 'A draft.')
  const { projectId, signals } = await run({ plan: { tasks: [{ key: 'a', instructions: 'Draft.', gate: 'Good?' }] } })
  const { notifier, notices, opened } = notifierOn(platform, call)
  notifier.update(signals)
  const notice = notices[0]!
  const open = { type: 'open.signal', projectId, signalId: signals[0]!.id }
  expect(notice.options.actions!.map(({ text }) => text)).toEqual(['Approve', 'Ask for changes', 'Reject'])

  notice.press('Ask for changes')
  notice.emit('close')
  expect(opened).toEqual([open])
  expect(await call('signals.list', {})).toHaveLength(1)

  notice.press('Approve')
  await expect.poll(async () => (await settled(projectId)).status).toBe('done')
  notice.press('Reject')
  await expect.poll(() => opened).toEqual([open, open])
})

test('each new Signal is announced once, and taken down when it closes', () => {
  const { notifier, notices } = notifierOn('linux', undefined, [signal('old')])
  notifier.update([signal('old'), signal('a')])
  notifier.update([signal('old'), signal('a'), signal('b')])
  notifier.update([signal('b')])
  expect(notices.map(({ shown }) => shown)).toEqual([false, true])
})

test('a burst makes one notification, which opens Work', () => {
  const { notifier, notices, opened } = notifierOn('linux')
  notifier.update(Array.from({ length: 30 }, (_, at) => signal(`s${at}`)))
  notices[0]!.emit('click')
  expect(notices.map(({ options }) => options.body)).toEqual(['30 things need you.'])
  expect(opened).toEqual([{ type: 'command', id: 'work' }])
})

test('the end of a run is told once, unless the user cancelled it', () => {
  const { notifier, notices, opened } = notifierOn('linux')
  for (const status of ['done', 'running', 'cancelled', 'running', 'review', 'done', 'done']) {
    notifier.projectChanged({ id: 'p', title: 'Bees', status, problem: null, outcome: 'passed' } as ProjectSummary)
  }
  notices[0]!.emit('click')
  expect(notices.map(({ options }) => options.body)).toEqual(['The outputs are ready and passed review.'])
  expect(opened).toEqual([{ type: 'open.project', projectId: 'p' }])
})

test('on Linux, markup stays text', () => {
  const { notifier, notices } = notifierOn('linux')
  notifier.update([signal('a', { question: '<b>R&D</b>?' })])
  expect(notices[0]!.options).toMatchObject({ body: '&lt;b&gt;R&amp;D&lt;/b&gt;?', actions: [] })
})

test('a call can be allowed from the notification only if all of it is shown', () => {
  const { notifier, notices } = notifierOn('darwin')
  const approval = (command: string) =>
    signal(command, { kind: 'approval', detail: { call: { tool: 'shell', input: { command } } } })
  notifier.update([approval('ls\npwd'), approval('ls; '.repeat(100))])
  expect(notices[0]!.options.body).toBe('Good?\ncommand: ls ↵ pwd')
  expect(notices.map(({ options }) => options.actions!.length)).toEqual([2, 0])
})

test("a routine's news is told once, in place of its run's end, and a quiet routine tells only of problems", () => {
  const { notifier, notices, opened } = notifierOn('linux')
  const list = (id: string, kind: string, notify = true) =>
    notifier.routinesChanged([
      { id: 'r', name: 'Bees', notify, news: { id, kind, text: id }, lastRun: { id: 'p' } } as Routine,
    ])
  list('old', 'ready')
  for (const status of ['running', 'done']) notifier.projectChanged({ id: 'p', status } as ProjectSummary)
  list('new', 'ready')
  list('new', 'ready')
  list('quiet', 'ready', false)
  list('stopped', 'paused', false)
  expect(notices.map(({ options }) => options.body)).toEqual(['new', 'stopped'])
  notices[1]!.emit('click')
  expect(opened).toEqual([{ type: 'command', id: 'routines' }])
})
