import { execFile } from 'node:child_process'
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { modelEnv, type Script, startModelServer, useTool } from '../../tests/support/model-server.ts'
import { BUILT_MUSTER, isolatedEnv } from '../../tests/support/muster-process.ts'
import type { Provider } from '../../tests/support/providers/provider.ts'

/** What a contender is given. Its last line is its `Usage`, which `usage.js` prints for those on Node. */
export interface Load {
  url: string
  folder: string
  slots: number
  tasks: { key: string; instructions: string; dependsOn: string[] }[]
}

export interface Usage {
  cpuMs: number
  peakMiB: number
  wallMs: number
  /** The 99th percentile of the main thread's delay. */
  delayMs: number
}

const NO_TELEMETRY = { MASTRA_TELEMETRY_DISABLED: '1', LANGSMITH_TRACING: 'false', LANGCHAIN_TRACING_V2: 'false' }
const peers = join(import.meta.dirname, '../peers')

/** They take part once `npm install` has been run in `bench/peers`. */
export const PEERS: Record<string, string> = existsSync(join(peers, 'node_modules'))
  ? {
      'LangGraph JS, storing each call': join(peers, 'langgraph-calls.js'),
      'LangGraph JS, storing each task': join(peers, 'langgraph-tasks.js'),
      'LangGraph JS, entrypoint and task': join(peers, 'langgraph-functional.js'),
      Mastra: join(peers, 'mastra.js'),
    }
  : {}

const python = join(peers, '.venv/bin/python')
/** It takes part once its requirements are in that environment, and only where the tasks are independent. */
export const CREWAI: Record<string, string> = existsSync(python) ? { CrewAI: join(peers, 'crew.py') } : {}

export const fan = (size: number): Load['tasks'] =>
  Array.from({ length: size }, (_, at) => ({ key: `t${at}`, instructions: `Do t${at}.`, dependsOn: [] }))

export const chain = (size: number): Load['tasks'] =>
  fan(size).map((task, at) => ({ ...task, dependsOn: at > 0 ? [`t${at - 1}`] : [] }))

/** The standard task: one tool call, then an answer of 200 chunks. */
export const toolThenAnswer: Script = ({ turn }) =>
  turn === 0 ? useTool('files_list', { path: 'work' }) : { text: 'word '.repeat(200), chunks: 200 }

/** Saves a provider's server as the default model of the data folder that `env` names. */
async function connect({ kind, model }: Provider, baseUrl: string, env: Record<string, string>): Promise<void> {
  const call = (name: string, input: object) =>
    promisify(execFile)(process.execPath, [BUILT_MUSTER, 'call', name, JSON.stringify(input)], { env })
  const { id } = JSON.parse((await call('connections.save', { kind, baseUrl, apiKey: 'none' })).stdout)
  await call('settings.update', { model: { connectionId: id, model, price: { input: 1, output: 2 } } })
}

/**
 * `muster` is the built command, which speaks chat completions unless it is given a `provider`. Any other contender is
 * a script that takes the path of its `Load`.
 */
export async function runLoad(
  contender: string,
  script: Script,
  { slots, tasks, provider }: Pick<Load, 'slots' | 'tasks'> & { provider?: Provider },
) {
  const server = await startModelServer(script, {}, { provider })
  const folder = mkdtempSync(join(tmpdir(), 'muster-bench-'))
  try {
    const file = join(folder, 'load.json')
    const isMuster = contender === 'muster'
    writeFileSync(file, JSON.stringify(isMuster ? { tasks } : { url: server.url, folder, slots, tasks }))
    const command = isMuster
      ? [BUILT_MUSTER, 'run', '--plan', file, '--concurrency', `${slots}`, '--no-review', '--budget', '1000']
      : [contender, file]
    const env = isolatedEnv({ ...(!provider && modelEnv(server.url)), MUSTER_HOME: folder, ...NO_TELEMETRY })
    if (provider) await connect(provider, server.url, env)
    const start = performance.now()
    const [program, ...preload] = contender.endsWith('.py')
      ? [python]
      : [process.execPath, '--import', new URL('./usage.js', import.meta.url).href]
    const { stderr } = await promisify(execFile)(program, [...preload, ...command], { env, maxBuffer: Infinity })
    const usage: Usage = { ...JSON.parse(stderr.trim().split('\n').at(-1)!), wallMs: performance.now() - start }
    return { ...usage, calls: server.calls }
  } finally {
    await server.close()
    rmSync(folder, { recursive: true, force: true })
  }
}
