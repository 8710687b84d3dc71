import { expect, test } from 'vitest'
import { testEngine } from '../../tests/support/engine.ts'
import { planOf } from '../../tests/support/plans.ts'
import { engineOn } from '../../tests/support/providers/all.ts'

const project = { plan: planOf({ a: [], b: [], c: [] }), brief: 'A long brief. '.repeat(700) }

test('of tasks that share a long start, one goes first, and the others follow once its reply begins', async () => {
  const events: string[] = []
  const allAsked = Promise.withResolvers<void>()
  const { run } = await testEngine(() => {
    if (events.push('request') === 4) allAsked.resolve()
    if (events.length > 1) return 'Text'
    return {
      delayMs: 100,
      async raw(response) {
        const send = (choice: object) => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`)
        events.push('begun')
        send({ delta: { content: 'Text' } })
        await allAsked.promise
        send({ delta: {}, finish_reason: 'stop' })
        response.end('data: [DONE]\n\n')
      },
    }
  })
  expect((await run(project)).status).toBe('done')
  expect(events).toEqual(['request', 'begun', 'request', 'request'])
})

test.each(['Anthropic', 'Claude at OpenRouter'] as const)('%s is told where the shared start ends', async (name) => {
  const { run, server } = await engineOn(name, () => 'Text')
  await run(project)
  const blocks = server.calls.map(({ body }) => body.messages.find(({ role }: any) => role === 'user').content[0])
  const shared = { type: 'text', text: expect.stringMatching(/A long brief\.$/), cache_control: { type: 'ephemeral' } }
  expect([blocks[0], server.refusals]).toEqual([shared, []])
  expect(blocks).toEqual([blocks[0], blocks[0], blocks[0]])
})
