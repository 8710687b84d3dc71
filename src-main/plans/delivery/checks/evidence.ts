import { posix } from 'node:path'
import { hasSource } from '../../../documents/formats.ts'
import type { Workspace } from '../../../workspace/types.ts'
import { type Citation, citationFinder } from './find-citations.ts'
import { pageOf, pagesIn } from './urls.ts'

/**
 * What a project's outputs are checked against. Each part is gathered once, when it is first needed, so that a
 * thousand outputs do not each look at a thousand inputs.
 */
export interface Evidence {
  workspace: Workspace
  projectId: string
  inputs: () => Promise<{ byName: Map<string, string[]>; findCitations: (text: string) => Citation[] }>
  /** The web pages that were fetched or stand in the brief, and the names of the documents among them. */
  web: () => { pages: Set<string>; names: Set<string> }
  /** The web pages that the attachments mention. */
  attachedPages: () => Promise<Set<string>>
  /** For each job that was shown a file as pictures, the pages that it saw. */
  seen: (path: string) => number[][]
  /** Every line of the attached documents that can be revised. */
  attachedLines: () => Promise<Set<string>>
  /** Each file's name, and the last word of it, since a sentence gives away no more of a name with spaces. */
  fileNames: () => Promise<Set<string>>
}

export const nameOf = (path: string): string => posix.basename(path).normalize().toLowerCase()

function once<Value>(load: () => Value): () => Value {
  let loaded: { value: Value } | undefined
  return () => (loaded ??= { value: load() }).value
}

export function gatherEvidence(workspace: Workspace, projectId: string, brief: string): Evidence {
  const inputPaths = once(async () => (await workspace.list(projectId, 'inputs')).map(({ path }) => path))
  const reads = once(() => Map.groupBy(workspace.sources(projectId), ({ source }) => source))
  return {
    workspace,
    projectId,
    inputs: once(async () => {
      const byName = Map.groupBy(await inputPaths(), nameOf)
      return { byName, findCitations: citationFinder([...byName.keys()]) }
    }),
    web: once(() => {
      const fetched = workspace
        .sources(projectId)
        .flatMap(({ source, cause }) => (cause === null && /^https?:/i.test(source) ? source : []))
      return { pages: new Set([...fetched.map(pageOf), ...pagesIn(brief)]), names: new Set(fetched.map(nameOf)) }
    }),
    seen: (path) => (reads().get(path) ?? []).flatMap(({ extent }) => (extent?.seen ? [extent.seen] : [])),
    attachedPages: once(async () => {
      const pages = new Set<string>()
      for (const path of await inputPaths()) {
        for (const page of pagesIn(await workspace.readText(projectId, path).catch(() => ''))) pages.add(page)
      }
      return pages
    }),
    attachedLines: once(async () => {
      const lines = new Set<string>()
      for (const path of (await inputPaths()).filter(hasSource)) {
        for (const line of (await workspace.readText(projectId, path).catch(() => '')).split('\n')) lines.add(line)
      }
      return lines
    }),
    fileNames: once(async () => {
      const names = (await workspace.list(projectId)).map(({ path }) => nameOf(path))
      return new Set(names.flatMap((name) => [name, name.slice(name.lastIndexOf(' ') + 1)]))
    }),
  }
}
