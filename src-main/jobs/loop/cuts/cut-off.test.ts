import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { type ModelCall, useTool } from '../../../../tests/support/model-server.ts'
import { planOf } from '../../../../tests/support/plans.ts'
import { engineOn, type ProviderName, PROVIDERS } from '../../../../tests/support/providers/all.ts'
import { teamOf } from '../../../../tests/support/team-scripts.ts'
import { joinContinued } from './continuation.ts'

const plan = planOf({ a: [] })
const names = Object.keys(PROVIDERS) as ProviderName[]
/** 10,000 words in 200 paragraphs, about 15,000 tokens. */
const REPORT = Array.from({ length: 200 }, (_, line) =>
  Array.from({ length: 50 }, (_, word) => `w${line * 50 + word}`).join(' '),
).join('\n\n')
const thinkingOf = (tokens: number) => 'hmm '.repeat(tokens)

/** Goes on as it is asked to: from the words that are quoted to it. */
function report({ last }: ModelCall) {
  const quoted = /go on from there:\n\n([^]*)/.exec(last)?.[1]
  return REPORT.slice(quoted ? REPORT.indexOf(quoted) : 0)
}

describe.each(names)('%s', (name) => {
  test('a report of 10,000 words arrives whole, in at most two calls', async () => {
    const { run, server } = await engineOn(name, (call) => ({ thinking: thinkingOf(1500), text: report(call) }))
    expect((await run({ plan })).read('a.md')).toBe(REPORT)
    expect(server.calls.length).toBeLessThanOrEqual(2)
  })

  test('a file that passes the limit of the model is written in parts', async () => {
    let written = ''
    const write = (tool: string, content: string) => ({
      thinking: 'Next.',
      ...useTool(tool, { path: 'r.md', content }),
    })
    const { run, server } = await engineOn(
      name,
      ({ turn, last, results }) => {
        if (turn === 0) return write('files_write', REPORT)
        // Where the server held the cut call back, nothing was written and the model is asked for parts.
        const kept = /\((\d[\d,]*) characters\)/.exec(results[0] ?? '')?.[1]
        if (last.includes('files_append')) written = REPORT.slice(0, Number(kept!.replace(',', '')))
        if (written === REPORT) return 'Done.'
        const content = REPORT.slice(written.length, written.length + 30_000)
        const tool = written ? 'files_append' : 'files_write'
        written += content
        return write(tool, content)
      },
      { outputTokens: 10_000 },
    )
    expect((await run({ plan })).read('r.md')).toBe(REPORT)
    expect(server.calls).toHaveLength(['Google', 'Ollama'].includes(name) ? 4 : 3)
  })
})

test('the limit is the listed one where the budget is ample, and what the budget leaves where it is not', async () => {
  const { run, server } = await engineOn('Anthropic', () => 'Text', { price: '0,100' })
  await run({ plan, budgetUsd: 100 })
  await run({ plan, budgetUsd: 0.3 })
  expect(server.calls.map(({ limit }) => limit)).toEqual([64_000, expect.closeTo(3000, -1)])
})

test('a text that is cut again and again is continued, and a chat shows it once', async () => {
  const { call, engine, server } = await engineOn('Anthropic', report, { outputTokens: 4000 })
  const { id: projectId } = await call('teams.create', { team: teamOf('Ann') })
  const chatId = (await call('agents.list', { projectId }))[0]!.id
  const { messageId } = await call('chats.send', { chatId, text: 'Report.' })
  await engine.idle(projectId)
  expect((await call('chats.outcome', { messageId })).reply).toBe(REPORT)
  expect((await call('chats.read', { chatId })).turns[0]!.messages).toMatchObject([{ kind: 'user' }, { text: REPORT }])
  expect(server.calls).toHaveLength(4)
})

test('thinking that fills the limit gets all the room there is, and waits for money rather than repeat itself', async () => {
  const { run, call, settled, server } = await engineOn(
    'Anthropic',
    () => ({
      thinking: thinkingOf(40_000),
      text: 'Solved',
    }),
    { price: '0,50' },
  )
  const { projectId, hold, signals } = await run({ plan, budgetUsd: 4 })
  expect([hold, server.calls.length]).toEqual(['budget', 1])
  await call('signals.answer', { signalId: signals[0]!.id, action: 'approve' })
  expect((await settled(projectId)).read('a.md')).toBe('Solved')
  expect(server.calls.map(({ limit }) => limit)).toEqual([32_768, 64_000])
})

test("thinking that fills the model's own limit is turned down", async () => {
  const script = ({ body }: ModelCall) => ({ thinking: thinkingOf(body.reasoning_effort ? 10 : 5000), text: 'Solved' })
  const { run, server } = await engineOn('Gemini at OpenRouter', script, { outputTokens: 4000 })
  expect((await run({ plan })).read('a.md')).toBe('Solved')
  expect(server.calls).toHaveLength(2)
})

test.each([
  ['only thinks', { thinking: thinkingOf(5000) }],
  ['starts its text over', { text: REPORT }],
  ['starts its file over', useTool('files_write', { path: 'r.md', content: REPORT })],
  ['repeats a call that cannot be split', useTool('run_js', { code: REPORT })],
])('a model that %s is told once, and the task is not tried again', async (_, reply) => {
  const { run, server } = await engineOn('Anthropic', () => reply, { outputTokens: 4000 })
  expect((await run({ plan })).tasks.a).toMatchObject({ status: 'failed', error: expect.stringContaining('cut off') })
  expect(server.calls).toHaveLength(2)
})

test('whole calls before the cut are run, and a file left half written is sent back', async () => {
  const calls = [
    { name: 'files_write', input: { path: 'work/first.md', content: 'First' } },
    { name: 'files_write', input: { path: 'r.md', content: REPORT } },
  ]
  const { run, server } = await engineOn('Anthropic', ({ turn }) => (turn ? 'Done.' : { calls }), {
    outputTokens: 4000,
  })
  const { read, statuses } = await run({ plan })
  expect(statuses.a).toBe('failed')
  expect(read('work/first.md')).toBe('First')
  expect(REPORT.startsWith(read('r.md')) && read('r.md').endsWith('\n')).toBe(true)
  expect(server.calls[2]!.last).toContain('has not been finished')
})

test('wherever a text is cut, it is joined exactly, whether or not the model repeats its last words', async () => {
  const text = REPORT.slice(0, 3000)
  await fc.assert(
    fc.property(fc.integer({ min: 300, max: 2900 }), fc.constantFrom(0, 20, 80, 3000), (cut, repeated) => {
      expect(joinContinued(text.slice(0, cut), text.slice(Math.max(0, cut - repeated)))).toBe(text)
    }),
    { seed: 1 },
  )
  expect(joinContinued('word '.repeat(2000), 'word '.repeat(2000))).toBe('word '.repeat(4000))
})
