import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { modelEnv, startModelServer } from '../../tests/support/model-server.ts'
import { startMuster } from '../../tests/support/muster-process.ts'
import { type Figure, median } from '../figure.ts'
import { fan } from '../load/load.ts'

/** From starting a process to its report that the killed run has failed. */
export async function measure(): Promise<Figure[]> {
  const home = mkdtempSync(join(tmpdir(), 'muster-bench-'))
  let asked = Promise.withResolvers<void>()
  const server = await startModelServer(() => (asked.resolve(), new Promise(() => {})))
  const env = { ...modelEnv(server.url), MUSTER_HOME: home }
  const plan = join(home, 'plan.json')
  const figures: Figure[] = []
  for (const size of [10, 1000]) {
    writeFileSync(plan, JSON.stringify({ tasks: fan(size) }))
    const times: number[] = []
    for (let round = 0; round < 5; round++) {
      asked = Promise.withResolvers()
      const holder = startMuster(['run', '--plan', plan], env)
      await asked.promise
      await holder.kill()
      const start = performance.now()
      const [newest] = (await startMuster(['list', '--json'], env).ended).json()
      times.push(performance.now() - start)
      if (newest.status !== 'failed') throw new Error(`The project is still ${newest.status}.`)
    }
    figures.push({
      name: `Start-up until a dead holder's run of ${size} tasks is reaped`,
      value: median(times),
      unit: 'ms',
      atMost: 1000,
    })
  }
  await server.close()
  rmSync(home, { recursive: true })
  return figures
}
