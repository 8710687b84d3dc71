import { expect, test } from 'vitest'
import { useTool } from '../../tests/support/model-server.ts'
import { delta, inTurn, testModels, WRITE_TOOL, writeEvents } from '../../tests/support/models.ts'

test('a reply is streamed, recorded and paid for', async () => {
  const { ask, spend, project } = await testModels(() => ({ text: 'Hello there', usage: { input: 100, output: 10 } }))
  expect(await ask()).toMatchObject({
    kind: 'replied',
    shown: 'Hello there',
    reply: { parts: [{ type: 'text', text: 'Hello there' }], finish: 'stop', inputTokens: 100 },
  })
  expect(spend()).toMatchObject({ costUsd: 0.00012, calls: 1, estimated: false, inputTokens: 100, outputTokens: 10 })
  expect(project()).toMatchObject({ spentUsd: 0.00012, ceilingUsd: 0.00012, tokens: 110 })
})

test('a tool call comes back parsed', async () => {
  const { ask } = await testModels(() => useTool('write', { path: 'a.md' }))
  expect((await ask({ tools: [WRITE_TOOL] })).parts).toEqual([
    { type: 'call', id: 'call_0_0', name: 'write', input: { path: 'a.md' } },
  ])
})

test('server errors and rate limits are retried visibly, and cost nothing', async () => {
  const script = inTurn({ status: 503, text: 'Busy' }, { status: 429, text: 'Slow down' }, 'Done')
  const { ask, states, spend } = await testModels(script)
  const { kind, retries } = await ask()
  expect(kind).toBe('replied')
  expect(retries).toEqual([expect.stringContaining('had an error: Busy.'), expect.stringContaining('Slow down')])
  expect(states()).toEqual(['refused', 'refused', 'reported'])
  expect(spend()).toMatchObject({ calls: 1, estimated: false })
})

test('a server that is away is named plainly, and nothing is charged', async () => {
  const { ask, server, project } = await testModels()
  await server.close()
  expect(await ask()).toMatchObject({
    kind: 'unavailable',
    message: `The model server at ${server.url} cannot be reached: nothing is listening there. Check that it is running and that the address is right.`,
  })
  expect(project()).toMatchObject({ ceilingUsd: 0, estimatedCalls: 0 })
})

test('any other 4xx fails at once', async () => {
  const { ask, server } = await testModels(() => ({ status: 404, text: 'No such model' }))
  expect(await ask()).toMatchObject({ kind: 'refused', message: expect.stringContaining('No such model') })
  expect(server.calls).toHaveLength(1)
})

test('an abort ends the request and is charged what it can have cost', async () => {
  const abort = new AbortController()
  const { ask, project, states } = await testModels(() => ({
    raw: (response) => writeEvents(response, [delta({ content: 'Half' })]),
  }))
  expect((await ask({ abort: abort.signal, onText: () => abort.abort() })).kind).toBe('stopped')
  expect(states()).toEqual(['estimated'])
  expect(project().ceilingUsd).toBeGreaterThan(project().spentUsd)
  expect(project().ceilingUsd).toBeLessThan((8192 * 2) / 1e6)
  expect(project().spentUsd).toBeGreaterThan(0)
  expect(project().spentUsd).toBeLessThan(0.0001)
})

test('a server that keeps failing is given up on', async () => {
  const { ask, server } = await testModels(() => ({ status: 502, text: 'Bad gateway' }))
  expect(await ask()).toMatchObject({ kind: 'unavailable', message: expect.stringContaining('Bad gateway') })
  expect(server.calls).toHaveLength(6)
})

test('one rate limit holds back every call on its connection', async () => {
  const { ask, server } = await testModels(inTurn({ status: 429, headers: { 'retry-after': '300' } }, 'Done'))
  const pause = new AbortController()
  const limited = Promise.withResolvers<string>()
  const first = ask({ pause: pause.signal, onRetry: limited.resolve })
  expect(await limited.promise).toContain('Trying again in 5 minutes.')
  const second = ask({ pause: pause.signal })
  await new Promise(setImmediate)
  pause.abort()
  expect([(await first).kind, (await second).kind]).toEqual(['stopped', 'stopped'])
  expect(server.calls).toHaveLength(1)
})

test('a server that goes silent is timed out', async () => {
  const { ask } = await testModels(() => ({ raw: (response) => writeEvents(response, [delta({ content: 'Half' })]) }), {
    patience: { silenceMs: 10 },
  })
  expect(await ask()).toMatchObject({ kind: 'unavailable', message: expect.stringContaining('it went silent') })
})
