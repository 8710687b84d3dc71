import type { Calculation, TestRun, WebSettings } from '../contract/tools.ts'
import type { Flag, Json } from '../store/query.ts'

export interface OfferedTool {
  name: string
  description: string
  inputSchema: Record<string, unknown>
  /** The server says that the tool changes nothing. */
  readOnly?: boolean
}

export interface ToolTables {
  webSettings: { id: 1; value: Json<WebSettings> }
  /** URLs that the model was shown, so that fetching one gives nothing away. */
  knownUrls: { projectId: string; url: string }
  calculations: Omit<Calculation, 'inputs'> & { projectId: string; inputs: Json<string[]> }
  mcpServers: {
    name: string
    target: string
    /** Names its configuration in the key storage, and changes with it. */
    configRef: string
    trusted: Json<string[]>
    problem: string | null
    signIn: 'needed' | 'done' | null
    tools: Json<OfferedTool[]>
  }
  repos: {
    projectId: string
    origin: string
    base: string
    baseTree: string
    wasDirty: Flag
    /** The user asked for the uncommitted changes, so `base` is a commit of them if there were any. */
    withUncommitted: Flag
    /** The part of a prompt that quotes its AGENTS.md or CLAUDE.md. */
    conventions: string | null
    /** The last branch that Apply made, and the git tree that it holds. */
    branch: string | null
    appliedTree: string | null
    testedTree: string | null
    /** The job after which the tests last ran. */
    testedBy: number | null
    test: Json<TestRun> | null
    /** The git trees before and after the tests last ran. What differs between them is not work. */
    testWrites: Json<{ before: string; after: string }> | null
  }
}
