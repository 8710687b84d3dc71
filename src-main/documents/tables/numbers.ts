export type DecimalMark = '.' | ','

export interface WrittenNumber {
  /** With a decimal point and no grouping, keeping trailing zeros: `-1234.50`. */
  digits: string
  /** A currency sign or code, `%`, or empty. */
  unit: string
}

const CURRENCY = String.raw`\p{Sc}|USD|EUR|GBP|CHF|JPY`
const AMOUNT = new RegExp(
  String.raw`^([-−+(]?)(${CURRENCY})?\s?([-−]?)([\d.,][\d.,'’\s]*?)(e[-+]?\d+)?\s?(%|${CURRENCY})?([-)]?)$`,
  'iu',
)
/** Most cells of a large table, which need none of the work below. */
const PLAIN = /^-?(?:0|[1-9]\d{0,14})(?:\.\d{1,20})?$/
const DIGITS: Record<DecimalMark, RegExp> = {
  '.': /^(0|[1-9]\d*|[1-9]\d{0,2}(?:(?:,\d{2})*,\d{3}|(?:[,'’\s]\d{3})+))?(?:\.(\d+))?$/,
  ',': /^(0|[1-9]\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)?(?:,(\d+))?$/,
}

/** Reads `1.234,50 €`, `(1,200)` or `12%`. A leading zero or more than 15 digits makes it a code, not a number. */
export function readNumber(text: string, mark: DecimalMark): WrittenNumber | undefined {
  if (mark === '.' && PLAIN.test(text)) return { digits: text, unit: '' }
  const amount = text.length <= 40 && !text.includes('\n') && AMOUNT.exec(text)
  if (!amount) return undefined
  const [, open = '', before, minus, body = '', exponent = '', after, close] = amount
  const parts = DIGITS[mark].exec(body)
  if (!parts || (open === '(') !== (close === ')')) return undefined
  const whole = parts[1]?.replaceAll(/\D/g, '') ?? '0'
  // `12E3` is far more often a seat or a part number than twelve thousand.
  if (whole.length > 15 || (!parts[2] && /^e\d/i.test(exponent))) return undefined
  const sign = (open && open !== '+') || minus || close ? '-' : ''
  const digits = `${sign}${whole}${parts[2] ? `.${parts[2]}` : ''}${exponent}`
  return Number.isFinite(Number(digits)) ? { digits, unit: before ?? after ?? '' } : undefined
}

export function valueOf({ digits, unit }: WrittenNumber): number {
  return unit === '%' ? Number((Number(digits) / 100).toPrecision(15)) : Number(digits)
}

/** The mark that these cells prove, by holding more numbers that can be read only with it. */
export function provenMark(texts: string[]): DecimalMark | undefined {
  let lead = 0
  for (const [index, text] of texts.entries()) {
    // The cells that are left cannot turn it any more.
    if (Math.abs(lead) > texts.length - index) break
    if (/[.,]/.test(text)) lead += Number(!!readNumber(text, '.')) - Number(!!readNumber(text, ','))
  }
  if (lead === 0) return undefined
  return lead > 0 ? '.' : ','
}
