import { join } from 'node:path'
import { type Figure, median } from '../figure.ts'
import { CREWAI, fan, PEERS, runLoad, toolThenAnswer, type Usage } from '../load/load.ts'

const TASKS = 1000
const ROUNDS = 5
const CONTENDERS = {
  Muster: 'muster',
  'Bare doStream loop': join(import.meta.dirname, '../load/bare-loop.js'),
  ...PEERS,
  ...CREWAI,
}
const CPU_TARGETS: Record<string, number> = {
  'LangGraph JS, storing each call': 0.5,
  'LangGraph JS, storing each task': 0.5,
  Mastra: 0.25,
}

/** Whole-process CPU and memory for 1,000 standard tasks. Contenders take turns, so that all meet the same noise. */
export async function measure(): Promise<Figure[]> {
  const runs = new Map(Object.keys(CONTENDERS).map((name) => [name, [] as Usage[]]))
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, contender] of Object.entries(CONTENDERS)) {
      // One of its runs takes longer than all the others together.
      if (name in CREWAI && round > 0) continue
      const { calls, ...usage } = await runLoad(contender, toolThenAnswer, { slots: 8, tasks: fan(TASKS) })
      if (calls.length !== TASKS * 2) throw new Error(`${name} made ${calls.length} calls.`)
      runs.get(name)!.push(usage)
    }
  }
  const of = (name: string, what: keyof Usage) => median(runs.get(name)!.map((usage) => usage[what]))
  return [
    ...[...runs.keys()].flatMap((name) => [
      { name: `${name}: CPU per task`, value: of(name, 'cpuMs') / TASKS, unit: 'ms' },
      {
        name: `${name}: peak memory`,
        value: of(name, 'peakMiB'),
        unit: 'MiB',
        atMost: name === 'Muster' ? 300 : undefined,
      },
    ]),
    ...[...runs.keys()].slice(1).map((name) => ({
      name: `Muster's CPU over: ${name}`,
      value: of('Muster', 'cpuMs') / of(name, 'cpuMs'),
      unit: '×',
      atMost: CPU_TARGETS[name],
    })),
  ]
}
