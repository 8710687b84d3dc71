// The text of each output is kept beside its file's stamp, so that a search or a comparison parses a file only once.
import { sql } from 'kysely'
import { oneLine, startOf } from '../../contract/format.ts'
import type { MethodResult } from '../../contract/methods.ts'
import { folded } from '../../contract/search.ts'
import { kindOf } from '../../documents/formats.ts'
import type { ProjectTables } from '../../projects/tables.ts'
import { queryBuilder } from '../../store/query.ts'
import { hashOf } from '../../workspace/history/history.ts'
import type { PlanServices } from '../services.ts'
import type { PlanTables } from '../tables.ts'

const MOST_CHARS = 2_000_000
const MOST_FOUND = 50
const BEFORE_MATCH = 30
const EXCERPT_CHARS = 140

const db = queryBuilder<PlanTables & ProjectTables>()
const liveOutputs = db
  .selectFrom('outputs')
  .innerJoin('projects', 'projects.id', 'outputs.projectId')
  .leftJoin('outputTexts as texts', (join) =>
    join.onRef('texts.projectId', '=', 'outputs.projectId').onRef('texts.path', '=', 'outputs.path'),
  )
  .where('retired', '=', 0)
  .where('trashedAt', 'is', null)

/** Brings the texts up to date, of these projects or of all, and gives each output with the hash of its content. */
export async function refreshTexts(
  { store, workspace }: PlanServices,
  projectIds?: string[],
): Promise<{ projectId: string; path: string; hash: string }[]> {
  const wanted = projectIds ? liveOutputs.where('outputs.projectId', 'in', projectIds) : liveOutputs
  const outputs = []
  for (const row of store.all(wanted.select(['outputs.projectId', 'outputs.path', 'texts.stamp', 'texts.hash']))) {
    const { projectId, path } = row
    const stamp = workspace.stamp(projectId, path)
    if (stamp !== row.stamp) {
      // A file that cannot be read is still found by its name, and compared by its bytes.
      const text = kindOf(path) === 'picture' ? '' : await workspace.readText(projectId, path).catch(() => '')
      const hash = (row.hash = text ? hashOf(text) : workspace.hash(projectId, path))
      store.write(() => {
        // The project may have been deleted while the file was read.
        if (store.get(liveOutputs.select('id').where('id', '=', projectId)))
          store.run(
            db.replaceInto('outputTexts').values({ projectId, path, stamp, hash, text: startOf(text, MOST_CHARS) }),
          )
      })
    }
    if (stamp) outputs.push({ projectId, path, hash: row.hash ?? '' })
  }
  return outputs
}

export function textOfOutput({ store }: PlanServices, projectId: string, path: string): string {
  const ofOutput = liveOutputs.where('outputs.projectId', '=', projectId).where('outputs.path', '=', path)
  return store.get(ofOutput.select('text'))?.text ?? ''
}

/** Finds the outputs that have every word of the query in their name or their text, newest first. */
export function outputSearch(services: PlanServices): (query: string) => Promise<MethodResult<'outputs.search'>> {
  // Each key that is typed is a search, and they all wait for the same reading.
  let refreshing: Promise<unknown> | undefined
  return async (query) => {
    await (refreshing ??= refreshTexts(services).finally(() => (refreshing = undefined)))
    const phrase = folded(oneLine(query))
    const words = phrase.split(' ')
    const has = (word: string) =>
      sql<boolean>`(contains(outputs.path, ${word}) or contains(coalesce(text, ''), ${word}))`
    const found = liveOutputs
      .select(['outputs.projectId', 'title as projectTitle', 'outputs.path', 'text'])
      .where((eb) => eb.and(words.map(has)))
      .orderBy(sql`contains(outputs.path, ${phrase})`, 'desc')
      .orderBy(sql`outputs.rowid`, 'desc')
      .limit(MOST_FOUND)
    return services.store.all(found).map(({ text, ...output }) => {
      const isByName = words.every((word) => folded(output.path).includes(word))
      return isByName ? output : { ...output, excerpt: excerptOf(text ?? '', [phrase, ...words]) }
    })
  }
}

/** The line that matches, from a little before the match. */
function excerptOf(text: string, wanted: string[]): string {
  const lower = folded(text)
  const at = wanted.map((part) => lower.indexOf(part)).find((index) => index !== -1) ?? 0
  const lineStart = text.lastIndexOf('\n', at) + 1
  const before = text.slice(Math.max(lineStart, at - BEFORE_MATCH), at)
  const [after] = text.slice(at, at + EXCERPT_CHARS).split('\n', 1)
  const shown = (at - lineStart > BEFORE_MATCH ? before.replace(/^\S*\s?/, '…') : before) + after
  return oneLine(shown.replaceAll(/^#+|\*/g, '').replaceAll('|', ' ')).toWellFormed()
}
