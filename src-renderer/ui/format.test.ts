import { afterEach, expect, test, vi } from 'vitest'
import { formatBytes } from '../../src-main/contract/format.ts'
import { excerpt, formatAgo, formatCost, formatDuration, formatEstimate, formatLimit, isOverdue } from './format.ts'

afterEach(() => void vi.useRealTimers())

test('an unknown or tiny cost never reads as nothing', () => {
  expect([formatCost(null), formatCost(0.000001), formatCost(1.5, true)]).toEqual(['Cost unknown', '$0.0001', '~$1.50'])
  expect([5, 0.5, 0.075, 1200].map(formatLimit)).toEqual(['$5', '$0.50', '$0.075', '$1,200'])
})

test('an estimate is given in whole cents', () => {
  const ranges = [
    [0, 0],
    [0.0001, 0.004],
    [0.004, 0.012],
    [0.012, 1.254],
  ] as const
  expect(ranges.map(([lowUsd, highUsd]) => formatEstimate({ lowUsd, highUsd }))).toEqual([
    'No cost',
    'Under $0.01',
    'About $0.01',
    'About $0.01 to $1.25',
  ])
})

test('durations and sizes take the unit that fits', () => {
  expect([-5, 59_999, 65_000, 7_800_000, 273_600_000].map(formatDuration)).toEqual([
    '0s',
    '59s',
    '1m 05s',
    '2h 10m',
    '3d 4h',
  ])
  expect([0, 999, 12_400, 3_250_000].map(formatBytes)).toEqual(['0 B', '999 B', '12 kB', '3.3 MB'])
  expect([0, 90_000, 7_200_000].map((ago) => formatAgo(1e12 - ago, 1e12))).toEqual(['just now', '1m ago', '2h ago'])
})

test('a day is overdue only once it has ended here', () => {
  vi.useFakeTimers({ now: new Date(2031, 11, 31, 23, 59) })
  expect([isOverdue('2031-12-30'), isOverdue('2031-12-31')]).toEqual([true, false])
})

test('an excerpt never shows half a table', () => {
  const table = '| a | b |\n|---|---|\n| 1 | 2 |'
  const text = `Sales\n\n${table}\n| 3 | 4 |\n`
  expect(excerpt(text, 3)).toBe('Sal…')
  expect(excerpt(text, 100, 3)).toBe('Sales\n\n…')
  for (const cut of [excerpt(text, 100, 5), excerpt(text, 37), excerpt(text, 41)])
    expect(cut).toBe(`Sales\n\n${table}\n\n…`)
  expect(excerpt(text, 100, 6)).toBe(text)
})
