import { setTimeout as sleep } from 'node:timers/promises'
import { useTool } from '../../tests/support/model-server.ts'
import { seededRandom } from '../../tests/support/plans.ts'
import { fan, runLoad } from './load.ts'

/**
 * Run time over its lower bound, max(critical path, work / slots), on a random graph of 40 tasks that take from 0.1 to
 * 1.5 s. The clock runs at the server, from the first request to the last reply, so start-up is left out.
 */
export async function overLowerBound(contender: string, seed: number, slots: number): Promise<number> {
  const random = seededRandom(seed)
  const tasks = fan(40).map((task, at) => {
    const picks = Array.from(
      { length: at < 6 ? 0 : 1 + Math.floor(random() * 3) },
      () => `t${Math.floor(random() * at)}`,
    )
    return { ...task, dependsOn: [...new Set(picks)] }
  })
  const duration = new Map(tasks.map(({ key }) => [key, 100 + random() ** 2 * 1400]))
  const finish = new Map<string, number>()
  for (const { key, dependsOn } of tasks) {
    finish.set(key, duration.get(key)! + Math.max(0, ...dependsOn.map((dependency) => finish.get(dependency)!)))
  }
  const bound = Math.max(...finish.values(), [...duration.values()].reduce((a, b) => a + b) / slots)

  let [first, last] = [0, 0]
  await runLoad(
    contender,
    async ({ prompt, turn }) => {
      first ||= performance.now()
      await sleep(duration.get(/Do (t\d+)\./.exec(prompt)![1]!)! / 2)
      last = performance.now()
      return turn === 0 ? useTool('files_list', { path: 'work' }) : { text: 'word '.repeat(200), chunks: 200 }
    },
    { slots, tasks },
  )
  return (last - first) / bound
}
