import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { onLoopback } from '../../../tests/support/loopback.ts'
import { type ModelCall, type Scripted, useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'

const plan = planOf({ a: [] })

test('an empty or cut-off reply is never the result, and a cut-off call is not run', async () => {
  const cutOff = { ...useTool('files_write', { path: 'half.md', content: 'Ha' }), text: 'Half', finish: 'length' }
  const { run } = await testEngine(({ turn }) => [' ', cutOff, 'Whole'][turn]!)
  const project = await run({ plan })
  expect(project.outputs.map(({ path }) => project.read(path))).toEqual(['Whole'])
})

test('a model that only ever gives empty replies fails the task', async () => {
  const { run } = await testEngine(() => '')
  expect((await run({ plan })).tasks.a).toMatchObject({ status: 'failed', attempts: 2, error: 'The reply was empty.' })
})

test('an unknown tool and bad arguments come back as errors that the model can read', async () => {
  const calls = [
    { name: 'teleport', input: {} },
    { name: 'files_read', input: { file: 1 } },
  ]
  const { run, server } = await testEngine(({ turn }) => (turn === 0 ? { calls } : 'Sorry'))
  const { status, trace } = await run({ plan })
  expect(status).toBe('done')
  expect(server.calls[1]!.results).toEqual([
    expect.stringContaining('no tool "teleport"'),
    expect.stringContaining('path'),
  ])
  expect(trace.filter(({ type, failed }) => type === 'tool.result' && failed)).toHaveLength(2)
})

test('a loop is told that it repeats itself, then stopped', async () => {
  const { run, server } = await testEngine(() => useTool('files_list', {}))
  expect((await run({ plan })).tasks.a!.error).toContain('repeating')
  expect(server.calls.map(({ last }) => last.includes('You are repeating')).slice(0, 5)).toEqual([
    false,
    false,
    false,
    true,
    false,
  ])
  expect(server.calls).toHaveLength(10)
})

test('a job is asked to conclude before its last turn', async () => {
  const { run, call, server } = await testEngine(({ turn, last }) =>
    last.includes('Conclude now') ? 'Concluded' : useTool('files_write', { path: `work/${turn}`, content: 'x' }),
  )
  await call('settings.update', { maxTurns: 6 })
  expect((await run({ plan })).read('a.md')).toBe('Concluded')
  expect(server.calls).toHaveLength(5)
})

test('each request starts with all of the one before, and tasks share their start', async () => {
  const { run, server } = await testEngine(({ turn }) =>
    turn < 3 ? useTool('files_list', { path: `work/${turn}` }) : 'Text',
  )
  await run({ plan: planOf({ a: [], b: [] }), brief: 'Shared', concurrency: 1 })
  for (const [at, { body, turn, system }] of server.calls.entries()) {
    const before = server.calls[at - 1]
    if (before) expect([body.tools, system]).toEqual([before.body.tools, before.system])
    if (turn > 0) expect(body.messages.slice(0, -2)).toEqual(before!.body.messages)
  }
})

test('reading calls run side by side, and a read after a write waits for it', async () => {
  const pages = Promise.withResolvers<void>()
  let requests = 0
  const site = createServer((request, response) => {
    if (++requests === 2) pages.resolve()
    void pages.promise.then(() => response.writeHead(200, { 'content-type': 'text/plain' }).end(`Page ${request.url}`))
  })
  const origin = await onLoopback(site)
  onTestFinished(() => void site.close())
  const calls = [
    { name: 'web_fetch', input: { url: `${origin}/one` } },
    { name: 'web_fetch', input: { url: `${origin}/two` } },
    { name: 'files_write', input: { path: 'work/n.txt', content: 'Written' } },
    { name: 'files_read', input: { path: 'work/n.txt' } },
  ]
  const { run, call, server } = await testEngine(({ turn }) => (turn === 0 ? { calls } : 'Text'))
  await call('web.setAllowedHosts', { hosts: [origin] })
  await run({ plan: planOf({ a: { skills: ['web'], instructions: `Read ${origin}/one and ${origin}/two` } }) })
  expect(server.calls[1]!.results.join()).toMatch(/Page \/one[^]*Page \/two[^]*Written/)
})

test('a question frees its slot, and its answer resumes the job', async () => {
  const { run, call, settled, server } = await testEngine(({ task, results }) =>
    task === 'a' ? (results[0] ?? useTool('ask_user', { question: 'Which year?' })) : 'Text',
  )
  const { projectId, ...held } = await run({ plan: planOf({ a: [], b: [] }), concurrency: 1 })
  expect(held).toMatchObject({ hold: 'signal', statuses: { b: 'done' }, signals: [{ kind: 'question', taskKey: 'a' }] })
  await call('signals.answer', { signalId: held.signals[0]!.id, action: 'done', note: '1999' })
  expect((await settled(projectId)).read('a.md')).toContain('1999')
  expect(server.calls).toHaveLength(3)
})

test('under the strictest policy a change asks first: deny, allow once, allow for good', async () => {
  const { run, call, settled, server } = await testEngine(({ turn }) =>
    turn < 4 ? useTool('files_write', { path: `work/${turn}`, content: 'x' }) : 'Text',
  )
  const { projectId, tasks } = await run({ plan, start: false })
  await call('chats.update', { chatId: tasks.a!.agentId!, policy: 'changes' })
  await call('projects.start', { projectId })
  for (const [turn, answer] of [
    { action: 'reject' },
    { action: 'approve' },
    { action: 'approve', remember: true },
  ].entries()) {
    const { signals, trace } = await settled(projectId)
    const [signal] = signals
    expect(trace.at(-1)!.text).toBe(`Write work/${turn}`)
    expect(signal).toMatchObject({ kind: 'approval', detail: { call: { input: { path: `work/${turn}` } } } })
    await call('signals.answer', { signalId: signal!.id, ...(answer as any) })
  }
  const { status, trace } = await settled(projectId)
  expect(status).toBe('done')
  expect(trace.filter(({ type }) => type === 'tool.result').slice(0, 2)).toMatchObject([
    { text: 'Denied: Write work/0' },
    { text: 'Wrote work/1' },
  ])
  expect(server.calls.at(-1)!.results[0]).toBe('The user denied this call.')
  expect((await call('files.list', { projectId })).map(({ path }) => path)).toEqual([
    'a.md',
    'work/1',
    'work/2',
    'work/3',
  ])
})

test('a spent budget holds the project with one Signal, and raising it finishes the run', async () => {
  const { run, call, settled, server } = await testEngine(({ body }) => ({
    text: 'Text',
    usage: { input: 1000, output: Math.min(8000, body.max_tokens) },
  }))
  const { projectId, ...held } = await run({ plan: planOf({ a: [], b: [], c: [], d: [] }), budgetUsd: 0.045 })
  expect(held).toMatchObject({ status: 'running', hold: 'budget', tasksDone: 3, signals: [{ kind: 'budget' }] })
  expect(held.costUsd).toBeLessThanOrEqual(0.045)
  await call('signals.answer', { signalId: held.signals[0]!.id, action: 'approve' })
  expect(await settled(projectId)).toMatchObject({
    status: 'done',
    budgetUsd: held.signals[0]!.detail.suggestedBudgetUsd,
  })
  expect(server.calls).toHaveLength(4)
})

test('a bad key holds the project with one Signal and costs no attempt', async () => {
  let reply: string | Scripted = { status: 401, text: 'Incorrect API key' }
  const { run, call, settled } = await testEngine(() => reply)
  const { projectId, ...held } = await run({ plan: planOf({ a: [], b: [], c: [] }) })
  expect(held).toMatchObject({ hold: 'connection', costUsd: 0, signals: [{ kind: 'connection' }] })
  reply = 'Text'
  await call('projects.continue', { projectId })
  expect(await settled(projectId)).toMatchObject({ status: 'done', signals: [], tasks: { a: { attempts: 1 } } })
})

test.each([
  ['tells its size', 'Plain filler text. ', { '/v1/models': { data: [{ id: 'scripted', max_model_len: 8000 }] } }],
  ['only refuses', 'Plain filler text. ', {}],
  [
    'counts more tokens in another script',
    '这是一段很普通的填充文字，没有别的。 ',
    { '/v1/models': { data: [{ id: 'scripted', max_model_len: 8000 }] } },
  ],
])('a task reads 100,000 characters in an 8,000-token context, on a server that %s', async (_, filler, routes) => {
  const facts = Array.from({ length: 20 }, (_, at) => `FACT${at + 10}`)
  const file = join(tempFolder(), 'long.txt')
  writeFileSync(file, facts.map((fact) => `${fact}\n${filler.repeat(Math.ceil(5000 / filler.length))}\n`).join(''))
  const inView = ({ body }: ModelCall) => [...new Set(JSON.stringify(body.messages).match(/FACT\d\d/g))].join(' ')

  let offset = 0
  const { run, call } = await testEngine(
    (request) => {
      const tokens = Math.ceil(Buffer.byteLength(JSON.stringify([request.body.messages, request.body.tools])) / 3.5)
      if (tokens + Math.min(request.body.max_tokens, 2000) > 8000) return { status: 400, text: 'prompt too long' }
      if (request.kind === 'notes') return `Seen: ${inView(request)}`
      const page = request.results.at(-1) ?? ''
      if (page.includes('This is the end.')) return inView(request)
      offset = Number(/again with offset (\d+)/.exec(page)?.[1] ?? offset)
      return useTool('files_read', { path: 'inputs/long.txt', offset })
    },
    { routes },
  )
  await call('settings.update', { maxTurns: filler.startsWith('Plain') ? 40 : 80 })
  const project = await run({ plan, attachments: [file] })
  expect(project.tasks.a).toMatchObject({ status: 'done', attempts: 1 })
  expect(project.read('a.md')).toBe(facts.join(' '))
})

test("the trace's problems include failed tool calls", async () => {
  const { run, call } = await testEngine(({ turn }) => (turn === 0 ? useTool('files_read', { path: 'no.md' }) : 'Text'))
  const { projectId } = await run({ plan })
  const { events } = await call('trace.list', { projectId, problems: true })
  expect(events).toMatchObject([{ type: 'tool.result', text: expect.stringContaining('There is no file no.md') }])
})

test('once a project is made local only, a running job sends a hosted model nothing more', async () => {
  const { run, call, server } = await testEngine(async ({ turn }) => {
    const [project] = await call('projects.list', {})
    await call('projects.update', { projectId: project!.id, localOnly: true })
    return turn === 0 ? useTool('files_list', {}) : 'Text'
  })
  const { tasks } = await run({ plan })
  expect(server.calls).toHaveLength(1)
  expect(tasks.a).toMatchObject({ status: 'failed', error: expect.stringContaining('local only') })
})
