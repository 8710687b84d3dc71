import { join } from 'node:path'
import { anthropic } from '../../tests/support/providers/anthropic.ts'
import { google } from '../../tests/support/providers/google.ts'
import { openAi } from '../../tests/support/providers/openai.ts'
import type { Provider } from '../../tests/support/providers/provider.ts'
import { type Figure, median } from '../figure.ts'
import { CREWAI, fan, PEERS, runLoad, toolThenAnswer } from '../load/load.ts'

const TASKS = 1000
const ROUNDS = Number(process.env.MUSTER_BENCH_ROUNDS ?? 5)
const ROUTES: Record<string, Provider> = {
  "Muster on OpenAI's API": openAi,
  "Muster on Anthropic's API": anthropic,
  "Muster on Google's API": google,
}
const OTHERS = { 'Bare doStream loop': join(import.meta.dirname, '../load/bare-loop.js'), ...PEERS, ...CREWAI }
const CPU_TARGETS: Record<string, number> = { 'LangGraph JS, storing each call': 0.5, Mastra: 0.25 }

/** `cpuMs` is the whole process's for each task, and `netCpuMs` leaves out what a run of one task takes. */
type Sample = Record<'cpuMs' | 'netCpuMs' | 'peakMiB', number>

async function sample(name: string): Promise<Sample> {
  const contender = (OTHERS as Record<string, string>)[name] ?? 'muster'
  const run = (size: number) =>
    runLoad(contender, toolThenAnswer, { slots: 8, tasks: fan(size), provider: ROUTES[name] })
  const startUp = await run(1)
  const { calls, cpuMs, peakMiB } = await run(TASKS)
  if (calls.length !== TASKS * 2) throw new Error(`${name} made ${calls.length} calls.`)
  return { cpuMs: cpuMs / TASKS, netCpuMs: (cpuMs - startUp.cpuMs) / (TASKS - 1), peakMiB }
}

/** CPU and memory for 1,000 standard tasks. Contenders take turns, so that all meet the same noise. */
export async function measure(): Promise<Figure[]> {
  const names = ['Muster', ...Object.keys(ROUTES), ...Object.keys(OTHERS)]
  const samples = new Map(names.map((name) => [name, [] as Sample[]]))
  for (let round = 0; round < ROUNDS; round++) {
    // One of CrewAI's runs takes longer than all the others together.
    for (const name of names) if (!(name in CREWAI) || round === 0) samples.get(name)!.push(await sample(name))
  }
  const of = (name: string, what: keyof Sample) => median(samples.get(name)!.map((one) => one[what]))
  return [
    ...names.flatMap((name) => [
      { name: `${name}: CPU per task`, value: of(name, 'cpuMs'), unit: 'ms' },
      { name: '  without start-up', value: of(name, 'netCpuMs'), unit: 'ms' },
      { name: '  peak memory', value: of(name, 'peakMiB'), unit: 'MiB', atMost: name === 'Muster' ? 300 : undefined },
    ]),
    ...Object.keys(OTHERS).flatMap((name) => {
      const share = (what: keyof Sample) => ({
        value: of('Muster', what) / of(name, what),
        unit: '×',
        atMost: CPU_TARGETS[name],
      })
      return [
        { name: `Muster's CPU over: ${name}`, ...share('cpuMs') },
        { name: '  without start-up', ...share('netCpuMs') },
      ]
    }),
  ]
}
