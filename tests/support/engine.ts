import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import type { MethodInput } from '../../src-main/contract/methods.ts'
import { type EngineOptions, openEngine } from '../../src-main/engine.ts'
import { tempFolder } from './core.ts'
import { modelEnv, type Script, startModelServer } from './model-server.ts'

/** The whole engine on a new data folder, against a scripted model. All of it is closed when the test ends. */
export async function testEngine(script: Script, options: Partial<EngineOptions> & { routes?: object } = {}) {
  const home = options.home ?? tempFolder()
  const server = await startModelServer(script, { ...options.routes })
  onTestFinished(() => server.close())
  const engine = await openEngine({
    runs: 'all',
    ...options,
    home,
    env: { MUSTER_KEYS: 'file', MUSTER_LOCAL_SERVERS: '', ...modelEnv(server.url), ...options.env },
  })
  onTestFinished(() => engine.close())
  const { call } = engine

  /** Waits until nothing more can run, and reads the project. */
  async function settled(projectId: string) {
    await engine.idle(projectId)
    const project = await call('projects.get', { projectId })
    const { tasks } = await call('tasks.list', { projectId })
    return {
      ...project,
      projectId,
      tasks: Object.fromEntries(tasks.map((task) => [task.key, task])),
      statuses: Object.fromEntries(tasks.map((task) => [task.key, task.status])),
      signals: await call('signals.list', { projectId }),
      outputs: await call('outputs.list', { projectId }),
      trace: (await call('trace.list', { projectId })).events,
      read: (path: string) => readFileSync(join(project.folder, path), 'utf8'),
    }
  }

  /** Creates a project and runs it as far as it goes, without review unless asked. */
  async function run(input: MethodInput<'projects.create'>) {
    return settled((await call('projects.create', { start: true, review: false, ...input })).id)
  }

  return { engine, call, server, home, settled, run }
}
