import { useTool } from '../../tests/support/model-server.ts'
import type { Figure } from '../figure.ts'
import { chain, fan, runLoad, toolThenAnswer } from '../load/load.ts'

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = []
  for (const [name, shape] of Object.entries({ chain, fan })) {
    const time = async (size: number) =>
      (await runLoad('muster', toolThenAnswer, { slots: 8, tasks: shape(size) })).wallMs
    figures.push({
      name: `10,000 tasks over 1,000, as a ${name}`,
      value: (await time(10_000)) / (await time(1000)),
      unit: '×',
      atMost: 11,
    })
  }

  const streaming = () => ({ text: 'word '.repeat(200), chunks: 200, chunkDelayMs: 10 })
  const { delayMs } = await runLoad('muster', streaming, { slots: 32, tasks: fan(128) })
  figures.push({ name: 'Main-thread delay with 32 streams, p99', value: delayMs, unit: 'ms', atMost: 20 })
  return [...figures, await repeatedPrefix()]
}

/** What a provider's prompt cache can serve: the bytes of each request that an earlier one began with too. */
async function repeatedPrefix(): Promise<Figure> {
  const { calls } = await runLoad(
    'muster',
    ({ task, turn }) =>
      turn < 9 ? useTool('files_write', { path: `work/${task}-${turn}`, content: task!.repeat(700) }) : 'Done',
    { slots: 3, tasks: fan(6) },
  )
  const prompts = calls.map(({ body }) => JSON.stringify([body.tools, body.messages]))
  const shared = (a: string, b: string) => {
    let at = 0
    while (at < a.length && a[at] === b[at]) at++
    return at
  }
  const repeated = prompts.map((prompt, at) =>
    Math.max(0, ...prompts.slice(0, at).map((earlier) => shared(prompt, earlier))),
  )
  const share = repeated.reduce((a, b) => a + b) / prompts.join('').length
  return {
    name: "Prompt bytes that repeat an earlier request's start, ten-turn tasks",
    value: share * 100,
    unit: '%',
    atLeast: 80,
  }
}
