// Reads a schedule in plain words. Every word must be understood, so that none is silently ignored.
import { MusterError } from '../contract/errors.ts'
import { count } from '../contract/format.ts'

/** Which days, and when on those days. Times are minutes since midnight, and Monday is 1. */
export interface Rule {
  unit: 'day' | 'week' | 'month'
  /** Every so many units. */
  every: number
  /** Empty allows all. */
  weekdays: number[]
  /** In a month: the places among its allowed days, with -1 for the last. */
  places: number[]
  times: number[]
  /** Minutes between runs, in place of `times`. */
  interval?: number
}

const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday']
const DAY = String.raw`(mon|tue(?:s)?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?s?`
const WORKDAYS = [1, 2, 3, 4, 5]
const PLACES = ['first', 'second', 'third', 'fourth']
const NUMBERS = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten', 'eleven', 'twelve']
const SYNONYMS = {
  hourly: 'every hour',
  daily: 'every day',
  weekly: 'every week',
  'fortnightly|every fortnight': 'every 2 weeks',
  monthly: 'every month',
  'every half hour': 'every 30 minutes',
  each: 'every',
  other: '2',
  'noon|midday': '12:00',
  midnight: '0:00',
  '(?:working|business|work) ?days?': 'weekday',
  ...Object.fromEntries(NUMBERS.map((word, index) => [word, String(index + 1)])),
}
const PARTS_OF_DAY: Record<string, number> = { morning: 9, afternoon: 14, evening: 18, night: 22 }
const SHORTEST_MINUTES = 5

function refuse(cause: string): never {
  const examples = '"every Monday at 9:00", "weekdays at 5pm", "the last day of each month" or "every 2 hours"'
  throw new MusterError('invalid', cause, `Write it like ${examples}.`)
}

const dayNumber = (word = ''): number => DAYS.findIndex((day) => day.toLowerCase().startsWith(word.slice(0, 3))) + 1
const sorted = (numbers: number[]): number[] => [...new Set(numbers)].sort((a, b) => a - b)

export function readRule(words: string): Rule {
  let rest = words.toLowerCase().replaceAll(/\s+/g, ' ')
  for (const [word, plain] of Object.entries(SYNONYMS))
    rest = rest.replaceAll(new RegExp(`\\b(?:${word})\\b`, 'g'), plain)
  /** Gives the groups of each match, and takes the matches out of the text. */
  function take(pattern: string): (string | undefined)[][] {
    const whole = new RegExp(String.raw`\b(?:${pattern})(?!\w)`, 'g')
    const found = Array.from(rest.matchAll(whole), (match) => match.slice(1))
    rest = rest.replaceAll(whole, ' ')
    return found
  }

  const strides = [
    ...take(String.raw`every (\d+) (minute|min|hour|day|week|month)s?`),
    ...take(String.raw`every (\d+)(?= ${DAY}\b)`).map(([amount]) => [amount, 'week']),
  ]
  const places = [
    ...take(String.raw`(\d\d?)(?:st|nd|rd|th)(?: day)?`).map(([day]) => Number(day)),
    ...take(String.raw`(?<=\bon )day (\d\d?)`).map(([day]) => Number(day)),
    ...take(`(${PLACES.join('|')}|last)(?: day)?`).map(([place = '']) => PLACES.indexOf(place) + 1 || -1),
  ]
  const units = take('(minute|hour|day|week|month)').map(([unit]) => ['1', unit])
  const weekdays = sorted([
    ...take(`${DAY} ?(?:-|–|to|through) ?${DAY}`).flatMap(([from, to]) => daysBetween(dayNumber(from), dayNumber(to))),
    ...take(DAY).map(([day]) => dayNumber(day)),
    ...take('weekdays?').flatMap(() => WORKDAYS),
    ...take('weekends?').flatMap(() => [6, 7]),
  ])
  const [[part] = [], otherPart] = take(`(${Object.keys(PARTS_OF_DAY).join('|')})s?`)
  const [[bare] = []] = take(String.raw`(?<=\b(?:on|the) )(\d\d?)(?![:.]\d| ?[ap]\.?m)`)
  if (bare) refuse(`Write a day of the month as "the ${ordinal(Number(bare))}", and a time as "at ${bare}".`)
  const times = take(String.raw`(\d\d?)(?:[:.](\d\d))? ?(?:([ap])\.?m\.?|o'clock)?`).map((time) => readTime(time, part))
  take('every|on|at|the|of|and|in|a|once')
  const [unknown] = rest.match(/[^\s,.&]+/) ?? []
  if (unknown) refuse(`"${unknown}" is not understood in a schedule.`)

  const [stride, rival] = [...strides, ...units]
  const [amount = '1', unit = places.length > 0 ? 'month' : weekdays.length > 0 ? 'week' : 'day'] = stride ?? []
  const every = Number(amount)
  if (rival || otherPart) refuse('A schedule can repeat in only one way.')
  if (!stride && !part && places.length + weekdays.length === 0)
    refuse('The schedule does not say on which days to run.')
  if (every < 1 || every > 366) refuse(`A schedule cannot repeat every ${count(every, unit)}.`)
  if (places.length > 0 && unit !== 'month') refuse('"First", "last" and dates go only with a month.')
  if (unit !== 'day' && unit !== 'week' && unit !== 'month') {
    const interval = unit === 'hour' ? every * 60 : every
    if (interval < SHORTEST_MINUTES) refuse(`A routine runs at most every ${SHORTEST_MINUTES} minutes.`)
    if (1440 % interval !== 0) refuse('The time between runs must divide a day evenly.')
    if (times.length > 0 || part) refuse('A schedule has either times of day or a time between runs.')
    return { unit: 'day', every: 1, weekdays, places, times, interval }
  }

  const most = weekdays.length > 0 ? 4 * weekdays.length : 31
  if (places.some((place) => place === 0 || place > most)) refuse('Not every month has that day. "Last" always fits.')
  if (unit === 'month' && places.length === 0 && weekdays.length > 0) refuse('Say which one: the first, or the last.')
  if (unit === 'month' && weekdays.length > 1 && weekdays.join() !== WORKDAYS.join())
    refuse('A monthly schedule takes one day of the week.')
  if (unit === 'day' && every > 1 && weekdays.length > 0) refuse('A schedule can repeat in only one way.')
  return {
    unit: unit === 'day' && weekdays.length > 0 ? 'week' : unit,
    every,
    weekdays: unit === 'week' && weekdays.length === 0 ? [1] : weekdays,
    places: unit === 'month' && places.length === 0 ? [1] : sorted(places),
    times: times.length > 0 ? sorted(times) : [(PARTS_OF_DAY[part ?? 'morning'] ?? 0) * 60],
  }
}

function daysBetween(from: number, to: number): number[] {
  return Array.from({ length: ((to - from + 7) % 7) + 1 }, (_, step) => ((from + step - 1) % 7) + 1)
}

function readTime([hours, minutes = '00', half]: (string | undefined)[], part = 'morning'): number {
  let hour = Number(hours)
  if (hour > (half ? 12 : 23) || Number(minutes) > 59) refuse(`${hours}:${minutes} is no time of day.`)
  if (half) hour = (hour % 12) + (half === 'p' ? 12 : 0)
  else if (part === 'night' && hour <= 12) hour = hour < 6 ? hour : (hour + 12) % 24
  else if (part !== 'morning' && hour < 12) hour += 12
  return hour * 60 + Number(minutes)
}

/** The rule in words that `readRule` reads as the same rule. */
export function describeRule({ unit, every, weekdays, places, times, interval }: Rule): string {
  const list = (items: string[]): string => new Intl.ListFormat('en-GB').format(items)
  const each = (amount: number, noun: string): string => (amount === 1 ? noun : count(amount, noun))
  const days = weekdays.join() === WORKDAYS.join() ? 'weekday' : list(weekdays.map((day) => DAYS[day - 1] ?? ''))
  const onDays = days === 'weekday' ? 'weekdays' : days
  if (interval) {
    const between = interval % 60 === 0 ? each(interval / 60, 'hour') : each(interval, 'minute')
    return `Every ${between}${days && ` on ${onDays}`}`
  }
  const at = `at ${list(times.map((time) => `${Math.floor(time / 60)}:${String(time % 60).padStart(2, '0')}`))}`
  if (unit === 'day') return `Every ${each(every, unit)} ${at}`
  if (unit === 'week') return every === 1 ? `Every ${days} ${at}` : `Every ${each(every, unit)} on ${onDays} ${at}`
  const inOrder = places.toSorted((a, b) => Number(a < 0) - Number(b < 0))
  return `On the ${list(inOrder.map(ordinal))} ${days || 'day'} of every ${each(every, unit)} ${at}`
}

function ordinal(place: number): string {
  const endings: Record<string, string> = { one: 'st', two: 'nd', few: 'rd' }
  const kind = new Intl.PluralRules('en', { type: 'ordinal' }).select(place)
  return place < 0 ? 'last' : `${place}${endings[kind] ?? 'th'}`
}
