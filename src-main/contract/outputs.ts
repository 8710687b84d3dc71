import { z } from 'zod'
import type { MemoryUsed } from './memory.ts'
import { id, method } from './method.ts'
import type { Project, Verdict } from './projects.ts'
import type { Calculation } from './tools.ts'

export interface CheckResult {
  /** `unsourced` lists figures, one on each line of its detail, and never fails. */
  kind: 'file' | 'rule' | 'citation' | 'figure' | 'unsourced' | 'reading' | 'tests' | 'format' | 'edit'
  label: string
  passed: boolean
  detail: string | null
}

/** A failure of any other kind is a finding: it goes to the reviewer and onto the receipt. */
export const sendsBack = ({ kind, passed }: CheckResult): boolean =>
  !passed && ['file', 'rule', 'figure'].includes(kind)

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

export interface CheckedFigure {
  /** As it was written, with its unit. */
  figure: string
  sentence: string
  /** `cited` is in its quote or calculation. `supported` stands elsewhere in the sources, or follows from them. */
  verdict: 'cited' | 'supported' | 'unsourced' | 'mismatch'
  /** For a mismatch, what its citation gives. */
  instead: string | null
}

/** `place` is a page or a cell as it was cited, such as "p. 3". It and `quote` may be empty. */
const citedQuote = z.object({ path: z.string(), place: z.string().max(200), quote: z.string().max(1000) })
export type CitedQuote = z.infer<typeof citedQuote>

/** A footnote, or without a label a citation in the text, that leads to attached files or to calculations. */
export interface Citation {
  label: string | null
  text: string
  quotes: CitedQuote[]
  calculations: number[]
}

/** A source's text around a quote. `marked` is empty where the source does not hold it. */
export interface Passage {
  before: string
  marked: string
  after: string
  page: number | null
}

export interface Receipt extends Output, MemoryUsed {
  citations: Citation[]
  /** Those that it cites. */
  calculations: Calculation[]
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
  tasks: { key: string; title: string; by: string; models: string[]; costUsd: number | null; reusedAt: number | null }[]
  costUsd: number | null
}

export const outputMethods = {
  'outputs.list': method({ projectId: id }).returns<Output[]>(),
  /** By name and by text. `excerpt` is the passage that matches. */
  'outputs.search': method({ query: z.string().max(200) }).returns<
    { projectId: string; projectTitle: string; path: string; excerpt?: string }[]
  >(),
  'outputs.receipt': method({ projectId: id, path: z.string() }).returns<Receipt>(),
  /** The figure check on a file as it is now, or on `text` in its place. It changes nothing and calls no model. */
  'outputs.figures': method({ projectId: id, path: z.string(), text: z.string().max(5_000_000).optional() }).returns<
    CheckedFigure[]
  >(),
  'outputs.passage': method({ projectId: id, ...citedQuote.shape }).returns<Passage>(),
  /** Edits the parts concerned. If the user has edited the file, it gives `conflict` until `confirmed`. */
  'outputs.revise': method({
    projectId: id,
    path: z.string(),
    request: z.string().trim().min(1).max(20_000),
    confirmed: z.boolean().default(false),
  }).returns<Project>(),
}
