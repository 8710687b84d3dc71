import type { Cell } from '../types.ts'

/** A cell's value, and its text where that says more. */
export type Formatted = [value: Cell, shown?: string]

/** The formats that have a number instead of a code. Others change nothing but rounding and separators. */
const BUILT_IN: [from: number, to: number, code: string][] = [
  [9, 10, '0%'],
  [14, 17, 'yyyy-mm-dd'],
  [18, 21, 'h:mm'],
  [22, 22, 'yyyy-mm-dd h:mm'],
  [27, 36, 'yyyy-mm-dd'],
  [45, 45, 'mm:ss'],
  [46, 46, '[h]:mm:ss'],
  [47, 47, 'mm:ss.0'],
  [50, 58, 'yyyy-mm-dd'],
  [71, 81, 'yyyy-mm-dd'],
]
/** Quoted text, a currency, a colour or condition, an escaped character, padding, or one sign. */
const TOKEN = /"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|\\(.)|[_*].|general|e[-+]|[^]/giu
export const DAY_MS = 86_400_000
/** Excel counts days from here. */
export const DAY_ZERO = Date.UTC(1899, 11, 30)
const LAST_DAY = 2_958_465

export const builtInFormat = (id: number): string => BUILT_IN.find(([from, to]) => id >= from && id <= to)?.[2] ?? ''

/** Excel shows 15 digits; the rest is the noise of binary fractions. */
const exact = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(15)))

/**
 * What a format says about a number: that it is a date, a duration, a code such as 00420, a percentage or an amount in
 * some unit. Its rounding is not applied, since that would lose digits. `from1904` is the workbook's date system.
 */
export function readFormat(code: string, from1904: boolean): (value: number) => Formatted {
  const tokens = Array.from(code.matchAll(TOKEN), ([token, quoted, currency, escaped]) => ({
    text: quoted ?? currency ?? escaped ?? (/^[\p{Sc} ()-]$/u.test(token) ? token : ''),
    sign:
      (quoted ?? currency ?? escaped) === undefined ? token.toLowerCase().replace(/^[_*].|^\[(?![hms]+\]).*/, '') : '',
  }))
  // Further sections are for negative numbers, zero and text.
  const end = tokens.findIndex(({ sign }) => sign === ';')
  const section = end === -1 ? tokens : tokens.slice(0, end)
  const signs = section.map(({ sign }) => sign.replace('general', '#')).join('')

  if (/[ydmhs]/.test(signs) && !/^[^.]*[0#]/.test(signs)) {
    const [isElapsed, isClock] = [signs.includes('['), !/[yd]/.test(signs) && /[hs]/.test(signs)]
    // A whole moment can be formatted to show its time alone, and 10,000 hours is more than any timesheet holds.
    return (value) => [moment(value, isElapsed || (isClock && value < 10_000 / 24), from1904, /s\.0/.test(signs))]
  }
  if (/^[ ()-]*0[0 ()-]*0$/.test(signs)) {
    return (value) => {
      if (!Number.isSafeInteger(value) || value < 0) return [exact(value)]
      const digits = String(value).padStart(signs.replaceAll(/\D/g, '').length, '0').split('')
      const pieces = section.toReversed().map(({ sign, text }) => (sign === '0' ? digits.pop() : text))
      return [digits.join('') + pieces.toReversed().join('')]
    }
  }
  if (signs.includes('%')) return (value) => [exact(value), `${exact(value * 100)}%`]

  const isDigit = ({ sign }: (typeof section)[number]): boolean => /^(?:[0#?]|general)$/.test(sign)
  // A comma after the digits divides by a thousand, and then "k" or "m" does not describe the whole number.
  const isScaled = /,(?![,0#?])/.test(signs)
  const [before = '', after = ''] = [
    section.slice(0, Math.max(section.findIndex(isDigit), 0)),
    section.slice(section.findLastIndex(isDigit) + 1 || section.length),
  ].map((side) =>
    side
      .map(({ text }) => text)
      .join('')
      .replaceAll(isScaled ? /\P{Sc}/gu : /[()-]/g, ''),
  )
  if (!(before + after).trim()) return (value) => [exact(value)]
  return (value) => [
    exact(value),
    `${value < 0 ? '-' : ''}${before.trimStart()}${Math.abs(exact(value))}${after.trimEnd()}`,
  ]
}

function moment(days: number, isDuration: boolean, from1904: boolean, withFraction: boolean): Cell {
  if (!(Math.abs(days) <= LAST_DAY)) return exact(days)
  const step = withFraction ? 1 : 1000
  const time = Math.round((days * DAY_MS) / step) * step
  const iso = (ms: number): string =>
    new Date(ms)
      .toISOString()
      .slice(0, withFraction ? 23 : 19)
      .replace('T', ' ')
  if (isDuration || (days >= 0 && days < 1)) {
    const hours = String(Math.floor(Math.abs(time) / 3_600_000)).padStart(2, '0')
    return (days < 0 ? '-' : '') + hours + iso(Math.abs(time)).slice(13)
  }
  // Excel takes 1900 for a leap year.
  const shift = from1904 ? 1462 : Number(days > 0 && days < 60)
  return iso(DAY_ZERO + shift * DAY_MS + time).replace(/ 00:00:00$/, '')
}
