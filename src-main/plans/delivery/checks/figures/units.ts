export interface Unit {
  /** Units of one kind can be converted into each other. */
  kind: 'percent' | 'money' | 'time' | 'mass' | 'length' | 'area' | 'energy' | 'power' | 'data'
  factor: number
  currency?: string
}

const [MONTH, YEAR] = [30.4375, 365.25]
const CURRENCIES = {
  $: '\\$|usd|cad|aud|nzd|dollars?',
  '€': '€|eur|euros?',
  '£': '£|gbp',
  '¥': '¥|jpy|cny|yen|yuan|円|元',
  '₹': '₹|inr',
  chf: 'chf',
  kr: 'kr|sek|nok|dkk',
  zł: 'zł|pln',
}

const unitsOf = (kind: Unit['kind'], factors: Record<string, number>): [string, Unit][] =>
  Object.entries(factors).map(([names, factor]) => [names, { kind, factor }])

const MONEY = Object.entries(CURRENCIES).map(([currency, names]): [string, Unit] => [
  names,
  { kind: 'money', factor: 1, currency },
])

const UNITS: [string, Unit][] = [
  ...unitsOf('percent', {
    '%|percentage points?|per ?cent|pct|pp|prozent(?:punkte?n?)?|pour cent|por ciento': 1,
    'bps?|basis points?': 0.01,
  }),
  ...MONEY,
  ...unitsOf('money', { 'cents?|ct|pence|p': 0.01 }),
  ...unitsOf('time', {
    'minutes?|mins?|minuten': 1 / 1440,
    'hours?|hrs?|h|stunden?|heures?|horas?': 1 / 24,
    '(?:(?:working|business|calendar) )?days?|tag(?:en?)?|jours?|días?': 1,
    'weeks?|wochen?|semaines?|semanas?': 7,
    'months?|monat(?:en?)?|mois|mes(?:es)?': MONTH,
    'years?|yrs?|jahr(?:en?)?|ans|años?': YEAR,
  }),
  ...unitsOf('mass', {
    mg: 1e-3,
    'g|grams?': 1,
    'kg|kilos?|kilograms?': 1e3,
    't|tonnes?|tonnen': 1e6,
    'lbs?': 453.592,
  }),
  ...unitsOf('area', { 'm²|m2|sqm|square met(?:re|er)s?': 1, 'sq\\.? ?ft|square feet': 0.092903, 'ha|hectares?': 1e4 }),
  ...unitsOf('length', { mm: 1e-3, cm: 0.01, 'm|met(?:re|er)s?': 1, km: 1e3, 'miles?': 1609.344, 'ft|feet': 0.3048 }),
  ...unitsOf('energy', { kwh: 1, mwh: 1e3, gwh: 1e6 }),
  ...unitsOf('power', { 'wp?': 1, 'kwp?': 1e3, 'mwp?': 1e6 }),
  ...unitsOf('data', { mb: 1, gb: 1e3, tb: 1e6 }),
]

const SCALES = Object.entries({
  'k|thousand|tsd\\.?|tausend': 1e3,
  '万|萬': 1e4,
  lakhs: 1e5,
  'mn|million(?:s|en)?|mio\\.?|millones': 1e6,
  'crores?': 1e7,
  '億|亿': 1e8,
  'bn|billion|mrd\\.?|milliard(?:s|en?)?': 1e9,
  'tn|trillion': 1e12,
})

/** Gives what a text opens with, out of a table of names, and how long that opening is. */
function reader<Value>(table: [string, Value][]): (text: string) => [Value, number] | undefined {
  const pattern = new RegExp(
    `^\\)?[\\s-]?(?:${table.map(([names]) => `(${names})`).join('|')})(?![\\p{sc=Latn}²])`,
    'iu',
  )
  return (text) => {
    const found = pattern.exec(text)
    const entry = found && table[found.findIndex((group, index) => index > 0 && group !== undefined) - 1]
    return entry ? [entry[1], found[0].length] : undefined
  }
}

export const readUnit = reader(UNITS)
export const readScale = reader(SCALES)
export const CURRENCY_BEFORE = new RegExp(
  `(?:\\p{Sc}|(?<!\\p{L})(?:${Object.values(CURRENCIES).join('|')}))\\s?$`,
  'iu',
)
