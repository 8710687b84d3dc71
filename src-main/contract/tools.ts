import { z } from 'zod'
import { id, method } from './method.ts'

/** Code that an agent ran, kept so that a document can cite its result. */
export interface Calculation {
  /** Counted from 1 in its project. */
  number: number
  language: 'js' | 'sql'
  code: string
  /** The paths of the files that it read. */
  inputs: string[]
  result: string
}

export interface Skill {
  name: string
  /** One line, for people and for the planner. */
  description: string
  /** Every agent has it. */
  isDefault: boolean
}

const searchService = z.enum(['searxng', 'brave', 'tavily'])
export type SearchService = z.infer<typeof searchService>

export interface WebSettings {
  search: { service: SearchService; url: string } | null
  /** Hosts on this computer or its network that agents may fetch from, as `host` or `host:port`. */
  allowedHosts: string[]
}

export interface McpServer {
  name: string
  /** Its program or its origin. Arguments, variables and headers can hold keys, so they are left out. */
  target: string
  tools: { name: string; description: string; trusted: boolean }[]
  /** Why it could not be reached when it was last tried. */
  problem: string | null
  /** Null for a server that has not asked for a sign-in by browser. */
  signIn: 'needed' | 'done' | null
}

export interface ChangedFile {
  /** Relative to the repository. */
  path: string
  change: 'added' | 'changed' | 'removed'
  /** Counts of lines. Both are 0 for a binary file. */
  added: number
  removed: number
}

export interface TestRun {
  command: string
  /** `unsandboxed` did not run, because there is no sandbox here. */
  outcome: 'passed' | 'failed' | 'unsandboxed'
  /** How it ended, in a sentence. */
  summary: string
  output: string
  at: number
}

export interface Repo {
  origin: string
  /** The commit that the clone started from. */
  base: string
  /** The original had uncommitted changes then. The clone lacks them, unless `withUncommitted`. */
  wasDirty: boolean
  withUncommitted: boolean
  /** Names the state of the clone that `files` describes. */
  tree: string
  files: ChangedFile[]
  /** What is in the clone and not in `files`. An ignored folder ends with a slash. */
  leftOut: { byTests: string[]; ignored: string[] }
  /** What the user has approved. */
  testCommand: string | null
  suggestedTestCommand: string | null
  /** It is `stale` once the clone has changed again. */
  test: (TestRun & { stale: boolean }) | null
  /** The branch of the original that holds exactly these changes. */
  appliedAs: string | null
}

const serverName = z.string().min(1).max(100)

export const toolMethods = {
  /** All that exist, also those turned off in Settings. */
  'skills.list': method({}).returns<Skill[]>(),

  'web.get': method({}).returns<WebSettings>(),
  /** Tries one search first, and saves nothing if that fails. Null turns search off. */
  'web.setSearch': method({
    service: searchService.nullable(),
    url: z.string().trim().max(2000).optional(),
    apiKey: z.string().trim().max(4000).optional(),
  }).returns<WebSettings>(),
  'web.setAllowedHosts': method({ hosts: z.array(z.string().max(2000)).max(200) }).returns<WebSettings>(),

  'mcp.list': method({}).returns<McpServer[]>(),
  /**
   * Takes the usual `mcpServers` JSON, and starts each server once to learn its tools. It replaces a working server of
   * the same name only with one that starts, and with `replace: false` not at all. A refusal changes nothing.
   */
  'mcp.add': method({ json: z.string().max(200_000), replace: z.boolean().default(true) }).returns<McpServer[]>(),
  'mcp.refresh': method({ name: serverName }).returns<McpServer>(),
  /** Gives the page to open in a browser on this computer. Muster waits ten minutes for the browser to come back. */
  'mcp.signIn': method({ name: serverName }).returns<{ url: string }>(),
  /** Waits for the sign-in that this process started last, and throws if it fails. */
  'mcp.awaitSignIn': method({ name: serverName }).returns<McpServer>(),
  'mcp.signOut': method({ name: serverName }).returns(),
  'mcp.remove': method({ name: serverName }).returns(),
  /** A trusted tool runs without approval, in every project. */
  'mcp.trust': method({ name: serverName, tool: id, trusted: z.boolean() }).returns(),

  /** Null for a project without a repository. */
  'repo.get': method({ projectId: id }).returns<Repo | null>(),
  /** One file's changes as a unified diff. */
  'repo.diff': method({
    projectId: id,
    tree: z.string().regex(/^[\da-f]{40,64}$/),
    path: z.string().min(1).max(4000),
  }).returns<{ patch: string; cut: boolean }>(),
  /** The absolute path of a patch with all the changes, or null if there are none. */
  'repo.patch': method({ projectId: id }).returns<string | null>(),
  /** Adds a branch with the changes to the original. Its working tree, index and HEAD stay as they are. */
  'repo.apply': method({ projectId: id }).returns<{ branch: string }>(),
  /** Approves the command that runs in the clone after each job that changed it. Null removes it. */
  'repo.setTest': method({ projectId: id, command: z.string().trim().min(1).max(2000).nullable() }).returns(),
  /** Runs it now. `withoutSandbox` counts only where there is no sandbox. */
  'repo.test': method({ projectId: id, withoutSandbox: z.boolean().default(false) }).returns<TestRun>(),
}
