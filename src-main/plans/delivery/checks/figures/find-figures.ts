import { type DecimalMark, provenMark, readNumber } from '../../../../documents/tables/numbers.ts'
import { CURRENCY_BEFORE, readScale, readUnit, type Unit } from './units.ts'

export interface Figure {
  /** As it was written, with its unit. */
  text: string
  /** Where its digits start and end. */
  start: number
  end: number
  /** Without its sign, since "fell by 2%" and "-2%" say the same. "4.2m" is 4,200,000. */
  value: number
  /** What 1.234 is under the other decimal mark, where the text does not prove its mark. */
  otherValue: number | undefined
  /** The worth of its last significant digit, and how many such digits it has. */
  step: number
  digits: number
  unit: Unit | undefined
  /** It follows a word such as "about" or "over". */
  isRough: boolean
  /** It is given in thousands, millions or the like. */
  isScaled: boolean
  /** Which way a percentage goes, where its sign or the word before it tells. */
  trend?: 'rise' | 'fall'
}

const countOn = (words: string, first: number, step = 1): [string, number][] =>
  words.split(' ').map((word, index) => [word, first + index * step])
const WORDS = new Map([
  ...countOn('one two three four five six seven eight nine ten eleven twelve', 1),
  ...countOn('thirteen fourteen fifteen sixteen seventeen eighteen nineteen', 13),
  ...countOn('twenty thirty forty fifty sixty seventy eighty ninety', 20, 10),
  ...countOn('zwei drei vier fünf sechs sieben acht neun zehn elf zwölf', 2),
  ...countOn('deux trois quatre cinq six sept huit neuf dix onze douze', 2),
  ...countOn('dos tres cuatro cinco seis siete ocho nueve diez', 2),
])
const WORD = `(?:${[...WORDS.keys()].join('|')})`
const IN_WORDS = String.raw`\b${WORD}(?:(?<=ty)[- ]${WORD})?\b`
const IN_DIGITS = String.raw`\d{1,3}(?:[ \u00a0\u202f'’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*`
const NUMBER = new RegExp(`${IN_DIGITS}|${IN_WORDS}`, 'gi')

const MONTHS = String.raw`(?:Jan|Feb|M[aä]r|Apr|Ma[yi]|Ju[nl]|Aug|Sep|O[ck]t|Nov|De[cz])(?:uary?|ruary?|ch|z|il|[eiy]|ust|t|tember|ober|ember)?\b\.?`
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th|\.)?`
const LABELS =
  'clauses?|sections?|articles?|art|paragraphs?|para|schedule|annex|appendix|exhibit|pages?|pp?|slides?|tables?|figures?|fig|chapter|steps?|phases?|options?|items?|rows?|lines?|notes?|no|nr|version|years?|months?|weeks?|day|tier|level|room|iso|calculation|abs|ziffer|seite'
/** Dates, times of day, and numbers that name something. */
const NO_FIGURE = new RegExp(
  [
    String.raw`\b\d{4}[-/]\d{2,4}(?:[-/]\d{2})?\b(?<=(?:19|20)\d\d[-/][\d/-]+)|\b\d{1,2}[./]\d{1,2}[./]\d{2}(?:\d{2})?\b|\b24/7\b`,
    String.raw`\b(?:${DAY} ?[-–] ?)?${DAY} (?:of )?${MONTHS}|\b${MONTHS} ${DAY}(?![\d%]|[.,]\d)`,
    String.raw`\b\d{1,2}:\d{2}\b|\b\d{1,2}(?:\.\d{2})? ?[ap]m\b|\b\d+(?:st|nd|rd|th)\b|\b95% (?:CI|confidence)`,
    String.raw`(?:§+|#|\b(?:${LABELS})\b\.?) ?\d{1,5}(?:\.\d+)*(?:(?:[-–]| and | to )\d{1,3}(?:\.\d+)*)?(?![\d%]|[.,]\d| %)`,
  ].join('|'),
  'gi',
)
const ROUGH =
  /(?:[~≈<>≤≥]|\b(?:about|around|roughly|approx\w*\.?|nearly|almost|some|over|under|above|below|(?:more|less|fewer) than|close to|circa|ca?\.|rund|etwa|knapp|gut|fast|environ|près de|unos|casi)|über) ?$/i
const change = (sign: string, words: string): RegExp =>
  new RegExp(
    String.raw`(?:(?:^|[|(:] ?|\p{L} )${sign}|\b(?:${words}) (?:(?:by|of|um) )?(?:about |around |nearly )?)$`,
    'iu',
  )
const RISE = change('\\+', 'up|rose|rise[ns]?|gr[eo]w[ns]?|growth|increase[ds]?|stieg(?:en)?')
const FALL = change('[-−]', 'down|fell|fall(?:s|en)?|drop(?:s|ped)?|decline[ds]?|decrease[ds]?|shrank|sank(?:en)?')
const RANGE = /^ ?(?:[-–—]|to|and|bis) ?$/

/** The decimal mark that a text proves by its numbers. */
export const markOf = (text: string): DecimalMark | undefined => provenMark(text.match(/\d+(?:[.,]\d+)+/g) ?? [])

/** The amounts in a text, with their units. `mark` is the decimal mark of the document that the text is from. */
export function findFigures(written: string, mark = markOf(written)): Figure[] {
  const text = written.replaceAll(NO_FIGURE, ({ length }) => ' '.repeat(length))
  const found = Array.from(text.matchAll(NUMBER), ({ 0: number, index }) => ({
    number,
    start: index,
    ...surroundings(text, index, index + number.length),
  }))
  return found.flatMap((own, index) => {
    const { number, start, isCode } = own
    const end = start + number.length
    const next = found[index + 1]
    // In "8 to 11%" and in "$4-5m", the two ends share what only one of them states.
    const opensRange = next && own.to === end && RANGE.test(text.slice(end, next.from))
    const unit = own.unit ?? (opensRange ? next.unit : undefined)
    const scale = opensRange ? next.scale : own.scale
    const [digits, other] = readings(number, mark)
    const isYear = /^(?:19|20)\d\d$/.test(number) && !unit
    if (digits === undefined || isCode || isYear || (/^\D/.test(number) && !unit && scale === 1)) return []
    const before = text.slice(Math.max(0, own.from - 40), own.from)
    return {
      ...measure(digits, scale),
      text: text.slice(own.from, own.to),
      start,
      end,
      otherValue: other === undefined ? undefined : Number(other) * scale,
      unit,
      isRough: ROUGH.test(before),
      trend: unit?.kind === 'percent' ? trendOf(before) : undefined,
    }
  })
}

/** A number with a decimal point, of which nothing else is known. */
export function bareFigure(text: string): Figure {
  return {
    ...measure(text, 1),
    text,
    start: 0,
    end: text.length,
    otherValue: undefined,
    unit: undefined,
    isRough: false,
  }
}

function measure(number: string, scale: number): Pick<Figure, 'value' | 'step' | 'digits' | 'isScaled'> {
  const [whole = '', decimals = ''] = number.split('.')
  const zeros = decimals ? 0 : whole.length - whole.replace(/(?<=\d)0+$/, '').length
  return {
    value: Number(number) * scale,
    isScaled: scale > 1,
    step: 10 ** (zeros - decimals.length) * scale,
    digits: (whole + decimals).replace(/^0+/, '').length - zeros,
  }
}

function trendOf(before: string): Figure['trend'] {
  if (RISE.test(before)) return 'rise'
  return FALL.test(before) ? 'fall' : undefined
}

/** The number's digits under the likelier decimal mark, and then under the other one if it is in doubt. */
function readings(number: string, mark: DecimalMark | undefined): string[] {
  if (/^\D/.test(number)) {
    const words = number.toLowerCase().split(/[- ]/)
    return [String(words.reduce((sum, word) => sum + (WORDS.get(word) ?? 0), 0))]
  }
  const marks = mark === ',' ? ([',', '.'] as const) : (['.', ','] as const)
  const all = [...new Set(marks.flatMap((one) => readNumber(number, one)?.digits ?? []))]
  return mark ? all.slice(0, 1) : all
}

/** The currency before a number, and the scale and the unit after it. */
function surroundings(
  text: string,
  start: number,
  end: number,
): { from: number; to: number; unit: Unit | undefined; scale: number; isCode: boolean } {
  const before = text.slice(Math.max(0, start - 10), start)
  const [currency = ''] = CURRENCY_BEFORE.exec(before) ?? []
  const after = text.slice(end, end + 40)
  // A lone "m" is a million beside money or in capitals, and otherwise a metre.
  const [letter] = (currency ? /^ ?(?:mm?|b)\b/i : /^(?:[MB]\b| ?m(?= ?(?:\p{Sc}|EUR|USD|GBP)))/u).exec(after) ?? []
  const [scale, scaleLength] = letter ? [/b/i.test(letter) ? 1e9 : 1e6, letter.length] : (readScale(after) ?? [1, 0])
  const [unit, unitLength] = currency
    ? [readUnit(currency)?.[0] ?? { kind: 'money' as const, factor: 1, currency: currency.trim() }, 0]
    : (readUnit(after.slice(scaleLength)) ?? [undefined, 0])
  const to = end + scaleLength + unitLength
  const isCode =
    !currency && (/(?:[\p{sc=Latn}_]|\p{Lu}-)$/u.test(before) || (to === end && /^(?!x\b)[a-z]/i.test(after)))
  return { from: start - currency.length, to, unit, scale, isCode }
}
