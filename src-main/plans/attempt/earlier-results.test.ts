import { expect, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import type { ModelCall } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'

const withContext = (tokens: number) => ({
  routes: { '/v1/models': { data: [{ id: 'scripted', context_length: tokens }] } },
})
const factsIn = (text: string) => text.match(/\[t\d+\]/g) ?? []

function fanIn(size: number) {
  const keys = Array.from({ length: size }, (_, at) => `t${at}`)
  return planOf({ ...Object.fromEntries(keys.map((key) => [key, []])), sum: keys })
}

/** Each result ends in its fact, and notes and the sum repeat the facts that they were shown. */
const scriptFor =
  (length: number, padding = 0) =>
  ({ task, prompt }: ModelCall) =>
    task?.startsWith('t')
      ? `[${task}]`.padStart(length, 'x')
      : `Facts: ${factsIn(prompt).join(' ')}` + (task ? '' : 'n'.repeat(padding))

test.each([
  [16_000, 1, '5,000'],
  [32_000, 4, '3,500'],
  [128_000, 1, '20,000'],
  [128_000, 20, '2,800'],
])(
  'with %i tokens of context, each of %i results is told of room for %s characters, and is shown whole',
  async (tokens, size, room) => {
    const { run, server } = await testEngine(scriptFor(Number(room.replace(',', ''))), withContext(tokens))
    const { read } = await run({ plan: fanIn(size) })
    expect(server.calls[0]!.prompt).toContain(`room for ${room} characters`)
    expect([server.calls.length, factsIn(read('sum.md')).length]).toEqual([size + 1, size])
  },
)

test.each([
  ['many results', 120, 1500, 0],
  ['results longer than a group', 6, 30_000, 0],
  ['results whose notes need notes', 120, 1500, 3000],
])('%s are all read, in groups side by side', async (_, size, length, padding) => {
  const second = Promise.withResolvers<void>()
  let groups = 0
  const { run, call } = await testEngine(async (request) => {
    if (request.kind === 'notes' && ++groups === 2) second.resolve()
    if (request.kind === 'notes') await second.promise
    return scriptFor(length, padding)(request)
  }, withContext(32_000))
  const { read, projectId, trace } = await run({ plan: fanIn(size), concurrency: 8 })
  expect(factsIn(read('sum.md'))).toHaveLength(size)
  expect(trace.some(({ text }) => text.startsWith(`Read ${size} results in `))).toBe(true)
  expect((await call('outputs.receipt', { projectId, path: 'sum.md' })).skippedResults).toEqual([])
})

test('a hold between groups pays for no group twice', async () => {
  const answered: string[] = []
  let isDown = true
  const { run, call, settled } = await testEngine((request) => {
    if (request.kind !== 'notes') return scriptFor(5000)(request)
    if (isDown && answered.length === 2) return { status: 401, text: 'Bad key' }
    answered.push(request.prompt)
    return scriptFor(5000)(request)
  }, withContext(32_000))
  const { projectId, signals } = await run({ plan: fanIn(10), concurrency: 1 })
  isDown = false
  await call('signals.answer', { signalId: signals[0]!.id, action: 'approve' })
  expect(factsIn((await settled(projectId)).read('sum.md'))).toHaveLength(10)
  expect([answered.length, new Set(answered).size]).toEqual([5, 5])
})

test('notes that do not get shorter are cut, and the receipt says so', async () => {
  const { run, call } = await testEngine(scriptFor(5000, 12_000), withContext(32_000))
  const { projectId } = await run({ plan: fanIn(10) })
  expect((await call('outputs.receipt', { projectId, path: 'sum.md' })).skippedResults).toHaveLength(1)
})
