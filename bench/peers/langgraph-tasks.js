import { ask, list, runGraph } from './langgraph-parts.js'

// The leanest use of LangGraph: a task is one node, so only its answer is stored and a crash repeats its calls.
await runGraph(async (messages) => {
  for (;;) {
    const reply = await ask(messages)
    if (!reply.tool_calls.length) return reply.content
    messages.push(reply, await list.invoke(reply.tool_calls[0]))
  }
})
