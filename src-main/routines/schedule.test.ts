import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { MusterError } from '../contract/errors.ts'
import { describeRule, readRule } from './schedule-words.ts'
import { nextTime, readSchedule } from './schedule.ts'

const UNDERSTOOD = {
  'every Monday at 9': 'Every Monday at 9:00',
  'Mondays 9am': 'Every Monday at 9:00',
  weekly: 'Every Monday at 9:00',
  'daily at noon': 'Every day at 12:00',
  'every day at 12am and 6.30 p.m.': 'Every day at 0:00 and 18:30',
  'every evening at 7': 'Every day at 19:00',
  'every night at 2': 'Every day at 2:00',
  'Friday afternoon': 'Every Friday at 14:00',
  'weekdays at 8:30': 'Every weekday at 8:30',
  'Mon-Fri at 17:00': 'Every weekday at 17:00',
  'each Tue & Thurs, 5 PM.': 'Every Tuesday and Thursday at 17:00',
  'every other Friday': 'Every 2 weeks on Friday at 9:00',
  'every three days': 'Every 3 days at 9:00',
  hourly: 'Every hour',
  'every 15 minutes on weekdays': 'Every 15 minutes on weekdays',
  monthly: 'On the 1st day of every month at 9:00',
  'on the 1st and 15th at 8': 'On the 1st and 15th day of every month at 8:00',
  'the last day of each month': 'On the last day of every month at 9:00',
  'first Monday of the month': 'On the 1st Monday of every month at 9:00',
  'last working day of every 3 months': 'On the last weekday of every 3 months at 9:00',
}

test('a schedule is read from plain words, and its description reads as the same', () => {
  for (const [words, meaning] of Object.entries(UNDERSTOOD)) {
    expect(describeRule(readRule(words)), words).toBe(meaning)
    expect(readRule(meaning), meaning).toEqual(readRule(words))
  }
})

test.each([
  ['every Mondy', '"mondy" is not understood'],
  ['every day except Sunday', '"except"'],
  ['every day at 25:00', 'no time of day'],
  ['at 9', 'on which days'],
  ['every minute', 'at most every 5 minutes'],
  ['every 7 hours', 'divide a day'],
  ['every 0 days', 'cannot repeat'],
  ['the 5th Monday of the month', 'Not every month'],
  ['every month on 15', 'as "the 15th"'],
])('"%s" is refused', (words, cause) => expect(() => readRule(words)).toThrow(cause))

function times(words: string, from: string, amount = 3, zone = 'Europe/Berlin') {
  let at = Date.parse(from)
  const schedule = readSchedule(words, at, zone)
  return Array.from({ length: amount }, () => new Date((at = nextTime(schedule, at))).toISOString().slice(5, 16))
}

test('a time that the clocks skip or repeat comes once', () => {
  expect(times('daily at 2:30', '2031-03-29T00:00Z')).toEqual(['03-29T01:30', '03-30T01:30', '03-31T00:30'])
  expect(times('daily at 2:30', '2031-10-25T00:00Z')).toEqual(['10-25T00:30', '10-26T00:30', '10-27T01:30'])
  expect(times('hourly', '2031-10-25T23:30Z')).toEqual(['10-26T00:00', '10-26T01:00', '10-26T02:00'])
  expect(times('daily at midnight', '2031-09-06T12:00Z', 2, 'America/Santiago')).toEqual(['09-07T04:00', '09-08T03:00'])
})

test('months of any length and strides over a new year', () => {
  expect(times('on the 31st', '2032-01-01T00:00Z')).toEqual(['01-31T08:00', '02-29T08:00', '03-31T07:00'])
  expect(times('last weekday of the month', '2031-05-01T00:00Z', 2)).toEqual(['05-30T07:00', '06-30T07:00'])
  expect(times('every other Friday', '2031-12-20T00:00Z')).toEqual(['12-26T08:00', '01-09T08:00', '01-23T08:00'])
})

test('any words are refused with a reason, or give a schedule that reads back and has a next time', async () => {
  const words = Object.keys(UNDERSTOOD).flatMap((phrase) => phrase.split(' '))
  const phrase = fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 5 }).map((some) => some.join(' '))
  const now = Date.parse('2031-03-29T12:00Z')
  const holds = (text: string) => {
    try {
      readRule(text)
    } catch (error) {
      expect(error).toBeInstanceOf(MusterError)
      return
    }
    expect(describeRule(readRule(describeRule(readRule(text))))).toBe(describeRule(readRule(text)))
    expect(nextTime(readSchedule(text, now, 'Australia/Lord_Howe'), now)).toBeGreaterThan(now)
  }
  await fc.assert(fc.property(phrase, holds), { seed: 19, numRuns: 600 })
})
