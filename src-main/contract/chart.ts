import { z } from 'zod'
import { describeIssues, MusterError } from './errors.ts'

const label = z.union([z.string(), z.number()]).transform(String)

const chartBlock = z
  .object({
    type: z.enum(['bar', 'line', 'pie']),
    title: z.string().max(200).default(''),
    unit: z.string().max(60).default(''),
    labels: z.array(label).min(1).max(500),
    series: z
      .array(z.object({ name: label.default(''), values: z.array(z.number().min(-1e18).max(1e18).nullable()) }))
      .min(1)
      .max(8),
  })
  .refine(({ labels, series }) => series.every(({ values }) => values.length === labels.length), {
    message: 'each series needs one value per label',
  })
  .refine(
    ({ type, series: [first, second] }) =>
      type !== 'pie' ||
      (first &&
        !second &&
        first.values.length <= 12 &&
        Math.min(...first.values.map(Number)) >= 0 &&
        first.values.some(Boolean)),
    { message: 'a pie takes one series of at most 12 values, none negative and not all zero' },
  )
export type Chart = z.infer<typeof chartBlock>

/** Reads the JSON inside a `chart` block. */
export function parseChart(source: string): Chart {
  let cause: string
  try {
    return chartBlock.parse(JSON.parse(source))
  } catch (error) {
    cause = error instanceof z.ZodError ? describeIssues(error) : 'it is not valid JSON'
  }
  throw new MusterError(
    'invalid',
    `A chart block cannot be drawn: ${cause}.`,
    'Write it as {"type":"bar","title":"…","labels":["A","B"],"series":[{"name":"…","values":[1,2]}]}.',
  )
}

const COLORS = '#3b6fd4 #e8913a #2f9e8f #c9566b #8467c9 #7a8699 #b3a125 #45a9d6 #96603f #6aa84f #d67fb8 #2c4a85'.split(
  ' ',
)

/** Mid tones, which read on white paper and on a dark window. */
export function chartColor(index: number): string {
  return COLORS[index % COLORS.length] ?? 'gray'
}

/** Roughly how many Latin letters wide a text is. */
export function textWidth(text: string): number {
  return text.length + (text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu)?.length ?? 0)
}

/** Bars lie on their side when their labels would not fit below them. */
export function isSideways({ type, labels }: Chart): boolean {
  return type === 'bar' && labels.length <= 30 && Math.max(...labels.map(textWidth)) * labels.length > 84
}

/** Whether there is room to print each bar's value. */
export function showsValues({ type, labels, series }: Chart): boolean {
  return type === 'bar' && labels.length * series.length <= 12
}

export function chartHeading({ title, unit }: Chart): string {
  return title && unit ? `${title} (${unit})` : title || unit
}

/** The chart in words, for those who cannot see it. */
export function describeChart(chart: Chart): string {
  const lines = chart.series.map(({ name, values }) => {
    const pairs = values.slice(0, 24).map((value, index) => `${chart.labels[index]} ${value ?? 'none'}`)
    return `${name && `${name}: `}${pairs.join(', ')}`
  })
  return [chartHeading(chart) || 'Chart', ...lines].join('. ')
}
