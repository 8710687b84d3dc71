import { once } from 'node:events'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import type { Scripted } from '../../../tests/support/model-server.ts'
import {
  delta,
  DONE,
  inTurn,
  listen,
  stream,
  testModels,
  WRITE_TOOL,
  writeEvents,
} from '../../../tests/support/models.ts'
import type { Message } from '../types.ts'
import { ChatStream } from './chat-stream.ts'

const tools = [WRITE_TOOL]
const usage = { choices: [], usage: { prompt_tokens: 20, completion_tokens: 5 } }
const said = (text: string) => [{ type: 'text', text }]
const wrote = (input: unknown) => ({ type: 'call', id: expect.stringMatching(/./), name: 'write', input })
const callDelta = (fn: object, rest = {}) => delta({ tool_calls: [{ ...rest, function: fn }] })
const failing = (status: number, body: unknown, headers = {}): Scripted => ({
  raw: (response) => response.writeHead(status, headers).end(JSON.stringify(body)),
})
const AFTER_CALL: Message[] = [
  { role: 'user', text: 'Hi' },
  {
    role: 'assistant',
    parts: [
      { type: 'reasoning', text: 'Hmm' },
      { type: 'call', id: 'a', name: 'write', input: { path: 'a.md' } },
    ],
  },
  { role: 'tool', id: 'a', name: 'write', text: 'Written', failed: false },
  { role: 'user', text: 'Go on' },
  { role: 'user', text: 'Be quick' },
]

async function replyTo(reply: string | Scripted, request = { tools }) {
  return (await testModels(() => reply)).ask(request)
}

test('no usage in the stream: the cost is an estimate, never $0', async () => {
  const { ask, spend, server } = await testModels(() => ({ text: 'Hello', usage: null }))
  expect((await ask()).reply).toEqual({ parts: said('Hello'), finish: 'stop', inputTokens: null })
  expect(server.calls[0]!.body.stream_options).toEqual({ include_usage: true })
  expect(spend().estimated).toBe(true)
  expect(spend().costUsd).toBeGreaterThan(0)
})

test('thinking that is counted only in the total is paid for', async () => {
  const counts = { prompt_tokens: 20, completion_tokens: 5, total_tokens: 525 }
  const { ask, spend } = await testModels(() => stream(delta({ content: 'Hi' }, 'stop'), { usage: counts }))
  await ask()
  expect(spend()).toMatchObject({ inputTokens: 20, outputTokens: 505, estimated: false })
})

describe('a reply that fails is charged what the server reported', () => {
  const billed = { usage: { prompt_tokens: 20, completion_tokens: 3000 } }
  test.each<[string, Scripted]>([
    ['beside its error', stream({ error: { code: 429, message: 'Slow down' }, ...billed })],
    ['before its error', stream(billed, { error: { code: 429, message: 'Slow down' } })],
    ['for thinking that it did not show', stream(billed, DONE)],
    ['for a call without a name', stream(callDelta({ arguments: '{}' }), delta({}, 'tool_calls'), billed)],
  ])('%s', async (_, reply) => {
    const { ask, spend, states } = await testModels(inTurn(reply, { text: 'Hi', usage: { input: 20, output: 1 } }))
    expect((await ask()).parts).toEqual(said('Hi'))
    expect(states()).toEqual(['reported', 'reported'])
    expect(spend().outputTokens).toBe(3001)
  })
})

test('the words of a reply that cannot be read do not decide its kind', async () => {
  const odd = stream(delta({ content: 'On insufficient funds' }), delta({ content: [{ text: '.' }] }, 'stop'))
  expect((await (await testModels(inTurn(odd, 'Hi'))).ask()).parts).toEqual(said('Hi'))
})

test('the words of a prompt that an error repeats do not decide its kind', async () => {
  const detail = [{ msg: 'Field required', input: { content: 'Write on the spending limit of a card.' } }]
  expect((await (await testModels(() => failing(422, { detail }))).ask()).kind).toBe('refused')
})

test('usage of zero counts as none', async () => {
  const { ask, spend } = await testModels(() => ({ text: 'Hello', usage: { input: 0, output: 0 } }))
  await ask()
  expect(spend().estimated).toBe(true)
})

describe('tool calls', () => {
  test('without index or id, or with an empty type', async () => {
    const { parts } = await replyTo(
      stream(
        callDelta({ name: 'write', arguments: '{"path":' }, { type: '' }),
        callDelta({ arguments: '"a.md"}' }),
        callDelta({ name: 'write', arguments: '{"path":"b.md"}' }, { id: '' }),
        delta({}, 'tool_calls'),
      ),
    )
    expect(parts).toEqual([wrote({ path: 'a.md' }), wrote({ path: 'b.md' })])
    expect(new Set(parts!.map((part: any) => part.id)).size).toBe(2)
  })

  test('whose arguments begin before their name', async () => {
    const { parts } = await replyTo(
      stream(
        callDelta({ arguments: '{"path":' }, { index: 0 }),
        callDelta({ name: 'write', arguments: '"a.md"}' }, { index: 0, id: 'a' }),
        delta({}, 'tool_calls'),
      ),
    )
    expect(parts).toEqual([{ ...wrote({ path: 'a.md' }), id: 'a' }])
  })

  test.each([
    { id: '', name: '' },
    { id: 'b', name: null },
  ])('that open with a placeholder are one call: %o', async ({ id, name }) => {
    const { parts } = await replyTo(
      stream(
        callDelta({ name, arguments: '' }, { index: 0, id }),
        callDelta({ name: 'write', arguments: '{"path":"a.md"}' }, { index: 0, id: 'a' }),
        delta({}, 'tool_calls'),
      ),
    )
    expect(parts).toEqual([wrote({ path: 'a.md' })])
  })

  test('that never get a name fail the attempt instead of holding', async () => {
    const reply = stream(callDelta({ arguments: '{}' }, { index: 0 }), delta({}, 'tool_calls'))
    expect(await replyTo(reply)).toMatchObject({ kind: 'refused', retries: { length: 2 } })
  })

  test.each([
    ['an object', { path: 'a.md' }, { path: 'a.md' }],
    ['broken JSON', "{path: 'a.md', lines: 2,", { path: 'a.md', lines: 2 }],
    ['JSON encoded twice', JSON.stringify('{"path":"a.md"}'), { path: 'a.md' }],
    ['nothing', '', {}],
    ['a string that is cut off, which is not repaired', '{"path":"half a fi', '{"path":"half a fi'],
  ])('with arguments as %s', async (_, given, input) => {
    const reply = stream(callDelta({ name: 'write', arguments: given }, { index: 0, id: 'a' }), delta({}, 'tool_calls'))
    expect((await replyTo(reply)).parts).toEqual([wrote(input)])
  })

  test.each([
    '<tool_call>\n{"name": "write", "arguments": {"path": "12", "lines": 2}}\n</tool_call>',
    '<tool_call>{"name": "write", "arguments": {"path": "12", "lines": 2}}',
    '<function=write>{"path": "12", "lines": 2}</function>',
    '<tool_call><function=write>\n<parameter=path>\n12\n</parameter>\n<parameter=lines>2</parameter>\n</function></tool_call>',
    '{"name": "write", "parameters": {"path": "12", "lines": 2}}',
    '```json\n{"name": "write", "arguments": "{\\"path\\": \\"12\\", \\"lines\\": 2}"}\n```',
    '[TOOL_CALLS][{"name": "write", "arguments": {"path": "12", "lines": 2}}]',
  ])('as text: %s', async (text) => {
    expect((await replyTo(text)).parts).toEqual([wrote({ path: '12', lines: 2 })])
  })

  test.each([
    'Models write `<tool_call>{"name": "write", "arguments": {}}</tool_call>` to call.',
    'Like so:\n```\n<function=write>{}</function>\n```',
    '{"name": "Ada", "arguments": {"for": "tea"}}',
  ])('text that only looks like one stays text: %s', async (text) => {
    expect((await replyTo(text)).parts).toEqual(said(text))
  })

  test('are not repaired by dropping a backslash', async () => {
    const input = String.raw`{"path":"C:\data\q1.md"}`
    const reply = stream(callDelta({ name: 'write', arguments: input }), delta({}, 'tool_calls'))
    expect((await replyTo(reply)).parts).toEqual([wrote(input)])
  })

  test('cut off by the length limit are not repaired', async () => {
    const reply = stream(
      callDelta({ name: 'write', arguments: '{"lines":12' }, { index: 0, id: 'a' }),
      delta({}, 'length'),
    )
    expect((await replyTo(reply)).parts).toEqual([wrote('{"lines":12')])
  })

  test("are described without the large bounds that break llama.cpp's grammar", async () => {
    const { ask, server } = await testModels()
    const properties = { long: { maxLength: 4000 }, short: { maxLength: 40 }, maxLength: { type: 'integer' } } as const
    await ask({ tools: [{ ...WRITE_TOOL, inputSchema: { properties } }] })
    expect(server.calls[0]!.body.tools[0].function.parameters).toEqual({ properties: { ...properties, long: {} } })
  })

  test('that the server cannot parse are tried again, and then fail the attempt instead of holding', async () => {
    const reply = stream({ error: { code: 500, message: 'Failed to parse input at pos 41: <tool_call> rate limit' } })
    expect(await replyTo(reply)).toMatchObject({ kind: 'refused', retries: { length: 2 } })
  })

  test('with the finish reason "stop"', async () => {
    const { parts } = await replyTo({ calls: [{ name: 'write', input: { path: 'a' } }], finish: 'stop' })
    expect(parts).toEqual([wrote({ path: 'a' })])
  })
})

describe('thinking', () => {
  const thought = [{ type: 'reasoning', text: 'Let me see' }, ...said('Four')]

  test('in the content is split off and never shown', async () => {
    const reply = { text: '<think>Let me see</think>\n\nFour', chunks: 30, chunkDelayMs: 1 }
    expect(await replyTo(reply)).toMatchObject({ parts: thought, shown: 'Four' })
  })

  test('among content that comes in parts', async () => {
    const thought = (text: string) => delta({ content: [{ type: 'thinking', thinking: said(text) }] })
    const events = [thought('Hm'), thought('m'), delta({ content: 'A' }), delta({ content: said('b') })]
    expect(await replyTo(stream(...events, delta({ content: 'c' }, 'stop')))).toMatchObject({
      parts: [{ type: 'reasoning', text: 'Hmm' }, ...said('Abc')],
      shown: 'Abc',
    })
  })

  test('with only its closing tag', async () => {
    expect((await replyTo('Let me see\n</think>\nFour')).parts).toEqual(thought)
  })

  test('a mention of the tags is text', async () => {
    const text = 'It writes <think> and </think> around it.'
    expect((await replyTo(text)).parts).toEqual(said(text))
  })

  test('and thought signatures go back, also to a new process', async () => {
    const signature = { google: { thought_signature: 'sig' } }
    const { parts } = await replyTo(
      stream(
        delta({ reasoning_content: 'Hmm' }),
        callDelta({ name: 'write', arguments: '{}' }, { id: 'a', extra_content: signature }),
        delta({}, 'stop'),
      ),
    )
    const { ask, server } = await testModels()
    await ask({ messages: AFTER_CALL.with(1, { role: 'assistant', parts: JSON.parse(JSON.stringify(parts)) }), tools })
    expect(server.calls[0]!.body.messages[2]).toMatchObject({
      reasoning_content: 'Hmm',
      tool_calls: [{ id: 'a', extra_content: signature }],
    })
  })
})

describe('the end of a stream', () => {
  test.each([
    ['[DONE]', DONE],
    ['usage', usage],
    ['a last event without its blank line', `data: ${JSON.stringify(delta({}, 'stop'))}`],
  ])('%s completes it', async (_, end) => {
    expect(await replyTo(stream(delta({ content: 'Hi' }), end))).toMatchObject({ parts: said('Hi'), retries: [] })
  })

  test.each([
    ['[DONE]', DONE, 'replied'],
    ['an error', { error: { code: 400, message: 'No' } }, 'refused'],
  ])('%s ends the call though the server holds the connection, which is then closed', async (_, end, kind) => {
    let closed: Promise<unknown> | undefined
    const raw: Scripted['raw'] = (response) => {
      closed = once(writeEvents(response, [delta({ content: 'Hi' }), end]), 'close')
    }
    expect((await replyTo({ raw })).kind).toBe(kind)
    await closed
  })

  test('an abort halfway closes the connection, and what was written is paid for', async () => {
    let closed: Promise<unknown> | undefined
    const { ask, spend } = await testModels(() => ({
      raw: (response) => void (closed = once(writeEvents(response, [delta({ content: 'x'.repeat(400) })]), 'close')),
    }))
    const stop = new AbortController()
    expect((await ask({ abort: stop.signal, onText: () => stop.abort() })).kind).toBe('stopped')
    await closed
    expect(spend()).toMatchObject({ outputTokens: 100, estimated: true })
  })

  test.each<[string, Scripted]>([
    ['no finish reason', stream(delta({ content: 'Half' }))],
    ['usage on every chunk, and no end', stream({ ...usage, ...delta({ content: 'Half' }) })],
    ['a garbled event', stream(delta({ content: 'Half' }), 'data: {"choi\n\n', delta({}, 'stop'))],
    [
      'an event of the wrong shape',
      stream(delta({ content: 'Half' }), 'data: {"choices":[{"delta":{"tool_calls":[null]}}]}'),
    ],
    ['an error', stream(delta({ content: 'Half' }), { error: { code: 502, message: 'Upstream died' } }, DONE)],
    ['a broken socket', { raw: (response) => writeEvents(response, [delta({ content: 'Half' })]).socket!.end() }],
  ])('with %s it is retried, and counted as an estimate', async (_, reply) => {
    const { ask, states } = await testModels(inTurn(reply, 'Whole'))
    expect(await ask()).toMatchObject({ parts: said('Whole'), shown: 'Whole', retries: [expect.any(String)] })
    expect(states()).toEqual(['estimated', 'reported'])
  })

  test('comment lines are keep-alives', async () => {
    const { parts } = await replyTo(stream(': PROCESSING\n\n', delta({ content: 'Hi' }), ': ping\n\n', DONE))
    expect(parts).toEqual(said('Hi'))
  })

  test('a length limit and a filter are reported', async () => {
    expect((await replyTo({ text: 'Half', finish: 'length' })).reply?.finish).toBe('length')
    expect((await replyTo({ text: 'Half', finish: 'content_filter' })).reply?.finish).toBe('filtered')
  })

  test('a server that ignores `stream` is understood, and a web page is refused', async () => {
    const whole = { ...usage, choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }] }
    expect((await replyTo(failing(200, whole))).reply).toMatchObject({ parts: said('Hi'), inputTokens: 20 })
    expect(await replyTo({ raw: (response) => response.end('<html>Welcome</html>') })).toMatchObject({
      kind: 'refused',
      message: expect.stringContaining("check the connection's address"),
    })
  })

  test('how the network splits it changes nothing', async () => {
    await fc.assert(
      fc.property(fc.array(fc.string({ unit: 'grapheme' })), fc.integer({ min: 1, max: 300 }), (pieces, size) => {
        const events = [...pieces.map((content) => delta({ content })), delta({}, 'stop')]
        const wire = events.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join('')
        let shown = ''
        const chat = new ChatStream((text) => (shown += text))
        for (let at = 0; at < wire.length; at += size) chat.read(wire.slice(at, at + size))
        expect(chat.end()).toMatchObject({ choices: [{ message: { content: pieces.join('') } }] })
        expect(shown).toBe(pieces.join(''))
      }),
      { seed: 1 },
    )
  })
})

describe('refusals', () => {
  test.each<[string, Scripted, string]>([
    [
      'a 429 for a spent quota',
      failing(429, { error: { code: 'insufficient_quota', message: 'Pay' } }),
      'used up: Pay.',
    ],
    ['a Retry-After of days', failing(429, { error: 'Later' }, { 'retry-after': '259200' }), 'a wait of 72 hours'],
    ['no credit, inside a stream', stream({ error: { code: 402, message: 'No credit' } }), 'used up: No credit.'],
    ['a missing key', failing(401, { detail: 'Who are you' }), 'needs an API key: Who are you.'],
  ])('%s is not retried', async (_, reply, message) => {
    const { ask, states } = await testModels(() => reply)
    expect(await ask()).toMatchObject({ kind: 'unavailable', message: expect.stringContaining(message) })
    expect(states()).toEqual(['refused'])
  })

  test.each(['json_schema is not supported', 'This response_format type is unavailable now'])(
    'a rejected schema is dropped for good: %s',
    async (text) => {
      const { ask, server } = await testModels(({ body }) => (body.response_format ? { status: 400, text } : '{}'))
      await ask({ schema: WRITE_TOOL.inputSchema })
      expect((await ask({ schema: WRITE_TOOL.inputSchema })).parts).toEqual(said('{}'))
      expect(server.calls.map(({ body }) => body.response_format)).toEqual([
        { type: 'json_schema', json_schema: { name: 'response', schema: WRITE_TOOL.inputSchema, strict: false } },
        undefined,
        undefined,
      ])
    },
  )

  test('there is one system message, and roles alternate where the template insists', async () => {
    const { ask, server } = await testModels(
      inTurn({ status: 500, text: 'Conversation roles must alternate user/assistant/user/assistant/...' }, 'Fine'),
    )
    expect((await ask({ messages: AFTER_CALL, tools })).parts).toEqual(said('Fine'))
    expect(server.calls.map(({ body }) => body.messages.map(({ role }: any) => role).join())).toEqual([
      'system,user,assistant,tool,user',
      'user,assistant,user',
    ])
    expect(server.calls[1]).toMatchObject({ tools: [], prompt: expect.stringContaining('Writes a file.') })
    expect(server.calls[1]!.last).toMatch(/Written[^]*Go on\n\nBe quick/)
  })

  test.each<[string, (body: any) => unknown]>([
    ['gemma does not support tools', (body) => body.tools],
    ['Unrecognized request argument: stream_options', (body) => body.stream_options],
    ["property 'reasoning_content' is unsupported", (body) => body.messages[2].reasoning_content],
    ["'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", (body) => body.max_tokens],
    ['max_tokens is too large: 8192. This model supports at most 4096 completion tokens', (b) => b.max_tokens !== 4096],
  ])('the request adapts to: %s', async (text, offends) => {
    const { ask, server } = await testModels(({ body }) => (offends(body) ? { status: 400, text } : 'Fine'))
    expect((await ask({ messages: AFTER_CALL, tools })).kind).toBe('replied')
    expect(server.calls).toHaveLength(2)
  })
})

test('a list of models that always fails is not asked for after every reply', async () => {
  let lists = 0
  const url = await listen((request, response) => {
    lists += Number(request.url === '/v1/models')
    if (request.method === 'GET') return response.writeHead(403).end()
    return writeEvents(response, [delta({ content: 'Hi' }, 'stop'), usage]).end()
  })
  const { ask } = await testModels(undefined, { env: { OPENAI_BASE_URL: `${url}/v1` } })
  for (let call = 0; call < 4; call++) expect((await ask()).kind).toBe('replied')
  expect(lists).toBe(2)
})
