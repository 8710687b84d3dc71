import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { tool } from '@langchain/core/tools'
import { Annotation, END, Send, START, StateGraph } from '@langchain/langgraph'
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite'
import { ChatOpenAI } from '@langchain/openai'
import { z } from 'zod'
import { levels, load } from './load.js'

export const list = tool(async () => (await readdir(load.folder)).join('\n'), {
  name: 'files_list',
  description: 'Lists files.',
  schema: z.object({ path: z.string() }),
})
const model = new ChatOpenAI({ model: 'scripted', apiKey: 'none', configuration: { baseURL: load.url } }).bindTools([
  list,
])

export async function ask(messages) {
  let reply
  for await (const chunk of await model.stream(messages)) reply = reply?.concat(chunk) ?? chunk
  return reply
}

export const checkpointer = SqliteSaver.fromConnString(join(load.folder, 'langgraph.db'))
export const THREAD = { configurable: { thread_id: 'bench' } }

/** `runTask` takes the opening messages and gives the answer. */
export async function runGraph(runTask) {
  const State = Annotation.Root({
    level: Annotation(),
    outputs: Annotation({ reducer: (all, more) => Object.assign(all, more), default: () => ({}) }),
  })
  const graph = new StateGraph(State)
    .addNode('next', ({ level }) => ({ level: level + 1 }))
    .addNode('task', async ({ key, instructions }) => ({
      outputs: { [key]: await runTask([{ role: 'user', content: instructions }]) },
    }))
    .addEdge(START, 'next')
    .addConditionalEdges('next', ({ level }) => levels[level]?.map((task) => new Send('task', task)) ?? END)
    .addEdge('task', 'next')
    .compile({ checkpointer })

  await graph.invoke({ level: -1 }, { ...THREAD, maxConcurrency: load.slots, recursionLimit: 1000 })
}
