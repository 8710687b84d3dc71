export type DateOrder = 'day first' | 'month first'

const MONTHS = 'january february march april may june july august september october november december'.split(' ')
const TIME = /(?:T|,? )(\d{1,2}):(\d\d)(?::(\d\d)(?:\.0+)?)? ?([ap]m)?$/i

/** A date, with its time if it has one, as ISO text. `order` settles only spellings such as `01/02/2031`. */
export function readDate(text: string, order: DateOrder): string | undefined {
  if (text.length < 6 || text.length > 40 || /^[\d,]*\.?\d*$/.test(text)) return undefined
  const time = TIME.exec(text)
  const [year = '', month = '', day = ''] = splitDate(text.slice(0, time?.index), order) ?? []
  if (!year) return undefined
  // Two-digit years run to 2049, as Windows has it.
  const fullYear = year.length === 4 ? year : `${Number(year) < 50 ? 20 : 19}${year}`
  const check = new Date(Date.UTC(Number(fullYear), Number(month) - 1, Number(day)))
  if (check.getUTCMonth() + 1 !== Number(month) || check.getUTCDate() !== Number(day)) return undefined
  const date = `${fullYear}-${pad(month)}-${pad(day)}`
  if (!time) return date
  const [, hour = '', minute, second = '00', half] = time
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour
  return `${date} ${pad(hours)}:${minute}:${second}`.replace(' 00:00:00', '')
}

/** Year, month and day. */
function splitDate(text: string, order: DateOrder): (string | undefined)[] | undefined {
  let parts = /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?$/.exec(text)
  if (parts) return parts.slice(1)
  // With dots the day comes first everywhere. `1.2.10` is a version.
  parts = /^(\d\d?)\. ?(\d\d?)\. ?(\d{4})$/.exec(text) ?? /^(\d\d)\.(\d\d)\.(\d\d)$/.exec(text)
  if (parts) return [parts[3], parts[2], parts[1]]
  parts = /^(\d\d?)[-/](\d\d?)[-/](\d{4}|\d\d)$/.exec(text)
  if (parts) return order === 'day first' ? [parts[3], parts[2], parts[1]] : [parts[3], parts[1], parts[2]]
  parts = /^(\d\d?)(?:st|nd|rd|th|\.)?[- ]([a-z]{3,9})\.?,?[- ](\d{4}|\d\d)$/i.exec(text)
  if (parts) return [parts[3], monthNumber(parts[2]), parts[1]]
  parts = /^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/i.exec(text)
  return parts ? [parts[3], monthNumber(parts[1]), parts[2]] : undefined
}

function monthNumber(name = ''): string {
  return String(MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1)
}

function pad(value: string | number): string {
  return String(value).padStart(2, '0')
}

/** The order that these cells prove, by holding dates that can be read only one way, and none the other way. */
export function provenOrder(texts: string[]): DateOrder | undefined {
  const proven = new Set<DateOrder>()
  for (const text of texts) {
    if (!/^\d\d?[-/]\d/.test(text)) continue
    const dayFirst = !!readDate(text, 'day first')
    if (dayFirst !== !!readDate(text, 'month first')) proven.add(dayFirst ? 'day first' : 'month first')
  }
  return proven.size === 1 ? [...proven][0] : undefined
}
