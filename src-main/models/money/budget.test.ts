import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { addProject } from '../../../tests/support/core.ts'
import { delta, stream, testModels } from '../../../tests/support/models.ts'
import { updateProject } from '../../projects/projects.ts'
import type { Message } from '../types.ts'
import { costOf } from './cost.ts'
import { spendByTask, spendOf } from './spend.ts'

const says = (text: string): { messages: Message[] } => ({ messages: [{ role: 'user', text }] })
const payer = (projectId: string, taskKey = 'task') => ({ payer: { projectId, jobId: 1, taskKey, agentId: null } })

test('whatever the prices, the concurrency and the failures, the server never bills above the budget', async () => {
  let bill = { usd: 0, price: { input: 0, output: 0 }, fates: ['reply'] }
  const { ask, models, store, ...core } = await testModels(({ body }) => {
    const fate = bill.fates.shift() ?? 'reply'
    if (fate === 'limit' || fate === 'error') return { status: fate === 'limit' ? 429 : 500, text: 'No' }
    // The dearest model there can be: a token for every byte, and all of its allowance.
    const usage = { input: Buffer.byteLength(JSON.stringify(body.messages)), output: body.max_tokens }
    bill.usd += costOf(bill.price, { ...usage, cached: 0 })
    if (fate === 'hang up') return { raw: (response) => response.destroy() }
    return fate === 'drop' ? stream(delta({ content: 'Half' })) : { text: 'Ok', usage: fate === 'reply' ? usage : null }
  })
  const rate = fc.integer({ min: 0, max: 8000 }).map((cents) => cents / 100)
  let [shorts, replies] = [0, 0]

  await fc.assert(
    fc.asyncProperty(
      fc.record({
        price: fc.record({ input: rate, output: rate }),
        budgetUsd: fc.integer({ min: 0, max: 150 }).map((cents) => cents / 100),
        maxOutputTokens: fc.integer({ min: 16, max: 8192 }),
        jobs: fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 1, maxLength: 8 }),
        fates: fc.array(fc.constantFrom('reply', 'no usage', 'drop', 'hang up', 'limit', 'error'), { maxLength: 12 }),
      }),
      async ({ price, budgetUsd, maxOutputTokens, jobs, fates }) => {
        bill = { usd: 0, price, fates: [...fates] }
        const projectId = addProject({ ...core, store }, { budgetUsd })
        const model = { ...models.settings().model!, price, maxOutputTokens }
        await Promise.all(
          jobs.map(async (length) => {
            const messages: Message[] = []
            let counted
            for (let turn = 0; turn < 3; turn++) {
              messages.push({ role: 'user', text: '語'.repeat(length) })
              const { kind, reply } = await ask({ ...payer(projectId), model, messages, counted })
              if (!reply) return void (shorts += Number(kind === 'short'))
              replies++
              counted = reply.inputTokens ? { messages: messages.length, tokens: reply.inputTokens } : undefined
              messages.push({ role: 'assistant', parts: reply.parts })
            }
          }),
        )
        const row: any = store.sqlite.prepare('select * from projects where id = ?').get(projectId)
        expect(bill.usd).toBeLessThanOrEqual(row.ceilingUsd + 1e-9)
        expect(row.ceilingUsd).toBeLessThanOrEqual(budgetUsd + 1e-9)
        expect(row.spentUsd).toBeCloseTo(spendOf(store, projectId).costUsd!, 8)
        expect(core.states()).not.toContain('reserved')
      },
    ),
    { seed: 3, numRuns: 60 },
  )
  expect(Math.min(shorts, replies)).toBeGreaterThan(50)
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

test('an unknown price is unknown, and the token cap guards the project', async () => {
  const options = { env: { MUSTER_PRICE: undefined }, project: { tokenCap: 13_000 } }
  const { ask, spend } = await testModels(() => ({ text: 'Ok', usage: { input: 8000, output: 4000 } }), options)
  expect((await ask()).kind).toBe('replied')
  expect(spend().costUsd).toBeNull()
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

test('reaping settles a call in flight at its estimate, once, and sums the ledger afresh', async () => {
  const { ask, on, store, projectId, project, spend, states } = await testModels(({ last }) => {
    if (last === 'dies') {
      store.write(() => {
        updateProject(store, projectId, { spentUsd: 99 })
        on!.reap!(projectId)
      })
    }
    return 'Ok'
  })
  await ask()
  await ask(says('dies'))
  expect(states()).toEqual(['reported', 'estimated'])
  expect(project()).toMatchObject({ estimatedCalls: 1, tokens: spend().inputTokens + spend().outputTokens })
  expect(project().spentUsd).toBeCloseTo(spend().costUsd!, 9)
  expect(project().ceilingUsd).toBeGreaterThan((8192 * 2) / 1e6)
})
