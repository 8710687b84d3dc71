import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { Mastra } from '@mastra/core'
import { Agent } from '@mastra/core/agent'
import { createTool } from '@mastra/core/tools'
import { createStep, createWorkflow } from '@mastra/core/workflows'
import { LibSQLStore } from '@mastra/libsql'
import { z } from 'zod'
import { levels, load } from './load.js'

const list = createTool({
  id: 'files_list',
  description: 'Lists files.',
  inputSchema: z.object({ path: z.string() }),
  execute: async () => (await readdir(load.folder)).join('\n'),
})
const model = createOpenAICompatible({ name: 'bench', baseURL: load.url, includeUsage: true })('scripted')
const agent = new Agent({
  id: 'worker',
  name: 'worker',
  instructions: 'Do the task.',
  model,
  tools: { files_list: list },
})

const anything = { inputSchema: z.any(), outputSchema: z.any() }
const workflow = createWorkflow({ id: 'bench', ...anything })
for (const [at, tasks] of levels.entries()) {
  const execute = async ({ inputData }) => (await agent.stream(inputData.instructions)).text
  workflow.map(async () => tasks, { id: `tasks-${at}` })
  workflow.foreach(createStep({ id: `level-${at}`, ...anything, execute }), { concurrency: load.slots })
}
workflow.commit()

const storage = new LibSQLStore({ id: 'bench', url: `file:${join(load.folder, 'mastra.db')}` })
const mastra = new Mastra({ workflows: { workflow }, storage, logger: false })
const run = await mastra.getWorkflow('workflow').createRun()
const { status, error } = await run.start({ inputData: {} })
if (status !== 'success') throw error
