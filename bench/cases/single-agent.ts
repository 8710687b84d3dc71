import type { Figure } from '../figure.ts'
import { crewRun, singleAgentRun } from '../simulation/contenders.ts'
import { contracts } from '../simulation/policy.ts'
import type { Bill } from '../simulation/provider.ts'

interface Setup {
  name: string
  fast?: boolean
  review?: boolean
}

const SETUPS: Setup[] = [
  { name: 'Muster' },
  { name: 'Muster with review', review: true },
  { name: 'Muster with a fast model', fast: true },
  { name: 'Muster with a fast model and review', fast: true, review: true },
]

/** `mostUsd` and `mostTime` are the targets, as shares of the single agent's figures. */
const JOBS = [
  { name: '3 short files', files: contracts(3, 1.5), mostUsd: ({ review }: Setup) => (review ? undefined : 1.2) },
  {
    name: '60 files of 20 pages',
    files: contracts(60, 20),
    mostUsd: ({ fast }: Setup) => (fast ? 0.333 : undefined),
    mostTime: 0.5,
  },
]

const billed = (name: string, { usd, seconds, calls }: Bill): Figure[] => [
  { name, value: usd, unit: '$' },
  { name: '  time', value: seconds, unit: 's' },
  { name: '  model calls', value: calls, unit: '' },
]

/** A simulation: the dollars and the time of one job, for Muster and for one agent loop. */
export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = []
  for (const { name, files, mostUsd, mostTime } of JOBS) {
    let single: Bill | undefined
    for (const setup of SETUPS) {
      const crew = await crewRun(files, setup)
      if (!single)
        figures.push(...billed(`Simulated, ${name}: one agent`, (single = await singleAgentRun(files, crew.tools))))
      figures.push(
        ...billed(`Simulated, ${name}: ${setup.name}`, crew),
        { name: "  dollars over one agent's", value: crew.usd / single.usd, unit: '×', atMost: mostUsd(setup) },
        { name: "  time over one agent's", value: crew.seconds / single.seconds, unit: '×', atMost: mostTime },
      )
    }
  }
  return figures
}
