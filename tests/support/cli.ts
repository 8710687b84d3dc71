import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { tempFolder } from './core.ts'
import { modelEnv, type Script, startModelServer } from './model-server.ts'
import { BUILT_MUSTER, type Env, startProcess } from './muster-process.ts'

/** The built command in an empty working folder, on a new data folder and a scripted model. */
export async function testCli(script: Script = () => 'Done.') {
  const cwd = tempFolder()
  const server = await startModelServer(script)
  onTestFinished(() => server.close())
  const env: Env = { MUSTER_HOME: tempFolder(), ...modelEnv(server.url) }

  function start(args: string[], moreEnv: Env = {}) {
    const started = startProcess([process.execPath, BUILT_MUSTER, ...args], { ...env, ...moreEnv }, { cwd })
    onTestFinished(started.kill)
    return started
  }
  const muster = (...args: string[]) => start(args).ended

  /** Writes a plan file, and gives the arguments that run it without review. */
  function plan(...tasks: object[]) {
    writeFileSync(join(cwd, 'plan.json'), JSON.stringify({ title: 'Test plan', tasks }))
    return ['run', '--plan', 'plan.json', '--no-review']
  }
  return { cwd, env, server, start, muster, plan }
}

export const task = (key: string, more: object = {}) => ({ key, instructions: `Do ${key}.`, ...more })
