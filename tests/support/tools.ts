import { readFileSync } from 'node:fs'
import type { RequestListener } from 'node:http'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { explain } from '../../src-main/contract/errors.ts'
import { createKeys } from '../../src-main/models/connections/keys.ts'
import { createHttp } from '../../src-main/net/http.ts'
import type { NewProject } from '../../src-main/projects/projects.ts'
import type { Tool, ToolContext, ToolReply } from '../../src-main/tools/tool.ts'
import { createToolbox } from '../../src-main/tools/toolbox.ts'
import { workspaceFeature } from '../../src-main/workspace/feature.ts'
import { createWorkspace } from '../../src-main/workspace/workspace.ts'
import { addProject, tempFolder, testCore } from './core.ts'
import { listen } from './models.ts'
import { writeFiles } from './team-files.ts'

/** An environment with a stand-in home folder, and keys in files. */
export const toolEnv = () => ({ PATH: process.env.PATH, HOME: tempFolder(), MUSTER_KEYS: 'file' })

/** The workspace and the tools of one project, without the job loop above them. */
export async function testTools(project: Partial<NewProject> = {}, env: Record<string, string> = {}) {
  const core = await testCore({ ...toolEnv(), ...env })
  const workspace = createWorkspace(core)
  const services = { ...core, workspace, keys: createKeys(core), http: createHttp(core.env) }
  const [toolbox, files] = [createToolbox(services), workspaceFeature(services)]
  onTestFinished(async () => {
    await toolbox.feature.close?.()
    await files.close?.()
  })
  const projectId = addProject(core, project)
  await workspace.attach(projectId, [])
  const root = workspace.folder(projectId)

  let calls = 0
  const context = (patch: Partial<ToolContext> = {}): ToolContext => ({
    projectId,
    jobId: 1,
    taskKey: null,
    agentId: null,
    callKey: `call-${++calls}`,
    writes: 'anywhere',
    pageChars: 10_000,
    abort: new AbortController().signal,
    ...patch,
  })
  async function find(tool: string | Tool): Promise<Tool> {
    if (typeof tool !== 'string') return tool
    const all = await toolbox.forJob(
      projectId,
      toolbox.skills().map(({ name }) => name),
    )
    return all.find(({ name }) => name === tool)!
  }

  return {
    ...services,
    services,
    toolbox,
    projectId,
    root,
    context,
    methods: { ...toolbox.feature.handlers, ...files.handlers },
    put: (contents: Record<string, string | Uint8Array>) => writeFiles(root, contents),
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    /** Runs a tool, and gives what it throws as the model would see it. A result comes without its number as a calculation. */
    run: async (name: string | Tool, input: object, patch?: Partial<ToolContext>): Promise<ToolReply> => {
      const tool = await find(name)
      try {
        const reply = (await tool.run(tool.input.parse(input) as never, context(patch))) as ToolReply
        if (!reply.calculation) return reply
        return { ...reply, calculation: undefined, text: reply.text.replace(/\n\[Calculation \d+\]$/, '') }
      } catch (error) {
        return { text: explain(error), failed: true }
      }
    },
    approval: async (name: string | Tool, input: object, patch?: Partial<ToolContext>) =>
      (await find(name)).approval?.(input as never, context(patch)),
  }
}

/** A loopback server that notes the URLs it is asked for. */
export async function testServer(listener: RequestListener) {
  const requests: string[] = []
  const url = await listen((request, response) => {
    requests.push(request.url!)
    listener(request, response)
  })
  return { port: Number(new URL(url).port), url, requests }
}
