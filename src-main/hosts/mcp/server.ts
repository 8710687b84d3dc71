// Muster as a tool of other agents. They start and watch work. Signals and budgets stay with the user, so no tool
// here reaches them, and none passes a method's name through.
import { resolve } from 'node:path'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import { z } from 'zod'
import manifest from '../../../package.json' with { type: 'json' }
import { explain } from '../../contract/errors.ts'
import type { Engine } from '../../engine.ts'
import { pageOffset } from '../../tools/page.ts'
import { followProject, listProjects, readOutput, readReceipt, startProject } from './projects.ts'

/** Clients give up on a call after a minute by default. */
const LONGEST_WAIT_S = 50

const INSTRUCTIONS = `Muster plans a brief, runs it with AI agents and hands back reviewed files. Start a project, follow it until it has ended, then read its outputs. When a project waits for the user, tell them: only they can answer it.`

const projectId = z.string().describe("The project's id")
const output = { projectId, path: z.string().describe("One of the project's outputs") }
const READ_ONLY = { readOnlyHint: true }

async function asResult(work: Promise<object | string>): Promise<CallToolResult> {
  try {
    const value = await work
    return { content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }] }
  } catch (error) {
    return { content: [{ type: 'text', text: explain(error) }], isError: true }
  }
}

export function createMcpServer(engine: Engine): McpServer {
  const server = new McpServer({ name: 'muster', version: manifest.version }, { instructions: INSTRUCTIONS })
  server.registerTool(
    'start_project',
    {
      description: 'Start a project from a brief. It spends money on the model, within its budget.',
      inputSchema: z.strictObject({
        brief: z.string().describe('What should be done, and which files should come back'),
        attachments: z.array(z.string()).default([]).describe('Paths of files or folders for the agents to read'),
        budgetUsd: z.number().positive().optional().describe("A budget below the user's own, which is the default"),
      }),
      annotations: { destructiveHint: false },
    },
    ({ attachments, ...request }) =>
      asResult(startProject(engine, { ...request, attachments: attachments.map((path) => resolve(path)) })),
  )
  server.registerTool(
    'follow_project',
    {
      description: 'Wait until a project has ended or needs the user, or the time is up, and tell how it stands.',
      inputSchema: { projectId, waitSeconds: z.number().min(0).max(LONGEST_WAIT_S).default(LONGEST_WAIT_S) },
      annotations: READ_ONLY,
    },
    ({ projectId, waitSeconds }) => asResult(followProject(engine, projectId, waitSeconds * 1000)),
  )
  server.registerTool('list_projects', { description: 'List the newest projects.', annotations: READ_ONLY }, () =>
    asResult(listProjects(engine)),
  )
  server.registerTool(
    'read_output',
    {
      description: 'Read an output as text. A long one comes in parts.',
      inputSchema: { ...output, offset: pageOffset },
      annotations: READ_ONLY,
    },
    (request) => asResult(readOutput(engine, request)),
  )
  server.registerTool(
    'read_receipt',
    {
      description: "Read an output's receipt: its checks, the verdict, the sources that were read and the cost.",
      inputSchema: output,
      annotations: READ_ONLY,
    },
    (request) => asResult(readReceipt(engine, request)),
  )
  return server
}
