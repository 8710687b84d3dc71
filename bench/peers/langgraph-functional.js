import { entrypoint, task } from '@langchain/langgraph'
import { ask, checkpointer, list, THREAD } from './langgraph-parts.js'
import { load } from './load.js'

// LangGraph's functional form has no levels: a task starts once its own dependencies are done. Each call is stored.

const callModel = task('model', ask)
const callTool = task('tool', (call) => list.invoke(call))
const agent = task('agent', async (instructions) => {
  const messages = [{ role: 'user', content: instructions }]
  for (;;) {
    const reply = await callModel(messages)
    if (!reply.tool_calls.length) return reply.content
    messages.push(reply, await callTool(reply.tool_calls[0]))
  }
})

// An agent awaits the tasks of its calls, so `maxConcurrency` would count those too. The slots are kept here instead.
let free = load.slots
const waiting = []
async function inSlot(work) {
  if (free > 0) free--
  else await new Promise((resolve) => waiting.push(resolve))
  const result = await work()
  if (waiting.length > 0) waiting.shift()()
  else free++
  return result
}

await entrypoint({ name: 'plan', checkpointer }, async (tasks) => {
  const results = new Map()
  for (const { key, instructions, dependsOn } of tasks) {
    const ready = Promise.all(dependsOn.map((dependency) => results.get(dependency)))
    results.set(
      key,
      ready.then(() => inSlot(() => agent(instructions))),
    )
  }
  await Promise.all(results.values())
}).invoke(load.tasks, THREAD)
