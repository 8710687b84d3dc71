import { expect, test } from 'vitest'
import { task, testCli } from '../support/cli.ts'

test('answer takes the real price for a budget Signal, and another model for a connection Signal', async () => {
  const { start, plan } = await testCli(({ body }) =>
    body.model === 'scripted' ? { status: 402, text: 'No credit' } : 'Text',
  )
  const muster = (...args: string[]) => start(args, { MUSTER_PRICE: undefined, MUSTER_MODEL: undefined }).ended
  const signalIn = (printed: string, flag: string) => new RegExp(`answer (\\w+) approve ${flag}`).exec(printed)![1]!

  const short = await muster(...plan(task('a')), '--model', 'scripted', '--budget', '0,05')
  const projectId = /muster continue (\w+)/.exec(short.stdout)![1]!
  await muster('answer', signalIn(short.stdout, '--price'), 'approve', '--price', '1,2')
  const dead = await muster('continue', projectId)
  await muster('answer', signalIn(dead.stdout, '--model'), 'approve', '--model', 'gpt-4o-mini')
  expect((await muster('continue', projectId, '--json')).json()).toMatchObject({ status: 'done' })
})

test("a plan that begins with a person's step is on hold at once", async () => {
  const { muster, plan } = await testCli()
  expect((await muster(...plan(task('sign', { assignee: 'Max' })), '--json')).json().hold).toBe('signal')
})
