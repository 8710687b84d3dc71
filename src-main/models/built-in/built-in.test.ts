import { existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { testModels, WRITE_TOOL } from '../../../tests/support/models.ts'
import { tinyModel } from '../../../tests/support/tiny-model.ts'
import { checkPlan, parsePlan } from '../../plans/format/plan-file.ts'
import { planGrammar } from '../../prompts/small-models.ts'
import { toFunctions, toHistory, withoutNulls } from './history.ts'

async function builtIn(path = tinyModel(), patience = {}) {
  const env = { OPENAI_BASE_URL: undefined, MUSTER_PRICE: undefined, MUSTER_MODEL: path, MUSTER_THREADS: '1' }
  const all = await testModels(undefined, { env, patience })
  const model = { ...all.models.settings().model!, temperature: 1 }
  return {
    ...all,
    path,
    model,
    brief: { model: { ...model, maxOutputTokens: 16 } },
    runtime: all.models.builtIn.runtime,
  }
}

test('a grammar makes even a model of noise write valid plans and JSON, for free', async () => {
  const { ask, model, spend, models } = await builtIn()
  const json = async (request: object) => JSON.parse(((await ask({ model, ...request })).parts as any)[0].text)
  const skills = [{ name: 'web', description: '', isDefault: false }]
  const roomy = { ...model, maxOutputTokens: 4000 }
  const grammar = planGrammar({
    brief: 'Read the web, and write a.md and b.md in 50 words for my approval.',
    mustSplit: true,
    skills,
    files: ['inputs/a.pdf', 'inputs/b.pdf'],
  })
  // Noise seldom ends a text by itself, so short texts keep this quick.
  const short = JSON.parse(JSON.stringify(grammar, (key, value) => (key === 'maxLength' ? 6 : value)))
  const shape = z.strictObject({
    id: z.string().regex(/^[a-f]{2}\.(md|txt)$/),
    size: z.int().nullable().optional(),
    tags: z
      .array(z.enum(['a', 'b"']))
      .min(1)
      .max(3),
    extra: z.strictObject({ on: z.boolean().optional(), off: z.literal(false).optional() }),
  })
  for (let round = 0; round < 3; round++) {
    expect(checkPlan(parsePlan(await json({ model: roomy, grammar: short }))).tasks[0]!.key).toBe('task1')
    expect(shape.safeParse(await json({ schema: z.toJSONSchema(shape) })).error).toBeUndefined()
  }
  expect(spend()).toMatchObject({ calls: 6, costUsd: 0, estimated: false })
  await models.assertLocal(model)
})

test('its context is the one it was trained for, and it unloads when idle', async () => {
  const { ask, model, brief, models, runtime } = await builtIn(tinyModel(2048), { idleMs: 1 })
  const messages = [{ role: 'user', text: 'word '.repeat(1000) } as const]
  expect(await ask({ ...brief, messages, tools: [WRITE_TOOL] })).toMatchObject({
    kind: 'overflow',
    contextTokens: 2048,
  })
  expect(await models.limits(model)).toEqual({ contextTokens: 2048, outputTokens: 512, isSmall: true, sight: 'blind' })
  await expect.poll(() => runtime.pid).toBeUndefined()
})

test('the death of its process is explained, and the next call starts another', async () => {
  const { ask, model, brief, runtime } = await builtIn()
  const grammar = { type: 'string', minLength: 900 } as const
  const onText = (_: string, offset: number) => offset === 0 && process.kill(runtime.pid!, 'SIGKILL')
  expect(await ask({ model, grammar, onText })).toMatchObject({
    kind: 'unavailable',
    message: expect.stringContaining('could not run tiny: its process ended'),
  })
  expect((await ask(brief)).kind).toBe('replied')

  const abort = new AbortController()
  expect((await ask({ model, grammar, abort: abort.signal, onText: () => abort.abort() })).kind).toBe('stopped')
  expect(runtime.pid).toBeUndefined()
})

test('a damaged file and a file of another kind are named', async () => {
  const { ask, path, handlers } = await builtIn()
  truncateSync(path, 20_000)
  expect(await ask()).toMatchObject({ kind: 'unavailable', message: expect.stringContaining('could not run tiny') })
  const start = readFileSync(path)
  for (const stub of [
    start,
    start.subarray(0, 104),
    ...[0, 'x'].map((fill) => Buffer.concat([Buffer.from('GGUF'), Buffer.alloc(100, fill)])),
  ]) {
    writeFileSync(path, stub)
    await expect(handlers['builtIn.add']({ path })).rejects.toThrow('is damaged or incomplete')
  }
  writeFileSync(path, 'Hello')
  await expect(handlers['builtIn.add']({ path })).rejects.toThrow('is not a GGUF model file')
  await expect(handlers['builtIn.add']({ path: `${path}.gone` })).rejects.toThrow('is missing')
})

test("a user's file is offered as a connection, and removing it leaves the file", async () => {
  const { handlers, path } = await builtIn()
  const { connectionId } = await handlers['builtIn.add']({ path })
  expect((await handlers['connections.list']({})).connections).toMatchObject([{ id: connectionId, local: true }])
  expect(await handlers['models.list']({ connectionId })).toMatchObject([{ id: path, name: 'tiny' }])
  await handlers['builtIn.remove']({ path })
  expect([(await handlers['connections.list']({})).connections, existsSync(path)]).toEqual([[], true])
})

test('calls keep their results, and optional arguments may be left out', () => {
  const call = { type: 'call', id: 'a', name: 'write', input: { path: 'a.md' } } as const
  const history = toHistory({
    system: 'Be brief.',
    messages: [
      { role: 'user', text: 'Hi' },
      { role: 'assistant', parts: [call] },
      { role: 'tool', id: 'a', name: 'write', text: 'Written', failed: false },
    ],
  })
  expect(history.slice(2)).toMatchObject([{ type: 'model', response: [{ params: call.input, result: 'Written' }] }])
  expect(toFunctions([WRITE_TOOL]).write!.params).toMatchObject({
    properties: { path: { type: 'string' }, lines: { oneOf: [{ type: 'null' }, { type: 'integer' }] } },
  })
  expect(withoutNulls({ path: 'a.md', lines: null })).toEqual(call.input)
})
