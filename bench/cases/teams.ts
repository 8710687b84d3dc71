import { join } from 'node:path'
import { appendEntry } from '../../src-main/jobs/loop/journal.ts'
import { Queue } from '../../src-main/jobs/queue/queue.ts'
import { createLifecycle } from '../../src-main/store/core.ts'
import { openStore } from '../../src-main/store/open.ts'
import { toJson } from '../../src-main/store/query.ts'
import { postMessage } from '../../src-main/teams/chats/inbox.ts'
import { lastTurn, TURN } from '../../src-main/teams/chats/turns.ts'
import { type App, launchChromium, openInBrowser } from '../../tests/support/app.ts'
import type { Script } from '../../tests/support/model-server.ts'
import { byAgent, delegate, teamOf, turnResults } from '../../tests/support/team-scripts.ts'
import { type Figure, median } from '../figure.ts'
import { timeTo } from '../load/page.ts'

const ROUNDS = 30
const MESSAGES = 5000
const REPLY = `## Findings\n\n${'A **few** more words. '.repeat(25)}\n\n- One point\n- Another, with \`code\`\n`

/** Timed at the model server, from the reply that holds the call to the recipient's request. */
function timedHandoffs() {
  const times: number[] = []
  let calledAt = 0
  const script: Script = byAgent({
    Ann: (call) => (turnResults(call).length > 0 ? 'Done.' : ((calledAt = performance.now()), delegate('Bob'))),
    Bob: () => (times.push(performance.now() - calledAt), 'Done.'),
  })
  return { times, script }
}

async function passAround({ call }: App): Promise<void> {
  const { id: projectId } = await call('teams.create', { team: teamOf('Ann', 'Bob') })
  const { id: chatId } = await call('agents.find', { projectId, reference: 'Ann' })
  let last = { messageId: '' }
  for (let round = 0; round < ROUNDS; round++) last = await call('chats.send', { chatId, text: 'Go.' })
  while ((await call('chats.outcome', last)).status === 'unfinished') await new Promise((go) => setTimeout(go, 200))
}

/** Writes finished turns straight to the store, since a model would take minutes to. */
async function fillChat(home: string, chatId: string): Promise<void> {
  const store = await openStore(join(home, 'muster.db'))
  const jobs = new Queue(store, () => {})
  jobs.define(TURN, { run: async () => ({ kind: 'left' }), changed() {} })
  const desk = { store, jobs, lifecycle: createLifecycle() }
  for (let index = 0; index < MESSAGES / 2; index++) {
    const text = `Question ${index}`
    store.write(() => {
      postMessage(desk, { chatId, text, attachments: toJson<string[]>([]), again: 0, mode: 'agent', policy: 'outside' })
      store.beforeCommit('answer', () => {
        const job = jobs.get(lastTurn(desk, chatId)!.id)
        appendEntry(store, job, { role: 'user', text })
        appendEntry(store, job, { role: 'assistant', parts: [{ type: 'text', text: REPLY }], finish: 'stop' })
        jobs.move(job, 'completed')
      })
    })
  }
  store.sqlite.close()
}

async function openLongChat({ call, page, home }: App): Promise<number> {
  const { id: projectId } = await call('teams.create', { team: teamOf('Ann', 'Bob') })
  const [short, long] = await call('agents.list', { projectId })
  await fillChat(home, long!.id)
  const times: number[] = []
  for (let round = 0; round < 5; round++) {
    // A new page each time, so that no message has been drawn before.
    await timeTo(page, `#/project/${projectId}/team/${short!.id}`, ['textarea'])
    await page.reload()
    await page.getByText('Talk to Ann').waitFor()
    times.push(...(await timeTo(page, `#/project/${projectId}/team/${long!.id}`, ['[role=log] strong'])))
  }
  return median(times)
}

export async function measure(): Promise<Figure[]> {
  const { times, script } = timedHandoffs()
  const browser = await launchChromium()
  const app = await openInBrowser(browser, { script })
  try {
    await passAround(app)
    return [
      {
        name: "Handoff, from the sender's call to the recipient's request",
        value: median(times),
        unit: 'ms',
        atMost: 20,
      },
      {
        name: 'Opening a chat of 5,000 messages in the window',
        value: await openLongChat(app),
        unit: 'ms',
        atMost: 200,
      },
    ]
  } finally {
    await app.close()
    await browser.close()
  }
}
