import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { unzipSync } from 'fflate'
import { expect, onTestFinished, test } from 'vitest'
import { tempFolder } from '../tests/support/core.ts'
import { testEngine } from '../tests/support/engine.ts'
import { PASSED, startModelServer } from '../tests/support/model-server.ts'

// The fixture is a data folder that Muster 0.1.0 (commit 94208ae) wrote against a scripted model, until it was killed
// in the middle of a call. Only the original path of its one attachment was changed. It must never be made anew.
async function openReleased() {
  const home = tempFolder()
  const entries = unzipSync(readFileSync(join(import.meta.dirname, 'fixtures/data-0.1.0.zip')))
  for (const [path, bytes] of Object.entries(entries)) {
    if (path.endsWith('/')) mkdirSync(join(home, path), { recursive: true })
    else writeFileSync(join(home, path), bytes)
  }
  const server = await startModelServer(({ kind, task }) => (kind === 'review' ? PASSED : `${task ?? 'It'} is done.`))
  onTestFinished(() => server.close())
  const db = new Sqlite(join(home, 'muster.db'))
  expect(db.pragma('user_version', { simple: true })).toBe(10)
  db.prepare('update connections set baseUrl = ?').run(server.url)
  db.close()

  const env = { OPENAI_BASE_URL: undefined, MUSTER_MODEL: undefined, MUSTER_PRICE: undefined }
  const world = await testEngine(() => '', { home, env })
  const projects = await world.call('projects.list', {})
  const idOf = (title: string) => projects.find((project) => project.title === title)!.id
  return { ...world, server, projects, idOf, read: (title: string) => world.settled(idOf(title)) }
}

test('a data folder of 0.1.0 opens whole, and starts no call by itself', async () => {
  const { call, projects, idOf, read, server } = await openReleased()
  expect(Object.fromEntries(projects.map(({ title, status, hold }) => [title, [status, hold]]))).toMatchObject({
    Finished: ['done', null],
    Gated: ['running', 'signal'],
    Waiting: ['running', 'signal'],
    'Over budget': ['running', 'budget'],
    'Locked out': ['running', 'connection'],
    Unpriced: ['running', 'signal'],
    Draft: ['draft', null],
  })

  const finished = await read('Finished')
  const { projectId } = finished
  expect(finished).toMatchObject({
    brief: 'Which region sold most? Answer in a Word memo.',
    verdict: 'passed',
    costUsd: 0.008095,
    tokens: 7941,
    statuses: { count: 'done', memo: 'done' },
    outputs: [{ path: 'memo.docx', verdict: 'passed' }],
  })
  expect(finished.read('inputs/sales.csv')).toContain('North,120')
  expect(finished.trace.length).toBeGreaterThan(10)
  expect((await call('spend.get', { projectId })).total).toMatchObject({ costUsd: 0.008095, calls: 7 })
  expect(await call('outputs.receipt', { projectId, path: 'memo.docx' })).toMatchObject({ verdict: 'passed' })
  const file = { projectId, path: 'work/totals.md' }
  const versions = await call('files.versions', file)
  expect(versions).toHaveLength(2)
  await call('files.restore', { ...file, versionId: versions[1]!.id })
  expect(finished.read(file.path)).toBe('North sold 120.\n')

  const [trashed] = await call('projects.list', { trashed: true })
  await call('projects.restore', { projectId: trashed!.id })
  expect((await call('files.list', { projectId: trashed!.id })).map(({ path }) => path)).toEqual(['old.md'])

  const { handoffs } = await call('handoffs.list', { projectId: idOf('Team') })
  expect(handoffs.map(({ status }) => status)).toEqual(['completed', 'completed', 'completed'])
  expect(await call('settings.get', {})).toMatchObject({ budgetUsd: 4, theme: 'dark', model: { model: 'scripted' } })
  expect((await call('connections.list', {})).connections).toMatchObject([{ name: 'Gateway', hasKey: true }])
  expect((await call('presets.find', { name: 'Copy desk' })).preset).toMatchObject({
    agents: [{ name: 'Editor' }, { name: 'Checker' }],
    plan: { tasks: [{ key: 'check' }] },
  })
  expect((await call('generators.list', {})).filter(({ builtIn }) => !builtIn)).toMatchObject([{ name: 'City guide' }])
  expect((await call('crews.list', {})).groups).toMatchObject([{ seats: [{ holder: { name: 'Archivist' } }] }])
  expect(server.calls).toHaveLength(0)
})

test('the unfinished runs of 0.1.0 go on to their end, and repeat no task', async () => {
  const { call, idOf, read, server } = await openReleased()
  await call('projects.start', { projectId: idOf('Draft') })
  await call('projects.continue', { projectId: idOf('Interrupted') })
  for (const { id: signalId, kind } of await call('signals.list', {})) {
    const takesText = kind === 'task' || kind === 'question'
    await call(
      'signals.answer',
      takesText ? { signalId, action: 'done', note: 'Porto' } : { signalId, action: 'approve' },
    )
  }
  for (const title of ['Draft', 'Interrupted', 'Gated', 'Waiting', 'Over budget', 'Locked out', 'Unpriced']) {
    expect(await read(title)).toMatchObject({ title, status: 'done', problem: null })
  }

  const turns = server.calls.filter(({ kind }) => kind === 'task').map(({ task, turn }) => `${task} ${turn}`)
  expect(turns.sort().join(', ')).toBe(
    'after 0, ask 1, close 0, cut 1, later 0, locked 0, publish 0, second 0, spend 0',
  )
  expect((await read('Interrupted')).read('work/half.md')).toBe('Written before the crash.\n')
  expect((await read('Gated')).read('post.md')).toContain('publish is done.')
  const { total } = await call('spend.get', { projectId: idOf('Over budget') })
  expect(total.costUsd).toBeCloseTo((total.inputTokens * 30 + total.outputTokens * 60) / 1e6, 9)
})

test('the chats of 0.1.0 go on with their history and their model', async () => {
  const { call, engine, idOf, server } = await openReleased()
  const coordinator = await call('agents.find', { projectId: idOf('Team'), reference: 'Coordinator' })
  const [chat] = await call('chats.list', { projectId: idOf('Chat') })
  for (const [title, chatId, earlier, model] of [
    ['Team', coordinator.id, 'The file says', 'scripted'],
    ['Chat', chat!.id, 'Good morning to you.', 'chatty'],
  ] as const) {
    const { messageId } = await call('chats.send', { chatId, text: 'And now?' })
    await engine.idle(idOf(title))
    expect(await call('chats.outcome', { messageId })).toMatchObject({ status: 'completed', reply: 'It is done.' })
    expect(server.calls.at(-1)!.body.model).toBe(model)
    expect(JSON.stringify(server.calls.at(-1)!.body.messages)).toContain(earlier)
  }
})
