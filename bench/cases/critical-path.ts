import { type Figure, median } from '../figure.ts'
import { overLowerBound } from '../load/uneven.ts'

const SEEDS = [1, 2, 3, 4, 5]

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = []
  for (const slots of [3, 8]) {
    const ratios: number[] = []
    for (const seed of SEEDS) ratios.push(await overLowerBound('muster', seed, slots))
    figures.push(
      {
        name: `Run time over its lower bound, ${slots} slots, median of 5 graphs`,
        value: median(ratios),
        unit: '×',
        atMost: 1.08,
      },
      { name: `The same, worst graph`, value: Math.max(...ratios), unit: '×' },
    )
  }
  return figures
}
