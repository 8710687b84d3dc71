import { expect, test } from 'vitest'
import { inTurn, stream, testModels } from '../../../tests/support/models.ts'
import type { Message } from '../types.ts'

const prompt = (text: string): { messages: Message[] } => ({ messages: [{ role: 'user', text }] })
const LONG = 'the quick brown fox jumps over a dog '.repeat(2000)

test.each([
  ["This model's maximum context length is 8,000 tokens. However, you requested 20000 tokens", 8000],
  ['request (18011 tokens) exceeds the available context size (8192 tokens), try increasing it', 8192],
  ['prompt is too long: 20000 tokens > 16000 maximum', 16_000],
  ['The input token count (20000) exceeds the maximum number of tokens allowed (9000).', 9000],
  ['the model is loaded with context length of only 4096 tokens', 4096],
  ['Request too large for gpt-4o on tokens per min (TPM): Limit 12000, Requested 26000.', 12_000],
  ['prompt too long', null],
])('%s', async (text, contextTokens) => {
  const { ask, models } = await testModels(() => ({ status: 400, text }))
  expect(await ask(prompt(LONG))).toMatchObject({ kind: 'overflow', contextTokens })
  const limits = await models.limits(models.settings().model!)
  expect(limits.contextTokens).toBeLessThanOrEqual(contextTokens ?? LONG.length / 4)
  expect(limits.outputTokens).toBeLessThanOrEqual(limits.contextTokens / 4)
})

test.each([429, 400])('a rate limit (%i) that speaks of too many tokens is none', async (status) => {
  const { ask } = await testModels(inTurn({ status, text: 'Too many tokens, please wait before trying again.' }, 'Hi'))
  expect((await ask()).kind).toBe('replied')
})

test('a prompt that was silently cut is paid for, and its reply is not kept', async () => {
  const { ask, spend } = await testModels(() => ({ text: 'Nonsense', usage: { input: 4096, output: 3 } }))
  expect(await ask(prompt(LONG))).toMatchObject({ kind: 'overflow', contextTokens: 4096, reply: undefined })
  expect(spend()).toMatchObject({ calls: 1, inputTokens: 4096 })
})

test('a prompt that only packs well is not taken for cut', async () => {
  const { ask } = await testModels(() => ({ text: 'Fine', usage: { input: 2000, output: 3 } }))
  expect((await ask(prompt(`${'-'.repeat(60)}\n`.repeat(1000)))).kind).toBe('replied')
})

test('a single empty 200 teaches nothing about the context', async () => {
  const { ask, models } = await testModels(inTurn(stream(), 'Hi'))
  expect((await ask(prompt(LONG))).kind).toBe('replied')
  expect((await models.limits(models.settings().model!)).contextTokens).toBe(128_000)
})

test('an empty 200 is one for a long prompt, and a dropped stream for a short one', async () => {
  expect((await (await testModels(() => stream())).ask(prompt(LONG))).kind).toBe('overflow')
  expect((await (await testModels(inTurn(stream(), 'Hi'))).ask()).kind).toBe('replied')
})
