import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import type { TraceEvent, TraceType } from '../../../src-main/contract/projects.ts'
import { joinRows, matches, readDetail, toRows } from './rows.ts'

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
  for (const filter of [{ taskKey: 'y' }, { agentId: 'z' }, { types: ['error' as const] }, { search: 'wrote' }]) {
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
