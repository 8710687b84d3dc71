import { z } from 'zod'
import { id, method } from './method.ts'
import type { Project, Verdict } from './projects.ts'

export interface CheckResult {
  /** `file` and `rule` failures send the task back; a `citation` failure goes to the reviewer. */
  kind: 'file' | 'rule' | 'citation'
  label: string
  passed: boolean
  detail: string | null
}

export interface Output {
  /** Relative to the project's folder. */
  path: string
  taskKey: string
  /** The task's reply, where the task wrote the file itself. */
  note: string | null
  /** Null until it is reviewed. With review off, only a failed check sets it. */
  verdict: Verdict | null
  reasons: string[]
  checks: CheckResult[]
}

export interface Receipt extends Output {
  /** Web pages and attached files that the tasks behind it read. */
  sources: string[]
  unread: string[]
  unreadable: { path: string; cause: string }[]
  /** Its task and all that the task builds on. */
  tasks: { key: string; title: string; by: string; models: string[]; costUsd: number | null }[]
  costUsd: number | null
}

export const outputMethods = {
  'outputs.list': method({ projectId: id }).returns<Output[]>(),
  'outputs.search': method({ query: z.string().max(200) }).returns<
    { projectId: string; projectTitle: string; path: string }[]
  >(),
  'outputs.receipt': method({ projectId: id, path: z.string() }).returns<Receipt>(),
  /** Edits the parts concerned. If the user has edited the file, it gives `conflict` until `confirmed`. */
  'outputs.revise': method({
    projectId: id,
    path: z.string(),
    request: z.string().trim().min(1).max(20_000),
    confirmed: z.boolean().default(false),
  }).returns<Project>(),
}
