import { z } from 'zod'
import { id, method } from './method.ts'
import type { Project, Verdict } from './projects.ts'

export interface CheckResult {
  kind: 'file' | 'rule' | 'citation' | 'reading' | 'tests' | 'format' | 'edit'
  label: string
  passed: boolean
  detail: string | null
}

/** A failure of any other kind is a finding: it goes to the reviewer and onto the receipt. */
export const sendsBack = ({ kind, passed }: CheckResult): boolean => !passed && (kind === 'file' || kind === 'rule')

export const describeCheck = ({ label, detail }: CheckResult): string => (detail ? `${label}: ${detail}` : label)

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
  /** The file has changed since it was checked, so the checks and the verdict of that version are left out. */
  edited: boolean
  /** The agent's reason, if the user last asked for changes to it and none were made. */
  unchanged: string | null
}

export interface Receipt extends Output {
  /** Web pages and attached files that the tasks behind it read. */
  sources: string[]
  /** How much was read of each source, such as "pages 1-8 of 80". */
  extents: Record<string, { text: string; whole: boolean }>
  /** A sentence for each task that read only some of the results that it builds on. */
  skippedResults: string[]
  unread: string[]
  /** With what was left out of an attached folder. */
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
