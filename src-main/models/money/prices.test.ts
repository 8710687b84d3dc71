import { expect, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { testModels } from '../../../tests/support/models.ts'
import { planOf } from '../../../tests/support/plans.ts'

const env = { MUSTER_PRICE: undefined }
const reply = () => ({ text: 'Text', usage: { input: 1000, output: 1000 } })
const plan = planOf({ a: [], b: ['a'], c: ['b'], d: ['c'], e: ['d'], f: ['e'] })

test("a price comes from the server's list, else the catalogue, else the maker's flagship, else $15 and $75", async () => {
  const data = [
    { id: 'gpt-4o', pricing: { prompt: '0.000007', completion: '0.000021', input_cache_read: '0.0000007' } },
    { id: 'router', pricing: { prompt: '-1', completion: '-1' } },
  ]
  const { handlers, models } = await testModels(undefined, { env, routes: { '/v1/models': { data } } })
  const { connectionId } = models.settings().model!
  async function priceOf(model: string) {
    const { price, source } = await handlers['models.price']({ connectionId, model })
    return `${source} ${price.input} ${price.output}`
  }
  expect(await priceOf('gpt-4o')).toBe('listed 7 21')
  expect(await priceOf('gpt-4o-mini')).toBe('listed 0.15 0.6')
  expect(await priceOf('router')).toBe('estimate 15 75')
  expect(await priceOf('anthropic/claude-next-9')).toBe('estimate 10 50')
  for (const model of ['gpt-99', 'gpt-99-pro', 'gemini-99', 'grok-99', 'deepseek-v99', 'mistral-next-99']) {
    expect([model, await priceOf(model)]).toEqual([model, expect.stringMatching(/^estimate (?!15 75)/)])
  }
})

test('an unlisted model stops at the budget, and the Signal takes its real price', async () => {
  const { run, call, settled } = await testEngine(reply, { env })
  const { projectId, ...held } = await run({ plan, budgetUsd: 0.5 })
  const [signal] = held.signals
  expect(held).toMatchObject({ hold: 'budget', costEstimated: true })
  expect(held.costUsd).toSatisfy((usd: number) => usd > 0.1 && usd <= 0.5)
  expect(signal).toMatchObject({ question: expect.stringContaining('$15 in and $75 out'), detail: { estimate: {} } })

  const answer = { signalId: signal!.id, action: 'approve' } as const
  await expect(call('signals.answer', { ...answer, budgetUsd: -1 })).rejects.toMatchObject({ code: 'invalid' })
  await expect(call('signals.answer', { ...answer, budgetUsd: 0.1 })).rejects.toThrow('is spent already')
  await call('signals.answer', { ...answer, price: { input: 1, output: 2 } })
  expect(await settled(projectId)).toMatchObject({
    status: 'done',
    budgetUsd: 0.5,
    costUsd: 0.018,
    costEstimated: false,
  })
})

test("the user's price stays with its model, and reaches the projects that exist", async () => {
  const { run, call, settled, server } = await testEngine(reply, { env: { ...env, MUSTER_MODEL: undefined } })
  const model = { connectionId: `env:${server.url}`, model: 'gpt-4o-mini' }
  await call('settings.update', { model })
  const { projectId } = await run({ plan, budgetUsd: 0.1, start: false })

  const price = { input: 10, output: 10 }
  await call('settings.update', { model: { ...model, price } })
  await call('settings.update', { model: { ...model, model: 'other' } })
  expect((await call('settings.update', { model })).model).toEqual({ ...model, price })
  await call('projects.start', { projectId })
  const held = await settled(projectId)
  expect(held).toMatchObject({ hold: 'budget', costUsd: expect.closeTo(held.tasksDone * 0.02, 9) })

  await call('models.setPrice', { ...model, price: null })
  expect((await call('projects.get', { projectId })).model).toEqual(model)
})

test('a price that is set in Settings lifts the holds that rest on its estimate', async () => {
  const { run, call, settled } = await testEngine(reply, { env })
  const { projectId, model } = await run({ plan, budgetUsd: 0.5 })
  await call('models.setPrice', { ...model!, price: { input: 0, output: 0 } })
  expect(await settled(projectId)).toMatchObject({ status: 'done', costUsd: 0 })
})

test('an app that is opened with MUSTER_PRICE counts the projects that exist with it', async () => {
  const { run, engine, home, server } = await testEngine(reply, { env })
  const { projectId } = await run({ plan, start: false })
  await engine.close()
  const { call, settled } = await testEngine(reply, { home, env: { OPENAI_BASE_URL: server.url } })
  await call('projects.start', { projectId })
  expect(await settled(projectId)).toMatchObject({ status: 'done', costUsd: 0.018, costEstimated: false })
})
