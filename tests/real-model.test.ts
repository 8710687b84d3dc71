import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { readDocument } from '../src-main/documents/documents.ts'
import { openEngine } from '../src-main/engine.ts'
import { tempFolder } from './support/core.ts'

// Opt-in: docs/models.md says how to prepare a model.
const { MUSTER_TEST_SERVER: server, MUSTER_TEST_GGUF: gguf, MUSTER_THREADS } = process.env
const HOUR = 3_600_000

const BRIEFS = [
  'Write a haiku about autumn rain.',
  'Write a short email to a customer to apologise for a late delivery.',
  'List five tips for a first job interview.',
  'Explain in one paragraph how a rainbow forms, for a ten-year-old.',
  'Compare tea and coffee in a small table, then recommend one for the evening.',
  'Draft an agenda for a 30-minute team meeting about the summer party.',
  'Suggest three names for a bakery, each with a slogan.',
  'Write a Python function that checks whether a word is a palindrome, as palindrome.py.',
  'Write a 100-word product description for a steel water bottle, as a Word document.',
  'Translate into French: The library is closed on Monday.',
]

/** East sold most, 19,450 of 61,100, though the largest single row is West's. */
const SALES = `Month,Region,Sales
January,North,4200
January,South,3100
January,East,6100
January,West,8900
February,North,4650
February,South,3450
February,East,6550
February,West,3900
March,North,5100
March,South,4050
March,East,6800
March,West,4300
`

/** Weak prose passes. A run that does not end in a file, or a request that had to be retried, does not. */
async function expectOutput(env: Record<string, string | undefined>, brief: string, attachments: string[] = []) {
  const engine = await openEngine({ runs: 'all', home: tempFolder(), env })
  onTestFinished(() => engine.close())
  const { call } = engine
  const model = { ...(await call('settings.get', {})).model!, maxOutputTokens: 700 }
  const { id: projectId, folder } = await call('projects.create', { brief, model, attachments, start: true })
  for (;;) {
    await engine.idle(projectId)
    const [signal] = await call('signals.list', { projectId })
    if (!signal) break
    expect(signal.kind, signal.question).toMatch(/decision|question|task/)
    const action = signal.kind === 'decision' ? 'approve' : 'done'
    await call('signals.answer', { signalId: signal.id, action, note: 'Use your own judgement.' })
  }

  const trace = (await call('trace.list', { projectId })).events.map(({ type, text }) => `${type}: ${text}`).join('\n')
  console.log(trace)
  expect(await call('projects.get', { projectId })).toMatchObject({ status: 'done', costUsd: 0, costEstimated: false })
  expect(trace).not.toMatch(/Trying again in|refused the request/)
  // A grammar rules this out.
  expect(trace).not.toMatch(/gives no verdict/)
  const [output] = await call('outputs.list', { projectId })
  const file = join(folder, output!.path)
  expect(readFileSync(file).length).toBeGreaterThan(0)
  return { file, spend: (await call('spend.get', { projectId })).total }
}

async function expectSalesMemo(env: Record<string, string | undefined>) {
  const sales = join(tempFolder(), 'sales.csv')
  writeFileSync(sales, SALES)
  const brief = 'Which region sold most, and what is the total? Answer in a short Word memo'
  const { file, spend } = await expectOutput(env, brief, [sales])
  const { text } = await readDocument(file)
  console.log(text, spend)
  expect(file).toMatch(/\.docx$/)
  expect(/\b(North|South|East|West)\b/.exec(text)?.[0]).toBe('East')
  expect(text).toMatch(/19[,. ]?450/)
}

describe.skipIf(!server)('through a real server', { timeout: HOUR }, () => {
  const env = { OPENAI_BASE_URL: server, MUSTER_MODEL: process.env.MUSTER_TEST_MODEL ?? 'local' }
  test('a memo names the region that sold most', () => expectSalesMemo(env))
  test.each(BRIEFS.slice(0, 3))('%s', (brief) => expectOutput(env, brief))
})

describe.skipIf(!gguf)('on the built-in model', { timeout: HOUR }, () => {
  const env = { MUSTER_MODEL: gguf, MUSTER_THREADS }
  test('a memo names the region that sold most', () => expectSalesMemo(env))
  test.each(BRIEFS)('%s', (brief) => expectOutput(env, brief))
})
