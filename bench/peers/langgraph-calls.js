import { MessagesAnnotation, START, StateGraph } from '@langchain/langgraph'
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt'
import { ask, list, runGraph } from './langgraph-parts.js'

// LangGraph's usual agent, as a subgraph. Like Muster, it stores each reply and each tool result.
const agent = new StateGraph(MessagesAnnotation)
  .addNode('model', async ({ messages }) => ({ messages: [await ask(messages)] }))
  .addNode('tools', new ToolNode([list]))
  .addEdge(START, 'model')
  .addConditionalEdges('model', toolsCondition)
  .addEdge('tools', 'model')
  .compile()

await runGraph(async (messages) => (await agent.invoke({ messages })).messages.at(-1).content)
