import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { onTestFinished } from 'vitest'
import { modelsFeature } from '../../src-main/models/feature.ts'
import { createModels } from '../../src-main/models/models.ts'
import { spendOf } from '../../src-main/models/money/spend.ts'
import type { Patience } from '../../src-main/models/retry.ts'
import type { ModelReply, ModelRequest } from '../../src-main/models/types.ts'
import { type NewProject, projectRow } from '../../src-main/projects/projects.ts'
import { addProject, testCore } from './core.ts'
import { onLoopback } from './loopback.ts'
import { type Script, type Scripted, startModelServer } from './model-server.ts'

interface Options {
  env?: Record<string, string | undefined>
  routes?: Record<string, unknown>
  project?: Partial<NewProject>
  patience?: Partial<Patience>
}

export const WRITE_TOOL: ModelRequest['tools'][number] = {
  type: 'function',
  name: 'write',
  description: 'Writes a file.',
  inputSchema: {
    type: 'object',
    properties: { path: { type: 'string' }, lines: { type: 'integer' } },
    required: ['path'],
  },
}

/** The model layer alone, on a real store and a scripted server, with retries that hardly wait. */
export async function testModels(script: Script = () => 'Hello', options: Options = {}) {
  const server = await startModelServer(script, options.routes)
  onTestFinished(() => server.close())
  const core = await testCore({
    OPENAI_BASE_URL: server.url,
    MUSTER_MODEL: 'scripted',
    MUSTER_PRICE: '1,2',
    MUSTER_KEYS: 'file',
    ...options.env,
  })
  const models = createModels(core, { backoffMs: 1, ...options.patience })
  const feature = modelsFeature({ ...core, models })
  onTestFinished(() => feature.close?.())
  const projectId = addProject(core, options.project)

  async function ask(request: Partial<ModelRequest> = {}) {
    let reply: ModelReply | undefined
    let shown = ''
    const retries: string[] = []
    const outcome = await models.call({
      payer: { projectId, jobId: 1, taskKey: 'task', agentId: 'agent' },
      model: models.settings().model!,
      system: 'Be brief.',
      messages: [{ role: 'user', text: 'Hi' }],
      tools: [],
      abort: new AbortController().signal,
      pause: new AbortController().signal,
      mayStart: () => true,
      record: (recorded) => void (reply = recorded),
      onText: (text, offset) => void (shown = shown.slice(0, offset) + text),
      onRetry: (reason) => void retries.push(reason),
      ...request,
    })
    return { ...outcome, reply, parts: reply?.parts, shown, retries }
  }

  return {
    ...core,
    ...feature,
    server,
    models,
    projectId,
    ask,
    spend: () => spendOf(core.store, projectId),
    project: () => projectRow(core.store, projectId),
    states: () => core.store.sqlite.prepare('select state from ledger order by id').pluck().all(),
  }
}

/** A loopback server for the length of the test. Gives its origin. */
export async function listen(handle: (request: IncomingMessage, response: ServerResponse) => unknown) {
  const server = createServer((request, response) => void handle(request, response))
  onTestFinished(() => server.close().closeAllConnections())
  return onLoopback(server)
}

/** Writes server-sent events: an object as JSON data, a string as it is. */
export function writeEvents(response: ServerResponse, events: (object | string)[]) {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' })
  for (const event of events) response.write(typeof event === 'string' ? event : `data: ${JSON.stringify(event)}\n\n`)
  return response
}

export const stream = (...events: (object | string)[]): Scripted => ({
  raw: (response) => writeEvents(response, events).end(),
})
export const delta = (delta: object, finish_reason: string | null = null) => ({ choices: [{ delta, finish_reason }] })
export const DONE = 'data: [DONE]\n\n'

/** Plays the replies in order, and the last one from then on. */
export function inTurn(...replies: (string | Scripted)[]): Script {
  let next = 0
  return () => replies[Math.min(next++, replies.length - 1)]!
}
