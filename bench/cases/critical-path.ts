import { type Figure, median } from '../figure.ts'
import { PEERS } from '../load/load.ts'
import { overLowerBound } from '../load/uneven.ts'

const SEEDS = [1, 2, 3, 4, 5]

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = []
  for (const [name, contender] of Object.entries({ Muster: 'muster', ...PEERS })) {
    for (const slots of [3, 8]) {
      const ratios: number[] = []
      for (const seed of SEEDS) ratios.push(await overLowerBound(contender, seed, slots))
      const atMost = name === 'Muster' ? 1.08 : undefined
      figures.push(
        { name: `${name}: run time over its lower bound, ${slots} slots`, value: median(ratios), unit: '×', atMost },
        { name: '  on the worst of the five graphs', value: Math.max(...ratios), unit: '×' },
      )
    }
  }
  return figures
}
