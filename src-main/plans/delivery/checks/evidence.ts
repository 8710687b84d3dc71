import { posix } from 'node:path'
import type { Calculation } from '../../../contract/tools.ts'
import { hasSource } from '../../../documents/formats.ts'
import { resultsFromOutside } from '../../../jobs/loop/outside-results.ts'
import { rememberedTexts } from '../../../memory/used.ts'
import { listDirections } from '../../../projects/directions.ts'
import { readBrief } from '../../../projects/projects.ts'
import { listCalculations } from '../../../tools/calculations.ts'
import type { Workspace } from '../../../workspace/types.ts'
import type { PlanServices } from '../../services.ts'
import { loadGraph } from '../../tasks.ts'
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
  web: () => { pages: Set<string>; names: Set<string>; wasUsed: boolean }
  /** The user's own words, and the calculations by their numbers. */
  told: () => { brief: string; directions: string[]; calculations: Map<number, Calculation> }
  /** The attachments that were read and what other tools brought in, as far as `MOST_TEXT` reaches. */
  readTexts: () => AsyncGenerator<string>
  /** The web pages that the attachments mention. */
  attachedPages: () => Promise<Set<string>>
  /** For each job that was shown a file as pictures, the pages that it saw. */
  seen: (path: string) => number[][]
  /** Every line of the attached documents that can be revised. */
  attachedLines: () => Promise<Set<string>>
  /** Each file's name, and the last word of it, since a sentence gives away no more of a name with spaces. */
  fileNames: () => Promise<Set<string>>
}

const MOST_TEXT = 3_000_000

export const nameOf = (path: string): string => posix.basename(path).normalize().toLowerCase()

function once<Value>(load: () => Value): () => Value {
  let loaded: { value: Value } | undefined
  return () => (loaded ??= { value: load() }).value
}

export function gatherEvidence(
  { store, workspace }: Pick<PlanServices, 'store' | 'workspace'>,
  projectId: string,
): Evidence {
  const told = once(() => {
    const { brief, instructions } = readBrief(store, projectId)
    const said = listDirections(store, projectId)
    const textsOf = (isCarried: boolean): string[] =>
      said.flatMap(({ carried = false, text }) => (carried === isCarried ? text : []))
    return {
      // A figure from an earlier run does not stand above this run's files.
      brief: [brief, instructions, ...textsOf(true)].join('\n'),
      directions: [...rememberedTexts(store, projectId), ...textsOf(false)],
      calculations: new Map(listCalculations(store, projectId).map((made) => [made.number, made])),
    }
  })
  const inputPaths = once(async () => (await workspace.list(projectId, 'inputs')).map(({ path }) => path))
  const reads = once(() => Map.groupBy(workspace.sources(projectId), ({ source }) => source))
  return {
    workspace,
    projectId,
    told,
    async *readTexts() {
      let left = MOST_TEXT
      const persons = loadGraph(store, projectId).flatMap(({ agentId, output }) => (agentId === null && output) || [])
      const loaders = [
        ...[...persons, ...resultsFromOutside(store, projectId)].map((text) => async () => text),
        ...(await inputPaths())
          .filter((path) => reads().has(path))
          .map((path) => () => workspace.readText(projectId, path).catch(() => '')),
      ]
      for (const load of loaders) {
        if (left <= 0) return
        const text = (await load()).slice(0, Math.min(left, MOST_TEXT / 10))
        left -= text.length
        yield text
      }
    },
    inputs: once(async () => {
      const byName = Map.groupBy(await inputPaths(), nameOf)
      return { byName, findCitations: citationFinder([...byName.keys()]) }
    }),
    web: once(() => {
      const fetched = workspace
        .sources(projectId)
        .flatMap(({ source, cause }) => (cause === null && /^https?:/i.test(source) ? source : []))
      return {
        pages: new Set([...fetched.map(pageOf), ...pagesIn(told().brief)]),
        names: new Set(fetched.map(nameOf)),
        wasUsed: fetched.length > 0,
      }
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
