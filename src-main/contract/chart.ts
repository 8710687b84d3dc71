import { z } from 'zod'
import { describeIssues, MusterError } from './errors.ts'

const label = z.union([z.string(), z.number()]).transform(String)

const [GREY, RISE, FALL] = ['#b9c1cd', '#2e9470', '#cf4f4a']
const NAMED: Record<string, string> = { red: FALL, amber: '#e08a2e', green: RISE, grey: GREY, gray: GREY }
const color = z
  .string()
  .transform((name) => NAMED[name.toLowerCase()] ?? name)
  .pipe(z.string().regex(/^#[\da-f]{6}$/i, 'must be red, amber, green, grey or #rrggbb'))

const values = z.array(z.number().min(-1e18).max(1e18).nullable())

const chartBlock = z
  .object({
    type: z.enum(['bar', 'line', 'pie', 'doughnut', 'waterfall']),
    title: z.string().max(200).default(''),
    unit: z.string().max(60).default(''),
    labels: z.array(label).min(1).max(500),
    series: z
      .array(
        z.object({
          name: label.default(''),
          values,
          color: color.optional(),
        }),
      )
      .min(1)
      .max(8),
    /** A dashed line to compare bars or lines with, such as a budget or a limit. */
    target: z.object({ name: label.default('Target'), values }).optional(),
    /** What the labels are, such as "Year". */
    axis: z.string().max(60).optional(),
    /** On a page, as a percentage of the text's height. */
    height: z.number().min(10).max(80).optional(),
    stacked: z.boolean().optional(),
    horizontal: z.boolean().optional(),
    /** The labels whose bars stand out. The other bars of a single series turn grey. */
    highlight: z.union([z.array(label), label.transform((one) => [one])]).optional(),
    /** The labels of a waterfall whose values are levels and not changes. By default, the first and the last. */
    totals: z.array(label).optional(),
  })
  .refine(
    ({ labels, series, target }) =>
      [series, target ?? []].flat().every(({ values }) => values.length === labels.length),
    {
      message: 'each series needs one value per label',
    },
  )
  .refine(
    ({ type, series: [first, second] }) =>
      (type !== 'pie' && type !== 'doughnut') ||
      (first &&
        !second &&
        first.values.length <= 12 &&
        Math.min(...first.values.map(Number)) >= 0 &&
        first.values.some(Boolean)),
    { message: 'a pie takes one series of at most 12 values, none negative and not all zero' },
  )
  .refine(({ type, target }) => !target || type === 'bar' || type === 'line', {
    message: 'only bars and lines take a target',
  })
  .refine(({ type, series }) => type !== 'waterfall' || series.length === 1, {
    message: 'a waterfall takes one series',
  })
export type Chart = z.infer<typeof chartBlock>

/** Reads the JSON inside a `chart` block. */
export function parseChart(source: string): Chart {
  let cause: string
  try {
    const chart = chartBlock.parse(JSON.parse(source))
    cause = faultInBridge(chart)
    if (!cause) return chart
  } catch (error) {
    cause = error instanceof z.ZodError ? describeIssues(error) : 'it is not valid JSON'
  }
  throw new MusterError(
    'invalid',
    `A chart block cannot be drawn: ${cause}.`,
    'Write it as {"type":"bar","title":"…","labels":["A","B"],"series":[{"name":"…","values":[1,2]}]}.',
  )
}

/** A waterfall whose steps do not lead to its totals would be drawn, and be wrong. Rounding may leave a small gap. */
function faultInBridge(chart: Chart): string {
  const bars = chart.type === 'waterfall' ? barsOf(chart) : []
  const gap = Math.max(...bars.map(({ to }) => Math.abs(to))) * 0.02
  for (const [index, { isChange, value, index: at }] of bars.entries()) {
    const before = bars[index - 1]
    if (isChange || !before?.isChange || Math.abs(before.to - value) <= gap) continue
    const reached = Number(before.to.toPrecision(6))
    return `its changes lead to ${reached}, but "${chart.labels[at]}" is ${value} ("totals" lists the labels that are levels)`
  }
  return ''
}

const COLORS = '#3b6fd4 #e8913a #2f9e8f #c9566b #8467c9 #7a8699 #b3a125 #45a9d6 #96603f #6aa84f #d67fb8 #2c4a85'.split(
  ' ',
)

/** Mid tones, which read on white paper and on a dark window. */
export function chartColor(index: number, colors = COLORS): string {
  return colors[index % colors.length] ?? GREY
}

export const seriesColor = ({ series }: Chart, index: number, colors?: string[]): string =>
  series[index]?.color ?? chartColor(index, colors)

export const isRound = ({ type }: Chart): boolean => type === 'pie' || type === 'doughnut'
export const isStacked = ({ type, stacked, series }: Chart): boolean => type === 'bar' && !!stacked && series.length > 1

/** One value as a bar. A stacked bar, or a waterfall's, does not start at zero. */
export interface Bar {
  series: number
  index: number
  value: number
  from: number
  to: number
  color: string
  /** It is a waterfall's step, so its value is shown with its sign. */
  isChange: boolean
}

export function barsOf(chart: Chart, colors?: string[]): Bar[] {
  const { type, labels, highlight, totals } = chart
  const [above, below] = [labels.map(() => 0), labels.map(() => 0)]
  const stressed = chart.series.length === 1 ? labels.filter((name) => highlight?.includes(name)) : []
  let level = 0
  return chart.series.flatMap(({ values }, series) =>
    values.flatMap((value, index): Bar | Bar[] => {
      if (value === null) return []
      const name = labels[index] ?? ''
      const isTotal = totals ? totals.includes(name) : index === 0 || index === labels.length - 1
      const isChange = type === 'waterfall' && !isTotal
      const stack = value < 0 ? below : above
      const from = isChange ? level : isStacked(chart) ? (stack[index] ?? 0) : 0
      level = stack[index] = from + value
      const usual = stressed.length > 0 && !stressed.includes(name) ? GREY : seriesColor(chart, series, colors)
      return { series, index, value, from, to: level, isChange, color: isChange ? (value < 0 ? FALL : RISE) : usual }
    }),
  )
}

/** How a value is printed: with as many decimals as the figures have, and with a unit that is a single sign. */
export function valueStyle({ unit, series }: Chart): { prefix: string; suffix: string; decimals: number } {
  const values = series.flatMap((one) => one.values).filter((value) => value !== null)
  // Four significant digits of the smallest value are enough, where a calculation left more.
  const smallest = Math.min(...values.filter(Boolean).map(Math.abs))
  const most = Math.min(12, Math.max(2, 3 - Math.floor(Math.log10(smallest))))
  let decimals = 0
  while (decimals < most && values.some((value) => +value.toFixed(decimals) !== +value.toFixed(most))) decimals++
  return { prefix: /^\p{Sc}$/u.test(unit) ? unit : '', suffix: unit === '%' ? unit : '', decimals }
}

export function formatValue(value: number, style: ReturnType<typeof valueStyle>, signed = false): string {
  const digits = { minimumFractionDigits: style.decimals, maximumFractionDigits: style.decimals }
  const sign = value < 0 ? '−' : signed && value > 0 ? '+' : ''
  return sign + style.prefix + Math.abs(value).toLocaleString('en-US', digits) + style.suffix
}

/** Roughly how many Latin letters wide a text is. */
export function textWidth(text: string): number {
  return text.length + (text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu)?.length ?? 0)
}

/** Bars lie on their side when their labels would not fit below them. Office draws no line across such bars. */
export function isSideways({ type, labels, horizontal, target }: Chart): boolean {
  const crowded = labels.length <= 30 && Math.max(...labels.map(textWidth)) * labels.length > 84
  return type === 'bar' && !target && (horizontal ?? crowded)
}

/** Whether there is room to print each bar's value. */
export function showsValues(chart: Chart): boolean {
  const { type, labels, series } = chart
  return type !== 'line' && labels.length * (isStacked(chart) ? 1 : series.length) <= 16
}

export function chartHeading({ title, unit }: Chart): string {
  const isNamed = /^[\p{Sc}%]$/u.test(unit) ? title.includes(unit) : title.includes(`(${unit})`)
  return title && unit && !isNamed ? `${title} (${unit})` : title || unit
}

/** The chart in words, for those who cannot see it. */
export function describeChart(chart: Chart): string {
  const lines = [chart.series, chart.target ?? []].flat().map(({ name, values }) => {
    const pairs = values.slice(0, 24).map((value, index) => `${chart.labels[index]} ${value ?? 'none'}`)
    return `${name && `${name}: `}${pairs.join(', ')}`
  })
  return [chartHeading(chart) || 'Chart', ...lines].join('. ')
}
