import type { Inline } from '../../markdown/blocks.ts'

const FLAGS = ['input', 'row', 'fill', 'bars', 'scale', 'filter', 'protect', 'landscape', 'portrait'] as const
const VALUES = [
  'format',
  'name',
  'options',
  'min',
  'max',
  'hint',
  'red',
  'amber',
  'green',
  'width',
  'rows',
  'at',
] as const
const KEYS: string[] = [...FLAGS, ...VALUES]
const SETTING = /[\s,]*(\w+)(?:=(?:"([^"]*)"|`([^`]*)`|'([^']*)'|([^\s]+?)(?=,?\s|$)))?/gy

/** What stands in braces at the end of a cell or heading. */
export type Settings = Partial<Record<(typeof FLAGS)[number] | (typeof VALUES)[number], string>>

export const NO_SETTINGS: Settings = {}

/** Braces that hold anything but settings are text. */
export function splitSettings(spans: Inline[]): { spans: Inline[]; settings: Settings } {
  const asText = { spans, settings: NO_SETTINGS }
  const last = spans.at(-1)
  if (!last || last.code || !last.text.endsWith('}')) return asText
  const at = spans.findLastIndex(({ text, code }) => !code && text.includes('{'))
  const opening = spans[at]
  if (!opening) return asText
  const start = opening.text.lastIndexOf('{')
  const rest = spans.slice(at + 1).map(({ text, code }) => (code ? `\`${text}\`` : text))
  const source = (opening.text.slice(start + 1) + rest.join('')).slice(0, -1).trim()
  const found = Array.from(source.matchAll(SETTING))
  const isSetting = ([whole, key = '']: string[]): boolean =>
    KEYS.includes(key) && (whole?.includes('=') || KEYS.indexOf(key) < FLAGS.length)
  if (!source || found.map(([whole]) => whole).join('') !== source || !found.every(isSetting)) return asText
  const before = opening.text.slice(0, start).trimEnd()
  return {
    spans: [...spans.slice(0, at), ...(before ? [{ ...opening, text: before }] : [])],
    settings: Object.fromEntries(
      found.map(([, key, ...values]) => [key, values.find((value) => value !== undefined) ?? 'yes']),
    ),
  }
}

/** Whether a text that was kept as it is seems to have been meant as settings. */
export const looksLikeSettings = (text: string): boolean =>
  new RegExp(String.raw`\{.*\b(?:input\b|fill\b|(?:${VALUES.join('|')})\s*[=:]).*\}$`).test(text)
