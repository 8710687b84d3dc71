import { MusterError } from '../contract/errors.ts'
import { clip } from '../contract/format.ts'
import { type Playbook, PLAYBOOK_LIMITS, type PlaybookSummary } from '../contract/memory.ts'
import { prepare, queryBuilder } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import { hashOf } from '../workspace/history/history.ts'
import type { MemoryTables } from './tables.ts'

export type PlaybookFile = Omit<MemoryTables['playbookFiles'], 'playbook'>

export interface WholePlaybook extends Omit<Playbook, 'files'> {
  files: PlaybookFile[]
}

const db = queryBuilder<MemoryTables>()
const summaries = prepare((_: object) =>
  db.selectFrom('playbooks').select(['name', 'description', 'hash']).orderBy('name'),
)
const filesOf = (name: string) => db.selectFrom('playbookFiles').where('playbook', '=', name).orderBy('path')

export const listPlaybooks = (store: Store): (PlaybookSummary & { hash: string })[] => store.all(summaries({}))

export function getPlaybook(store: Store, wanted: string): Playbook & { hash: string } {
  const row = store.get(db.selectFrom('playbooks').selectAll().where('name', '=', wanted.toLowerCase()))
  if (row) return { ...row, files: store.all(filesOf(row.name).select('path')).map(({ path }) => path) }
  const names = listPlaybooks(store).map(({ name }) => name)
  throw new MusterError(
    'not_found',
    `There is no playbook "${clip(wanted, 80)}".`,
    names.length > 0 ? `These exist: ${names.join(', ')}.` : 'Add one first.',
  )
}

export const playbookFiles = (store: Store, name: string): PlaybookFile[] =>
  store.all(filesOf(name).select(['path', 'content']))

export function hashPlaybook({ name, description, instructions, files }: WholePlaybook): string {
  return hashOf(
    JSON.stringify([name, description, instructions, files.map(({ path, content }) => [path, hashOf(content)])]),
  )
}

/** It takes the place of a playbook with the same name. */
export function savePlaybook(store: Store, playbook: WholePlaybook): void {
  const { files, ...texts } = playbook
  store.run(db.deleteFrom('playbooks').where('name', '=', texts.name))
  if (listPlaybooks(store).length >= PLAYBOOK_LIMITS.kept)
    throw new MusterError('limit', `Muster keeps at most ${PLAYBOOK_LIMITS.kept} playbooks.`, 'Remove some first.')
  store.run(db.insertInto('playbooks').values({ ...texts, hash: hashPlaybook(playbook) }))
  for (const file of files) store.run(db.insertInto('playbookFiles').values({ ...file, playbook: texts.name }))
  store.changed('memory')
}

export function removePlaybook(store: Store, name: string): void {
  store.run(db.deleteFrom('playbooks').where('name', '=', getPlaybook(store, name).name))
  store.changed('memory')
}
