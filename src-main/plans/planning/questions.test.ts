import { expect, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { planOf } from '../../../tests/support/plans.ts'

const asking = JSON.stringify({
  title: 'T',
  questions: ['Which year?', 'Which market?', 'How long?', 'Why?'],
  tasks: [],
})
const plan = JSON.stringify(planOf({ a: [] }))

test('the planner asks up to three questions at once, and the answers reach it and the tasks', async () => {
  const { run, call, settled, server } = await testEngine(({ kind, turn }) =>
    kind === 'plan' ? [asking, plan][turn]! : 'Text',
  )
  const { projectId, signals, status, hold } = await run({ brief: 'Size the market' })
  expect([status, hold, signals.map(({ question }) => question)]).toEqual([
    'planning',
    'signal',
    ['Which year?', 'Which market?', 'How long?'],
  ])

  await call('signals.answer', { signalId: signals[0]!.id, action: 'done', note: '2031' })
  await call('signals.answer', { signalId: signals[2]!.id, action: 'reject' })
  expect([(await settled(projectId)).signals.length, server.calls.length]).toEqual([1, 1])
  await call('signals.answer', { signalId: signals[1]!.id, action: 'done', note: 'Norway' })
  expect((await settled(projectId)).status).toBe('done')
  expect(server.calls[1]!.last).toMatch(/year\?\s+2031[^]*market\?\s+Norway[^]*long\?\s+Skipped/)
  expect(server.calls[2]!.prompt).toMatch(/2031[^]*Norway/)
})

test('it asks only once', async () => {
  const { run, call, settled, server } = await testEngine(({ kind, turn }) =>
    kind === 'plan' ? [asking, asking, plan][turn]! : 'Text',
  )
  const { projectId, signals } = await run({ brief: 'Size the market' })
  for (const { id } of signals) await call('signals.answer', { signalId: id, action: 'reject' })
  expect([(await settled(projectId)).status, server.calls.length]).toEqual(['done', 4])
})
