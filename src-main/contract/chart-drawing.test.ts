import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { drawChart } from './chart-drawing.ts'
import { barsOf, parseChart } from './chart.ts'

const draw = (type: string, values: (number | null)[], label = 'A') =>
  drawChart(parseChart(JSON.stringify({ type, totals: [], labels: values.map(() => label), series: [{ values }] })))

test('bars are as long as their values, upright or on their side', () => {
  for (const [label, length] of [
    ['A', 'height'],
    ['A long label '.repeat(4), 'width'],
  ] as const) {
    const [small, large] = draw('bar', [100, 110], label).shapes.filter(({ tag }) => tag === 'rect')
    expect(Number(large!.attributes[length]) / Number(small!.attributes[length])).toBeCloseTo(1.1)
  }
})

test('the label of a negative bar stands at its end, and printed values need no scale', () => {
  const { shapes } = draw('bar', [20, -7])
  const { y, height } = shapes.findLast(({ tag }) => tag === 'rect')!.attributes
  expect(shapes.find(({ text }) => text === '−7')!.attributes.y).toBeGreaterThan(Number(y) + Number(height))
  expect(shapes.flatMap(({ text }) => text ?? [])).toEqual(['A', 'A', '20', '−7'])
})

test('a pie names each share, and refuses a negative one', () => {
  expect(draw('pie', [1, 3]).shapes.map(({ text }) => text)).toEqual(expect.arrayContaining(['25%', '75%']))
  expect(() => draw('pie', [1, -3])).toThrow('none negative')
})

test('any values are drawn inside the picture', async () => {
  const value = fc.option(fc.oneof(fc.integer(), fc.double({ min: -1e15, max: 1e15, noNaN: true })))
  const property = fc.property(
    fc.constantFrom('bar', 'line', 'waterfall'),
    fc.array(value, { minLength: 1 }),
    fc.string(),
    (type, values, label) => {
      const { width, height, shapes } = draw(type, values, label)
      expect(JSON.stringify(shapes.map(({ attributes }) => attributes))).not.toMatch(/NaN|null|Infinity/)
      for (const { attributes } of shapes) {
        const [x, y] = [Number(attributes.x ?? attributes.cx ?? 0), Number(attributes.y ?? attributes.cy ?? 0)]
        expect(x >= -1 && x <= width && y >= -1 && y <= height).toBe(true)
      }
    },
  )
  await fc.assert(property, { seed: 7, numRuns: 300 })
})

test('labels keep their decimals', () => {
  expect(draw('bar', [0.4, 1250.75]).shapes.map(({ text }) => text)).toEqual(
    expect.arrayContaining(['0.40', '1,250.75']),
  )
})

test('stacked bars and the steps of a waterfall start where the one before ended', () => {
  const spans = (chart: object) => barsOf(parseChart(JSON.stringify(chart))).map(({ from, to }) => `${from}..${to}`)
  const series = [{ values: [3] }, { values: [-1] }, { values: [2] }]
  expect(spans({ type: 'bar', stacked: true, labels: ['A'], series })).toEqual(['0..3', '0..-1', '3..5'])
  const bridge = { type: 'waterfall', labels: ['A', 'B', 'C', 'D'], series: [{ values: [10, 4, -20, -6] }] }
  expect(() => spans({ ...bridge, series: [{ values: [10, 4, -2, 15] }] })).toThrow('lead to 12, but "D" is 15')
  expect(spans(bridge)).toEqual(['0..10', '10..14', '14..-6', '0..-6'])
})
