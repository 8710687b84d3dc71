import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { PASSED, type Scripted, useTool } from '../../../tests/support/model-server.ts'
import { inTurn } from '../../../tests/support/models.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { engineOn, type ProviderName, PROVIDERS } from '../../../tests/support/providers/all.ts'
import { teamOf } from '../../../tests/support/team-scripts.ts'

const plan = planOf({ a: [] })
const thought = (reply: string | Scripted) => ({
  thinking: 'Let me see.',
  ...(typeof reply === 'string' ? { text: reply } : reply),
})
/** OpenAI lists no sizes, so its refusals are how they are learnt. */
const brokenRules = ({ refusals }: { refusals: string[] }) =>
  refusals.filter((text) => !/^(max_output_tokens is too large|Your input exceeds)/.test(text))

describe.each(Object.keys(PROVIDERS) as ProviderName[])('%s', (name) => {
  test('a task with running notes, and a review that needs a correction', async () => {
    const file = join(tempFolder(), 'long.txt')
    writeFileSync(file, 'Plain filler text.\n'.repeat(5000))
    let [offset, reviews] = ['0', 0]
    const { run, server } = await engineOn(
      name,
      ({ kind, results }) => {
        if (kind === 'notes') return thought('Read some.')
        if (kind === 'review') return thought(reviews++ === 0 ? 'Looks fine.' : PASSED)
        if (results.at(-1)?.includes('This is the end.')) return thought('It is filler.')
        offset = /again with offset (\d+)/.exec(results.at(-1) ?? '')?.[1] ?? offset
        return thought(useTool('files_read', { path: 'inputs/long.txt', offset: Number(offset) }))
      },
      { contextTokens: 16_000 },
    )
    const project = await run({ plan, attachments: [file], review: true })
    expect(brokenRules(server)).toEqual([])
    expect(project).toMatchObject({ status: 'done', outputs: [{ verdict: 'passed' }], tasks: { a: { attempts: 1 } } })
    expect(server.calls.map(({ kind }) => kind).join()).toMatch(/task,notes,.*task,review,review$/)
  })

  test('a chat over two days, with running notes', async () => {
    vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true })
    onTestFinished(() => void vi.useRealTimers())
    let step = 0
    const { call, engine, server } = await engineOn(
      name,
      ({ kind }) => thought(kind === 'notes' ? 'We talked.' : step++ % 2 === 0 ? useTool('files_list', {}) : 'Noted.'),
      { contextTokens: 16_000 },
    )
    const { id: projectId } = await call('teams.create', { team: teamOf('Ann') })
    const chatId = (await call('agents.list', { projectId }))[0]!.id
    for (let message = 0; message < 7; message++) {
      if (message === 1) vi.setSystemTime(Date.now() + 86_400_000)
      const { messageId } = await call('chats.send', { chatId, text: 'Plain filler text. '.repeat(600) })
      await engine.idle(projectId)
      expect(await call('chats.outcome', { messageId })).toMatchObject({ reply: 'Noted.' })
    }
    expect(brokenRules(server)).toEqual([])
    expect(server.calls[2]!.system).not.toBe(server.calls[1]!.system)
    expect(server.calls.map(({ kind }) => kind)).toContain('notes')
  })

  test('Test passes, with a second turn', async () => {
    const replies = [useTool('get_weather', { city: 'Paris' }), 'It is 17 degrees.', '{"city": "Paris"}'].map(thought)
    const { call, model, server } = await engineOn(name, inTurn(...replies))
    const ok = { ok: true }
    expect(await call('models.test', { model })).toMatchObject({ toolCall: ok, json: ok, context: ok })
    expect(server.calls[1]!.results).toEqual([expect.stringContaining('17')])
  })
})

const twoTurns = () => inTurn(thought(useTool('files_list', {})), 'Text')

test("Anthropic: thinking goes back while it still matches, and Anthropic's own cache is used at OpenRouter", async () => {
  const [direct, routed] = [await engineOn('Anthropic', twoTurns()), await engineOn('Claude at OpenRouter', twoTurns())]
  await Promise.all([direct.run({ plan }), routed.run({ plan })])
  expect(direct.server.calls[1]!.body.messages[1].content[0]).toMatchObject({ thinking: 'Let me see.' })
  const marked = { content: [{ cache_control: { type: 'ephemeral' } }] }
  expect(routed.server.calls[1]!.body.messages).toMatchObject([
    marked,
    {},
    { reasoning_details: [{ text: 'Let me see.' }] },
    marked,
  ])
})

test("OpenRouter: the error is the provider's own", async () => {
  const { run } = await engineOn('Gemini at OpenRouter', () => ({ status: 400, text: 'The region is closed' }))
  expect((await run({ plan })).tasks.a!.error).toMatch(/refused the request: The region is closed\.$/)
})

test("Google: a malformed call is the model's mistake, not the server's", async () => {
  const { run } = await engineOn('Google', inTurn({ finish: 'malformed' }, 'Text'))
  const { status, trace } = await run({ plan })
  expect(status).toBe('done')
  expect(trace.find(({ type }) => type === 'error')!.text).toContain('The model wrote a tool call')
})

test.each([
  ['a day', 'GenerateRequestsPerDayPerProjectPerModel-FreeTier', 'limit: 50', 1],
  ['nothing', 'GenerateRequestsPerMinutePerProjectPerModel', 'limit: 0, model: pro', 1],
  ['a minute', 'GenerateRequestsPerMinutePerProjectPerModel', 'limit: 10', 2],
])('Google: a quota of %s', async (_, quotaId, limit, calls) => {
  const details = [{ violations: [{ quotaId }] }, { retryDelay: '0.01s' }]
  const error = { code: 429, message: `You exceeded your current quota. Quota exceeded, ${limit}`, details }
  const raw: Scripted['raw'] = (response) => response.writeHead(429).end(JSON.stringify({ error }))
  const { run, server } = await engineOn('Google', inTurn({ raw }, 'Text'))
  const { signals } = await run({ plan })
  expect(server.calls).toHaveLength(calls)
  expect(signals.map(({ question }) => question)).toEqual(calls === 1 ? [expect.stringContaining('used up')] : [])
})

test('Ollama: the context is set, within what the model was trained for and what the memory holds', async () => {
  const { run, server } = await engineOn(
    'Ollama',
    ({ body }) => (body.options.num_ctx > 8000 ? { status: 500, text: 'model requires more system memory' } : 'Text'),
    { contextTokens: 12_000 },
  )
  expect((await run({ plan })).status).toBe('done')
  expect(server.calls.map(({ body }) => body.options.num_ctx)).toEqual([12_000, 6000])
})

test('Test fails a model that cannot go on after a tool call', async () => {
  const script = inTurn(useTool('get_weather', { city: 'Paris' }), { status: 400, text: 'Bad history' })
  const { call, model } = await engineOn('Google', script)
  expect((await call('models.test', { model })).toolCall).toEqual({
    ok: false,
    detail: expect.stringContaining('Bad history'),
  })
})
