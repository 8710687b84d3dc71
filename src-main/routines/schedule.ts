import { Temporal } from 'temporal-polyfill'
import { localZone } from '../contract/routines.ts'
import { readRule, type Rule } from './schedule-words.ts'

export interface Schedule extends Rule {
  /** It stays when the computer travels, so that no time comes twice or is skipped. */
  timeZone: string
  /** The day of its first run, from which "every 2 weeks" counts. */
  firstDay: string
}

const zoned = (at: number, timeZone: string): Temporal.ZonedDateTime =>
  Temporal.Instant.fromEpochMilliseconds(at).toZonedDateTimeISO(timeZone)

export function readSchedule(words: string, now: number, timeZone = localZone()): Schedule {
  const rule = readRule(words)
  const dayOf = (at: number): string => zoned(at, timeZone).toPlainDate().toString()
  const first = nextTime({ ...rule, every: 1, timeZone, firstDay: dayOf(now) }, now)
  return { ...rule, timeZone, firstDay: dayOf(first) }
}

/** The first time of the schedule that is later than `after`. */
export function nextTime(schedule: Schedule, after: number): number {
  // A time that a change of the clocks has skipped can move into the next day.
  let day = zoned(after, schedule.timeZone).toPlainDate().subtract({ days: 1 })
  for (; ; day = day.add({ days: 1 })) {
    const later = runsOn(schedule, day) ? timesOn(schedule, day).filter((time) => time > after) : []
    if (later.length > 0) return Math.min(...later)
  }
}

/** `first`, and the two times that follow both it and `now`. */
export function threeTimes(schedule: Schedule, first: number, now: number): number[] {
  const second = nextTime(schedule, Math.max(first, now))
  return [first, second, nextTime(schedule, second)]
}

function runsOn({ unit, every, weekdays, places, firstDay }: Schedule, day: Temporal.PlainDate): boolean {
  const allows = (dayOfWeek: number): boolean => weekdays.length === 0 || weekdays.includes(dayOfWeek)
  if (!allows(day.dayOfWeek)) return false
  const first = Temporal.PlainDate.from(firstDay)
  const days = first.until(day).days
  if (unit === 'day') return days % every === 0
  if (unit === 'week') return ((days - day.dayOfWeek + first.dayOfWeek) / 7) % every === 0
  if (((day.year - first.year) * 12 + day.month - first.month) % every !== 0) return false
  const dates = Array.from({ length: day.daysInMonth }, (_, index) => index + 1)
  const allowed = dates.filter((date) => allows(day.with({ day: date }).dayOfWeek))
  // The 31st of a shorter month is its last day.
  return places.some((place) => allowed.at(place < 0 ? place : Math.min(place, allowed.length) - 1) === day.day)
}

/** Temporal moves a time that the clocks skip forward, and takes the first of a time that they repeat. */
function timesOn({ times, interval, timeZone }: Schedule, day: Temporal.PlainDate): number[] {
  const at = (date: Temporal.PlainDate, minutes: number): number =>
    date.toPlainDateTime().add({ minutes }).toZonedDateTime(timeZone).epochMilliseconds
  if (!interval) return times.map((minutes) => at(day, minutes))
  if (interval > 60) return Array.from({ length: 1440 / interval }, (_, step) => at(day, step * interval))
  // An hourly routine also runs in the hour that the clocks repeat.
  const [start, end, gap] = [at(day, 0), at(day, 1440), interval * 60_000]
  return Array.from({ length: Math.ceil((end - start) / gap) }, (_, step) => start + step * gap)
}
