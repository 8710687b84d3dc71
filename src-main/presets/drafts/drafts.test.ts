import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test, vi } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { modelEnv } from '../../../tests/support/model-server.ts'
import { BUILT_IN_PRESETS } from '../built-in.ts'

const lead = { key: 'lead', name: 'Lead', role: 'Bid lead', systemPrompt: 'You lead.', supervisorKey: null, skills: [] }
const writer = { ...lead, key: 'writer', name: 'Writer', role: 'Writer', supervisorKey: 'lead', skills: ['web'] }
const reply = (...agents: object[]) => JSON.stringify({ name: 'Bid team', description: 'Writes bids.', agents })
const never = () => new Promise<string>(() => {})
const request = 'A team that writes bids'

test('a draft is one job without tools, and saves and imports nothing', async () => {
  const { call, engine, server } = await testEngine(() => `Here you are:\n\`\`\`json\n${reply(lead, writer)}\n\`\`\``)
  const { projectId } = await call('drafts.start', { request })
  await engine.idle(projectId)

  const [draft] = await call('drafts.list', {})
  expect(draft).toMatchObject({
    status: 'ready',
    request,
    preset: { agents: [{ key: 'lead' }, { supervisorKey: 'lead', skills: ['web'] }] },
  })
  expect(draft!.costUsd).toBeGreaterThan(0)
  expect(server.calls).toMatchObject([{ tools: [], prompt: request }])
  expect(await call('presets.list', {})).toEqual(BUILT_IN_PRESETS)
  expect(await call('projects.list', {})).toEqual([])
})

test.for([
  [reply({ ...lead, supervisorKey: 'writer' }, writer), /cycle/],
  [reply({ ...lead, approvalPolicy: 'never' }), /approvalPolicy/],
  [reply({ ...lead, skills: ['root'] }), /no skill "root"/],
  ['I would rather not.', /no JSON/],
] as const)('a reply that is no valid team goes back twice, then fails the draft (%#)', async ([text, reason]) => {
  const { call, engine, server } = await testEngine(() => text)
  await engine.idle((await call('drafts.start', { request })).projectId)
  expect(await call('drafts.list', {})).toMatchObject([
    { status: 'failed', preset: null, error: expect.stringMatching(reason) },
  ])
  expect(server.calls).toHaveLength(3)
  expect(server.calls[1]!.last).toMatch(reason)
})

test('the trace of a failed draft holds what the model wrote', async () => {
  const { call, engine } = await testEngine(() => 'I would rather not.')
  const { projectId } = await call('drafts.start', { request })
  await engine.idle(projectId)
  const { events } = await call('trace.list', { projectId })
  expect(events.map(({ type }) => type)).toEqual(['message', 'error', 'message', 'error', 'message', 'error'])
  expect(events[0]!.text).toBe('I would rather not.')
})

test('a refused key fails the draft and leaves nothing waiting', async () => {
  const { call, engine } = await testEngine(() => ({ status: 401, text: 'Bad key' }))
  const { projectId } = await call('drafts.start', { request })
  await engine.idle(projectId)
  expect(await call('drafts.list', {})).toMatchObject([{ status: 'failed', error: expect.stringMatching(/key/i) }])
  expect(await call('signals.list', { projectId })).toEqual([])
})

test('two drafts run at once, and a cancelled one makes room and stays traceable', async () => {
  const { call, server } = await testEngine(never)
  const first = await call('drafts.start', { request })
  await call('drafts.start', { request })
  await expect.poll(() => server.calls.length).toBe(2)
  await expect(call('drafts.start', { request })).rejects.toMatchObject({ code: 'limit' })

  expect((await call('drafts.cancel', { id: first.id })).status).toBe('cancelled')
  await call('drafts.start', { request })
  await call('drafts.dismiss', { id: first.id })
  expect(await call('drafts.list', {})).toMatchObject([{ status: 'running' }, { status: 'running' }])
  expect((await call('trace.list', { projectId: first.projectId })).events.at(-1)!.text).toMatch(/cancelled/)
})

test('a draft is stopped after five minutes', async () => {
  const { call, engine, server } = await testEngine(never)
  const timers = vi.spyOn(globalThis, 'setTimeout')
  onTestFinished(() => timers.mockRestore())
  const { projectId } = await call('drafts.start', { request })
  await expect.poll(() => server.calls.length).toBe(1)
  const [ring] = timers.mock.calls.find(([, ms = 0]) => ms > 240_000 && ms <= 300_000)!
  ring()
  await engine.idle(projectId)
  expect(await call('drafts.list', {})).toMatchObject([
    { status: 'timedOut', error: expect.stringMatching(/5 minutes/) },
  ])
})

test('a draft that waited in the queue past its time is not sent', async () => {
  const first = await testEngine(never, { runs: 'none' })
  const { projectId } = await first.call('drafts.start', { request })
  await first.engine.close()
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 301_000, shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  const { call, engine } = await testEngine(never, { home: first.home })
  await engine.idle(projectId)
  expect(await call('drafts.list', {})).toMatchObject([{ status: 'timedOut' }])
  expect(first.server.calls).toEqual([])
})

test('a draft that is running at a quit is still there, as interrupted', async () => {
  const first = await testEngine(never)
  await first.call('drafts.start', { request })
  await expect.poll(() => first.server.calls.length).toBe(1)
  await first.engine.close()
  const { call } = await testEngine(never, { home: first.home })
  expect(await call('drafts.list', {})).toMatchObject([{ request, status: 'interrupted', error: 'Muster was closed.' }])
})

test('a draft is running while its process lives, and interrupted once that is killed', async () => {
  const { home, server, engine } = await testEngine(never, { runs: 'none' })
  await engine.close()
  const script = `
    const { openEngine } = await import(${JSON.stringify(new URL('../../engine.ts', import.meta.url))})
    const { call } = await openEngine(${JSON.stringify({ home, env: modelEnv(server.url), runs: 'all' })})
    await call('drafts.start', ${JSON.stringify({ request })})`
  const child = spawn(process.execPath, ['--input-type=module', '-e', script], { stdio: 'inherit' })
  onTestFinished(() => void child.kill('SIGKILL'))
  await expect.poll(() => server.calls.length).toBe(1)
  const listAfresh = async () => (await testEngine(never, { home })).call('drafts.list', {})
  expect(await listAfresh()).toMatchObject([{ status: 'running' }])

  child.kill('SIGKILL')
  await once(child, 'exit')
  expect(await listAfresh()).toMatchObject([
    { request, status: 'interrupted', error: expect.stringMatching(/unexpectedly/) },
  ])
})
