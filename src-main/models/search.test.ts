import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { addProject } from '../../tests/support/core.ts'
import { type Script, startModelServer, useTool } from '../../tests/support/model-server.ts'
import { testModels } from '../../tests/support/models.ts'
import { planOf } from '../../tests/support/plans.ts'
import { engineOn, PROVIDERS } from '../../tests/support/providers/all.ts'
import { testServer } from '../../tests/support/tools.ts'
import { projectRow } from '../projects/projects.ts'
import { costOf } from './money/cost.ts'
import { searchRequest, searchUrlOf } from './search.ts'

const page = { url: 'https://found.test/a', title: 'Found' }
const plan = planOf({ a: { skills: ['web'] } })
const searching = useTool('web_search', { query: 'harbour fees' })

describe.each([
  ['OpenAI', 128_000],
  ['Anthropic', 200_000],
] as const)('the search of %s', (name, context) => {
  async function onProvider(script: Script) {
    const provider = PROVIDERS[name]
    const server = await startModelServer(script, {}, { provider })
    onTestFinished(() => server.close())
    const tested = await testModels(undefined, { env: { MUSTER_PRICE: undefined }, patience: { backoffMs: 0 } })
    const { id } = await tested.handlers['connections.save']({ kind: provider.kind, baseUrl: server.url, apiKey: 'k' })
    return { ...tested, server, model: { connectionId: id, model: provider.model } }
  }

  test('never bills above the budget, whatever the prices, the results, the concurrency and the failures', async () => {
    const worlds = fc.record({
      price: fc.record({ input: fc.constantFrom(0.05, 1, 5), output: fc.integer({ min: 1, max: 25 }) }),
      room: fc.integer({ min: 5, max: 25 }),
      results: fc.constantFrom(40_000, context - 100),
      jobs: fc.integer({ min: 1, max: 5 }),
      fates: fc.array(fc.constantFrom('reply', 'hang up', 'limit', 'error'), { maxLength: 5 }),
    })
    let [world, billed, total] = [undefined as any, 0, 0]
    const { ask, model, server, states, ...core } = await onProvider(({ mostSearches, limit }) => {
      const fate = world.fates.shift() ?? 'reply'
      if (fate === 'limit' || fate === 'error') return { status: fate === 'limit' ? 429 : 500, text: 'No' }
      // The model searches as often as it is allowed to, and writes as much.
      const count = Math.min(3, mostSearches)
      const usage = { input: 500 + count * world.results, output: fate === 'reply' ? limit : 0, cached: 0 }
      billed += costOf(world.price, usage) + count * 0.01
      if (fate === 'hang up') return { raw: (response) => response.destroy() }
      return { text: 'Found', searches: [[page], [page], [page]], usage }
    })
    const property = fc.asyncProperty(worlds, async (given) => {
      ;[world, billed] = [{ ...given, fates: [...given.fates] }, 0]
      const budgetUsd = (given.room / 10) * (given.price.input * 0.25 + given.price.output * 0.004 + 0.01)
      const projectId = addProject(core, { budgetUsd })
      const payer = { projectId, jobId: 1, taskKey: null, agentId: null }
      const request = { ...searchRequest({ ...model, price: given.price }, 'harbour fees'), payer }
      const job = async () => {
        while ((await ask(request)).kind !== 'short');
      }
      await Promise.all(Array.from({ length: given.jobs }, job))
      const { ceilingUsd } = projectRow(core.store, projectId)
      expect(billed).toBeLessThanOrEqual(ceilingUsd + 1e-9)
      expect(ceilingUsd).toBeLessThanOrEqual(budgetUsd + 1e-9)
      total += billed
    })
    await fc.assert(property, { seed: 3, numRuns: 25 })
    expect(total).toBeGreaterThan(1)
    expect(server.refusals).toEqual([])
    expect(states()).not.toContain('reserved')
  })

  test('keeps its fee when a guessed price is corrected', async () => {
    const usage = { input: 10_000, output: 0 }
    const { ask, model, store, ...core } = await onProvider(() => ({ text: 'Ok', searches: [[page]], usage }))
    const payer = {
      projectId: addProject({ ...core, store }, { budgetUsd: 50 }),
      jobId: 1,
      taskKey: null,
      agentId: null,
    }
    const unlisted = { ...model, model: 'unlisted' }
    await ask({ ...searchRequest(unlisted, 'fees'), payer })
    await ask({ model: { ...unlisted, price: { input: 2, output: 2 } }, payer })
    expect(projectRow(store, payer.projectId).spentUsd).toBeCloseTo(0.02 + 0.01 + 0.02)
  })

  test('waits for budget, and gives sources that are fetched unasked, unlike an address that a model wrote', async () => {
    const site = await testServer((_, response) => void response.end('The fee is 12 euros.'))
    const [real, invented] = [`${site.url}/fees`, `${site.url}/invented`]
    const steps = [searching, useTool('web_fetch', { url: real }), useTool('web_fetch', { url: invented })]
    const { run, call, settled, server } = await engineOn(name, ({ mostSearches, turn }) =>
      mostSearches ? { text: `See ${invented}`, searches: [[{ ...page, url: real }]] } : steps[turn]!,
    )
    await call('web.setAllowedHosts', { hosts: [site.url] })
    const { projectId, signals } = await run({ plan, budgetUsd: 0.1 })
    expect([signals.map(({ kind }) => kind), server.calls.length]).toEqual([['budget'], 1])
    await call('signals.answer', { signalId: signals[0]!.id, action: 'approve', budgetUsd: 1 })

    const after = await settled(projectId)
    expect(after.signals).toMatchObject([{ detail: { call: { input: { url: invented } } } }])
    expect(site.requests).toEqual(['/fees'])
    expect(server.calls.filter(({ mostSearches }) => mostSearches)).toMatchObject([
      { prompt: 'harbour fees', tools: [] },
    ])
    expect(server.calls[2]!.last).toContain(`Sources:\n${real}`)
    expect(after.costUsd).toBeCloseTo((server.billed.input + server.billed.output * 2) / 1e6 + 0.01, 6)
  })
})

test('a key in the environment is enough for search, but not with a server that is only compatible', async () => {
  const { store, models } = await testModels()
  expect(searchUrlOf(store, models.settings().model)).toBeUndefined()
  const model = { connectionId: 'env:https://api.openai.com/v1', model: 'gpt-5' }
  expect(searchUrlOf(store, model)?.host).toBe('api.openai.com')
})

test("a refused search is the tool's error, and a service of the user's comes first", async () => {
  const { run, call, server } = await engineOn('Anthropic', ({ mostSearches, turn }) =>
    mostSearches ? { status: 400, text: 'Web search is not enabled.' } : ([searching][turn] ?? 'Done'),
  )
  const results = () => server.calls.flatMap((one) => one.results)
  await run({ plan })
  expect(results().at(-1)).toMatch(/not enabled.*search service/)
  const own = await testServer((_, response) => void response.end(JSON.stringify({ results: [page] })))
  await call('web.setSearch', { service: 'searxng', url: own.url })
  await run({ plan })
  expect(results().at(-1)).toContain(page.url)
})
