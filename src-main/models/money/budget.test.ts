import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { addProject } from '../../../tests/support/core.ts'
import { delta, DONE, stream, testModels } from '../../../tests/support/models.ts'
import { projectRow, updateProject } from '../../projects/projects.ts'
import type { Message } from '../types.ts'
import { costOf } from './cost.ts'
import { spendByTask, spendOf } from './spend.ts'

const says = (text: string): { messages: Message[] } => ({ messages: [{ role: 'user', text }] })
const payer = (projectId: string, taskKey = 'task') => ({ payer: { projectId, jobId: 1, taskKey, agentId: null } })

const PROSE = 'The harbour was quiet in the morning, and the boats came back with little to sell. '
const FATES = ['reply', 'no usage', 'drop', 'hang up', 'limit', 'error'] as const

interface World {
  price: { input: number; output: number }
  /** How Muster can know the price: the user gave it, the server names each cost, or not at all. */
  known: 'user' | 'reported' | 'unlisted'
  budgetUsd: number
  bytesPerToken: number
  /** Billed with each call, outside its output limit. */
  thinking: number
  replyTokens: number
  /** The bytes of each job's prompts. */
  jobs: number[]
  fates: (typeof FATES)[number][]
}

/** Gives a function that runs a world's jobs until the budget stops them all, against a server that bills. */
async function billingServer() {
  let [world, billed, worlds] = [undefined as unknown as World, 0, 0]
  const tested = await testModels(
    ({ body }) => {
      const fate = world.fates.shift() ?? 'reply'
      if (fate === 'limit' || fate === 'error') return { status: fate === 'limit' ? 429 : 500, text: 'No' }
      const input = Math.ceil(Buffer.byteLength(JSON.stringify(body.messages)) / world.bytesPerToken)
      const written = { drop: 1, 'hang up': 0 }[fate as string] ?? Math.min(world.replyTokens, body.max_tokens)
      const output = written + (fate === 'hang up' ? 0 : world.thinking)
      const cost = costOf(world.price, { input, output, cached: 0 })
      billed += cost
      if (fate === 'hang up') return { raw: (response) => response.destroy() }
      const text = delta({ content: '.'.repeat(written) })
      if (fate === 'drop') return stream(text)
      const usage = { prompt_tokens: input, completion_tokens: written, total_tokens: input + output }
      const last = { choices: [], usage: { ...usage, ...(world.known === 'reported' && { cost }) } }
      return stream(text, delta({}, 'stop'), ...(fate === 'reply' ? [last] : []), DONE)
    },
    { env: { MUSTER_PRICE: undefined }, patience: { backoffMs: 0 } },
  )
  return async (given: World) => {
    ;[world, billed] = [{ ...given, fates: [...given.fates] }, 0]
    const projectId = addProject(tested, { budgetUsd: given.budgetUsd, tokenCap: 1e9 })
    const price = given.known === 'user' ? given.price : undefined
    const model = { ...tested.models.settings().model!, model: `model-${++worlds}`, price }
    const ask = (bytes: number) => tested.ask({ ...payer(projectId), model, ...says(''.padEnd(bytes, PROSE)) })
    // Thinking outside the limit can be reserved for only once it has been seen.
    if (given.thinking > 0) await (world.fates.unshift('reply'), ask(100))
    await Promise.all(
      given.jobs.map(async (bytes) => {
        while ((await ask(bytes)).kind !== 'short');
      }),
    )
    const row = projectRow(tested.store, projectId)
    expect(billed).toBeLessThanOrEqual(row.ceilingUsd + 1e-9)
    expect(row.ceilingUsd).toBeLessThanOrEqual(given.budgetUsd + 1e-9)
    expect(row.spentUsd).toBeCloseTo(spendOf(tested.store, projectId).costUsd!, 8)
    expect(tested.states()).not.toContain('reserved')
    return billed / given.budgetUsd
  }
}

const HIGH = { input: 15, output: 75 }
const worlds = (overrides: object) =>
  fc.record({
    price: fc.record({ input: fc.integer({ min: 5, max: 15 }), output: fc.integer({ min: 25, max: 75 }) }),
    known: fc.constantFrom('user', 'reported', 'unlisted'),
    budgetUsd: fc.integer({ min: 50, max: 200 }).map((cents) => cents / 100),
    bytesPerToken: fc.integer({ min: 1, max: 5 }),
    thinking: fc.constantFrom(0, 0, 500, 3000),
    replyTokens: fc.integer({ min: 2000, max: 40_000 }),
    jobs: fc.array(fc.integer({ min: 1, max: 60_000 }), { minLength: 1, maxLength: 8 }),
    fates: fc.array(fc.constantFrom(...FATES), { maxLength: 12 }),
    ...overrides,
  }) as fc.Arbitrary<World>

test('whatever the prices, the concurrency and the failures, the server never bills above the budget', async () => {
  const spend = await billingServer()
  // The first call on a model that thinks outside its limit leaves room for that only by being short.
  const seen = worlds({}).map((world) => (world.thinking ? { ...world, replyTokens: 2000 } : world))
  await fc.assert(
    fc.asyncProperty(seen, async (world) => (await spend(world)) <= 1),
    { seed: 3, numRuns: 40 },
  )
})

test('where calls are small beside the budget, it is used to 90%, and still never passed', async () => {
  const spend = await billingServer()
  const small = worlds({
    price: fc.constant(HIGH),
    budgetUsd: fc.constant(5),
    thinking: fc.constantFrom(0, 1000),
    replyTokens: fc.integer({ min: 1000, max: 8000 }),
    jobs: fc.array(fc.integer({ min: 1, max: 10_000 }), { minLength: 1, maxLength: 4 }),
    fates: fc.array(fc.constantFrom('reply', 'drop', 'limit', 'error'), { maxLength: 7 }),
  })
  await fc.assert(
    fc.asyncProperty(small, async (world) => (await spend(world)) >= 0.9),
    { seed: 3, numRuns: 15 },
  )
})

test.each([
  ['seven streams that drop after one token', { jobs: [6000], fates: Array(7).fill('drop') }],
  ['prompts of 98 kB', { jobs: [98_000, 98_000, 98_000], fates: [] }],
])('%s leave under a tenth of $5 unused', async (_, world) => {
  const spend = await billingServer()
  const rest = { price: HIGH, known: 'user', budgetUsd: 5, bytesPerToken: 4, thinking: 0, replyTokens: 300 } as const
  expect(await spend({ ...rest, ...world })).toBeGreaterThanOrEqual(0.9)
})

test('what is learnt of prose says nothing of another kind of text', async () => {
  const { ask } = await testModels(undefined, { project: { budgetUsd: 0.08 } })
  expect((await ask(says(''.padEnd(60_000, PROSE)))).kind).toBe('replied')
  expect((await ask(says(''.padEnd(80_000, '4711,0.25;')))).kind).toBe('short')
  expect((await ask(says(''.padEnd(80_000, PROSE)))).kind).toBe('replied')
})

test('calls that do not fit wait for those in flight, in the order of their arrival', async () => {
  // One reservation is about $0.018, so they go one at a time. The small one would fit at once, but must not overtake.
  const { ask, server, models } = await testModels(undefined, { project: { budgetUsd: 0.03 } })
  const small = { ...models.settings().model!, maxOutputTokens: 16 }
  const arrivals: string[] = []
  const from = (name: string) => ({ mayStart: () => arrivals.push(name) > 0 })
  const outcomes = await Promise.all([ask(from('a')), ask(from('b')), ask({ ...from('c'), model: small })])
  expect(outcomes.map(({ kind }) => kind)).toEqual(['replied', 'replied', 'replied'])
  expect(arrivals).toEqual(['a', 'b', 'b', 'c'])
  expect(server.calls).toHaveLength(3)
})

test('a call that can never fit is short by what is missing, until the budget is raised', async () => {
  const { ask, server, store, projectId } = await testModels(undefined, { project: { budgetUsd: 0.002 } })
  const outcome: any = await ask()
  expect(outcome).toMatchObject({ kind: 'short', of: 'usd' })
  expect(server.calls).toHaveLength(0)
  store.write(() => updateProject(store, projectId, { budgetUsd: 0.002 + outcome.by + 1e-9 }))
  expect((await ask()).kind).toBe('replied')
})

test('a pause ends the wait for room, and lets the call in flight finish', async () => {
  const pause = new AbortController()
  const { ask } = await testModels(() => (pause.abort(), 'Done'), { project: { budgetUsd: 0.03 } })
  const outcomes = await Promise.all([ask({ pause: pause.signal }), ask({ pause: pause.signal })])
  expect(outcomes.map(({ kind }) => kind)).toEqual(['replied', 'stopped'])
})

test('an unknown price is an estimate, and the token cap guards the project too', async () => {
  const options = { env: { MUSTER_PRICE: undefined }, project: { tokenCap: 14_000 } }
  const { ask, spend } = await testModels(() => ({ text: 'Ok', usage: { input: 8000, output: 4000 } }), options)
  expect((await ask()).kind).toBe('replied')
  expect(spend()).toMatchObject({ costUsd: 0.42, estimated: true })
  expect(await ask()).toMatchObject({ kind: 'short', of: 'tokens' })
})

test('the token cap does not bind where every cost is known', async () => {
  const { ask } = await testModels(undefined, { project: { tokenCap: 1000 } })
  expect((await ask()).kind).toBe('replied')
})

test('catalogue prices count cached tokens, and rise with the length of the prompt', async () => {
  const { ask, store, projectId } = await testModels(
    ({ last }) => ({ text: 'Ok', usage: { input: Number(last), cached: 10_000, output: 1000 } }),
    { env: { MUSTER_PRICE: undefined, MUSTER_MODEL: 'gemini-2.5-pro' } },
  )
  await ask({ ...payer(projectId, 'short'), ...says('100000') })
  await ask({ ...payer(projectId, 'long'), ...says('300000') })
  expect(Object.fromEntries(spendByTask(store, projectId))).toMatchObject({
    short: { costUsd: (90_000 * 1.25 + 10_000 * 0.125 + 1000 * 10) / 1e6, models: ['gemini-2.5-pro'] },
    long: { costUsd: (290_000 * 2.5 + 10_000 * 0.25 + 1000 * 15) / 1e6, cachedTokens: 10_000 },
  })
})

test('a reply that cannot be kept is still settled', async () => {
  const { ask, states } = await testModels()
  const record = () => {
    throw new Error('The claim is lost.')
  }
  await expect(ask({ record })).rejects.toThrow('The claim is lost.')
  expect(states()).toEqual(['reported'])
  expect((await ask({ mayStart: () => false })).kind).toBe('stopped')
  expect(states()).toHaveLength(1)
})

test.each([
  ['ended', 0.002, 0.01],
  ['hung', 0.06, 1],
] as const)('reaping a holder that has %s charges what its call can have cost', async (holder, least, most) => {
  let reaped
  const { ask, on, store, projectId, project, spend, states } = await testModels(() => {
    store.write(() => {
      updateProject(store, projectId, { spentUsd: 99 })
      on!.reap!(projectId, holder)
    })
    reaped = { ...project(), states: states() }
    return 'Ok'
  })
  await ask()
  expect(reaped).toMatchObject({ estimatedCalls: 1, states: ['estimated'], spentUsd: expect.closeTo(0.001, 3) })
  expect(reaped!.ceilingUsd).toSatisfy((usd: number) => usd > least && usd < most)
  // The reply came after all, and its count replaces the estimate.
  expect(project()).toMatchObject({ estimatedCalls: 0, ceilingUsd: expect.closeTo(spend().costUsd!, 9) })
})
