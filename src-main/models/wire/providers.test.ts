import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { startModelServer } from '../../../tests/support/model-server.ts'
import { inTurn, listen, stream, testModels, WRITE_TOOL, writeEvents } from '../../../tests/support/models.ts'
import { anthropic } from '../../../tests/support/providers/anthropic.ts'
import { google } from '../../../tests/support/providers/google.ts'
import { openAi } from '../../../tests/support/providers/openai.ts'
import type { ModelChoice } from '../../contract/models.ts'
import type { Message } from '../types.ts'

const APIS = { openai: openAi, anthropic, google }

/** A provider's own API on a loopback server, which plays `streams` in order and the last from then on. */
async function provider(kind: keyof typeof APIS, model: string, streams: object[][], list = {}) {
  const script = inTurn(...streams.map((events) => stream(...events)))
  const server = await startModelServer(script, { '/v1/models': list }, { provider: APIS[kind], outputTokens: 128_000 })
  onTestFinished(() => server.close())
  const requests = server.calls
  const models = await testModels(undefined, { project: { budgetUsd: 100 } })
  const { id } = await models.handlers['connections.save']({ kind, baseUrl: server.url, apiKey: 'secret' })
  const ask = (messages: Message[] = [], options: Partial<ModelChoice> = {}) =>
    models.ask({
      model: { connectionId: id, model, ...options },
      tools: [WRITE_TOOL],
      messages: [{ role: 'user', text: 'Hi' }, ...messages],
    })
  /** Asks again as a new process would, from the stored parts. */
  const goOn = (parts: any[]) =>
    ask([
      { role: 'assistant', parts: JSON.parse(JSON.stringify(parts)) },
      { role: 'tool', id: parts.at(-1).id, name: 'write', text: 'Written', failed: false },
    ])
  return { ...models, ask, goOn, requests, list: () => models.handlers['models.list']({ connectionId: id }) }
}

const CALL = { type: 'call', name: 'write', input: { path: 'a.md' } }

const reasoning = { type: 'reasoning', id: 'rs_1', encrypted_content: 'sealed' }
const openAiCall = { type: 'function_call', id: 'fc_1', call_id: 'call_1', name: 'write', arguments: '{"path":"a.md"}' }
const OPENAI = [
  { type: 'response.created', response: { id: 'r', created_at: 1, model: 'gpt-5' } },
  { type: 'response.output_item.added', output_index: 0, item: reasoning },
  { type: 'response.output_item.done', output_index: 0, item: reasoning },
  { type: 'response.output_item.added', output_index: 1, item: { ...openAiCall, arguments: '' } },
  { type: 'response.output_item.done', output_index: 1, item: { ...openAiCall, status: 'completed' } },
  {
    type: 'response.completed',
    response: { usage: { input_tokens: 1000, input_tokens_details: { cached_tokens: 400 }, output_tokens: 50 } },
  },
]

test('OpenAI: the Responses API stores nothing, and gets its sealed reasoning back', async () => {
  const { ask, goOn, requests, spend } = await provider('openai', 'gpt-5', [OPENAI])
  const { parts } = await ask()
  expect(parts).toMatchObject([{ type: 'reasoning' }, CALL])
  expect(spend().costUsd).toBe((600 * 1.25 + 400 * 0.125 + 50 * 10) / 1e6)
  await goOn(parts!)
  expect(requests[1]).toMatchObject({
    headers: { authorization: 'Bearer secret' },
    body: { store: false, max_output_tokens: 128_000, include: ['reasoning.encrypted_content'] },
  })
  expect(requests[1]!.body.input.slice(2)).toMatchObject([
    { type: 'reasoning', encrypted_content: 'sealed' },
    { type: 'function_call', call_id: 'call_1' },
    { type: 'function_call_output', output: 'Written' },
  ])
})

test('OpenAI: a stream without its end is retried, and a spent quota inside one is not', async () => {
  const error = { type: 'insufficient_quota', code: 'insufficient_quota', message: 'Check your plan', param: null }
  const { ask, states } = await provider('openai', 'gpt-5', [
    OPENAI.slice(0, -1),
    [OPENAI[0]!, { type: 'error', sequence_number: 1, error }],
  ])
  expect(await ask()).toMatchObject({
    kind: 'unavailable',
    message: expect.stringContaining('used up: Check your plan'),
  })
  expect(states()).toEqual(['estimated', 'refused'])
})

const cacheUsage = { input_tokens: 100, cache_creation_input_tokens: 1000, cache_read_input_tokens: 2000 }
const ANTHROPIC = [
  { type: 'message_start', message: { id: 'm', role: 'assistant', usage: { ...cacheUsage, output_tokens: 1 } } },
  { type: 'content_block_start', index: 0, content_block: { type: 'thinking', thinking: '' } },
  { type: 'content_block_delta', index: 0, delta: { type: 'thinking_delta', thinking: 'Hmm' } },
  { type: 'content_block_delta', index: 0, delta: { type: 'signature_delta', signature: 'sig' } },
  { type: 'content_block_stop', index: 0 },
  { type: 'content_block_start', index: 1, content_block: { type: 'tool_use', id: 't', name: 'write', input: {} } },
  { type: 'content_block_delta', index: 1, delta: { type: 'input_json_delta', partial_json: '{"path":"a.md"}' } },
  { type: 'content_block_stop', index: 1 },
  { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 50 } },
  { type: 'message_stop' },
]

test('Anthropic: prompts are marked for its cache, whose writes cost more', async () => {
  const { ask, goOn, requests, spend } = await provider('anthropic', 'claude-sonnet-4-5', [ANTHROPIC])
  const { parts } = await ask()
  expect(parts).toMatchObject([{ type: 'reasoning', text: 'Hmm' }, CALL])
  expect(spend()).toMatchObject({ inputTokens: 3100, costUsd: (100 * 3 + 1000 * 3.75 + 2000 * 0.3 + 50 * 15) / 1e6 })
  await goOn(parts!)
  const cache_control = { type: 'ephemeral' }
  expect(requests[1]).toMatchObject({
    headers: { 'x-api-key': 'secret' },
    body: { cache_control, system: [{ text: 'Be brief.', cache_control }] },
  })
  expect(requests[1]!.body.messages[1].content[0]).toEqual({ type: 'thinking', thinking: 'Hmm', signature: 'sig' })
})

test('Anthropic: cache writes cost more at a typed price too', async () => {
  const { ask, spend } = await provider('anthropic', 'new-model', [ANTHROPIC])
  await ask([], { price: { input: 4, output: 20, cached: 1 } })
  expect(spend().costUsd).toBe((100 * 4 + 1000 * 5 + 2000 * 1 + 50 * 20) / 1e6)
})

test.for([
  ['openai', OPENAI],
  ['anthropic', ANTHROPIC],
] as const)('%s: a connection that breaks after the end of a reply loses nothing', async ([kind, events]) => {
  const url = await listen(async (request, response) => {
    await text(request)
    writeEvents(response, events).write('\n', () => response.socket?.end())
  })
  const { ask, handlers, states } = await testModels()
  const { id } = await handlers['connections.save']({ kind, baseUrl: `${url}/v1`, apiKey: 'secret' })
  expect((await ask({ model: { connectionId: id, model: 'a' }, tools: [WRITE_TOOL] })).kind).toBe('replied')
  expect(states()).toEqual(['reported'])
})

test('Anthropic: thinking stays inside the output limit that was reserved', async () => {
  const { ask, requests } = await provider('anthropic', 'claude-sonnet-4-5', [ANTHROPIC])
  await ask([], { reasoning: 'high', maxOutputTokens: 8192 })
  expect(requests[0]!.body).toMatchObject({ max_tokens: 8192, thinking: { budget_tokens: 4096 } })
})

test('Anthropic: an overload inside a stream and a stream without its end are retried', async () => {
  const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }
  const { ask } = await provider('anthropic', 'claude-sonnet-4-5', [
    [...ANTHROPIC.slice(0, 3), overloaded],
    ANTHROPIC.slice(0, -2),
    ANTHROPIC,
  ])
  expect(await ask()).toMatchObject({
    kind: 'replied',
    retries: [expect.stringContaining('Overloaded'), expect.stringContaining('broke off')],
  })
})

const usageMetadata = { promptTokenCount: 1000, candidatesTokenCount: 20, thoughtsTokenCount: 30 }
const googleCall = { functionCall: { name: 'write', args: { path: 'a.md' } }, thoughtSignature: 'sig' }
const GOOGLE = [
  { candidates: [{ content: { role: 'model', parts: [{ text: 'Writing.' }] } }], usageMetadata },
  { candidates: [{ content: { role: 'model', parts: [googleCall] }, finishReason: 'STOP' }], usageMetadata },
]

test('Google: thought signatures go back, thinking is paid for, and a stream without its end is retried', async () => {
  const { ask, goOn, requests, states, store } = await provider('google', 'gemini-2.5-pro', [
    GOOGLE.slice(0, 1),
    GOOGLE,
  ])
  const { parts } = await ask()
  expect(parts).toMatchObject([{ type: 'text', text: 'Writing.' }, CALL])
  expect(states()).toEqual(['estimated', 'reported'])
  expect(store.sqlite.prepare('select costUsd from ledger where id = 2').pluck().get()).toBe((1000 * 1.25 + 500) / 1e6)
  await goOn(parts!)
  expect(requests[2]).toMatchObject({
    headers: { 'x-goog-api-key': 'secret' },
    body: { generationConfig: { maxOutputTokens: 65_536 } },
  })
  expect(requests[2]!.body.contents[1].parts[1]).toMatchObject(googleCall)
})

test('Google: only models that can chat are listed', async () => {
  const { list } = await provider('google', '', [], {
    models: [
      { name: 'models/gemini-2.5-pro', inputTokenLimit: 1_048_576, supportedGenerationMethods: ['generateContent'] },
      { name: 'models/aqa', supportedGenerationMethods: ['generateAnswer'] },
    ],
  })
  expect(await list()).toMatchObject([{ id: 'gemini-2.5-pro', contextTokens: 1_048_576, price: { output: 10 } }])
})
