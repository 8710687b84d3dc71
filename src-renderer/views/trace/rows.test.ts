import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import type { TraceEvent, TraceType } from '../../../src-main/contract/projects.ts'
import type { Signal } from '../../../src-main/contract/signals.ts'
import { awaitedSignal, joinRows, matches, readDetail, sentence, toRows } from './rows.ts'

const event = (seq: number, type: TraceType, callKey: string | null = null, more = {}) =>
  ({ seq, type, callKey, text: '', detail: null, ...more }) as TraceEvent

const events = [
  event(1, 'tool.call', 'a'),
  event(2, 'tool.call', 'b'),
  event(3, 'message'),
  event(4, 'tool.result', 'b'),
  event(5, 'tool.result', 'a'),
  event(6, 'tool.result', 'unseen'),
  event(7, 'tool.call', 'c'),
]

test('a result joins its call across the events of other tasks', () => {
  expect(toRows(events).map((row) => [row.event.seq, row.result?.seq])).toEqual([
    [1, 5],
    [2, 4],
    [3, undefined],
    [6, undefined],
    [7, undefined],
  ])
})

test('the rows are the same wherever the pages break', async () => {
  await fc.assert(
    fc.property(fc.nat(events.length), (cut) => {
      expect(joinRows(toRows(events.slice(0, cut)), toRows(events.slice(cut)))).toEqual(toRows(events))
    }),
    { seed: 1 },
  )
})

test('a live event is filtered by task, type and words in any letter case', () => {
  const read = event(1, 'tool.result', 'a', { taskKey: 'x', text: 'Read it', detail: 'Über uns' })
  expect(matches(read, { taskKey: 'x', types: ['tool.result'], search: 'über' })).toBe(true)
  expect(matches({ ...read, failed: true }, { problems: true })).toBe(true)
  for (const filter of [
    { problems: true },
    { taskKey: 'y' },
    { agentId: 'z' },
    { types: ['error' as const] },
    { search: 'wrote' },
  ]) {
    expect(matches(read, filter)).toBe(false)
  }
})

test('an input reads as names and values, and other text stays as it is', () => {
  expect(readDetail('{"path":"a.md","pages":[1,2]}')).toEqual([
    { name: 'path', text: 'a.md' },
    { name: 'pages', text: '1, 2' },
  ])
  expect(readDetail('{"content":"One\\nTw…')).toEqual([{ name: 'content', text: 'One\nTw…' }])
  expect(readDetail('42')).toEqual([{ name: null, text: '42' }])
})

test('a call reads as done only once it has succeeded', () => {
  const call = event(1, 'tool.call', 'a', { text: 'Write a.md' })
  const result = event(2, 'tool.result', 'a', { text: 'Wrote a.md, 3 words' })
  const rows = [{ event: call }, { event: call, result: { ...result, failed: true } }, { event: call, result }]
  expect(rows.map(sentence)).toEqual(['Write a.md', 'Write a.md', 'Wrote a.md, 3 words'])
})

test('a call waits only for the Signal that asks about it', () => {
  const who = { taskKey: 'x', agentId: 'ann' }
  const call = (detail: string, more = {}) => ({ event: event(1, 'tool.call', 'a', { ...who, detail, ...more }) })
  const signals = [
    { ...who, id: 'allow', kind: 'approval', detail: { call: { tool: 'files_write', input: { path: 'a.md' } } } },
    { ...who, id: 'ask', kind: 'question', question: 'Where?', detail: {} },
  ] as Signal[]
  const rows = [
    call('{"path":"a.md"}'),
    call('{"path":"a…'),
    call('{"question":"Where?"}'),
    call('{"path":"b.md"}'),
    call('{"path":"a.md"}', { taskKey: 'y' }),
    { ...call('{"path":"a.md"}'), result: event(2, 'tool.result', 'a') },
  ]
  expect(rows.map((row) => awaitedSignal(row, signals)?.id ?? '')).toEqual(['allow', 'allow', 'ask', '', '', ''])
})
