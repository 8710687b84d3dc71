import { statSync } from 'node:fs'
import { mkdir, rename } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import Sqlite, { type Database } from 'better-sqlite3'
import { z } from 'zod'
import { migrations } from '../../../migrations/index.ts'
import { ME } from '../../contract/crews.ts'
import { isDiskFull, MusterError } from '../../contract/errors.ts'
import { projectOptions, UNDER_WAY } from '../../contract/projects.ts'
import { listAgents } from '../../crews/agents.ts'
import { personNamed } from '../../crews/directory/people.ts'
import { unfinishedJobs } from '../../jobs/queue/queue.ts'
import { connectionIds } from '../../models/connections/connections.ts'
import { listOutputs } from '../../plans/delivery/outputs.ts'
import type { PlanServices } from '../../plans/services.ts'
import { listTasks, toPlan } from '../../plans/task-views.ts'
import { getProject, projectFolder, projectRow, setOptions, updateProject } from '../../projects/projects.ts'
import { openSignals } from '../../signals/signals.ts'
import { newId } from '../../store/ids.ts'
import { openStore } from '../../store/open.ts'
import { privateFolder } from '../../workspace/folder.ts'
import { readLook } from '../../workspace/look.ts'
import { withNewProject } from '../../workspace/removal.ts'
import { dropUpload, withScratch } from '../../workspace/staging.ts'
import { damaged, DATABASE, FILES, isPlainPath, PRIVATE, unpack } from './pack.ts'
import { copyRenamed, exportedTables, holdsNumber, ownIds, stripRights, unsetModels, withAttached } from './rows.ts'

const IMPORTED = 'The project was exported before this had finished.'
/** Far above any real number of a job, and far below where sums of them stop being exact. */
const HIGHEST_NUMBER = 2 ** 40

/** What lists of all projects rely on. */
const listable = z.object({
  ...projectOptions.pick({ title: true, budgetUsd: true, tokenCap: true, concurrency: true, due: true }).shape,
  status: z.enum([...UNDER_WAY, 'draft', 'done', 'failed', 'cancelled']),
  mode: z.enum(['agents', 'chat']),
  verdict: z.enum(['passed', 'changes', 'unverified', 'unreviewed']).nullable(),
  spentUsd: z.number().min(-1e-6),
  ceilingUsd: z.number().min(-1e-6),
  tokens: z.number().min(0),
})

interface Contents {
  projectId: string
  ids: string[]
  people: { id: string; name: string }[]
}

/** An archive comes from elsewhere, so nothing in it is believed. Gives the new project's id. */
export async function importProject(services: PlanServices, file: string): Promise<string> {
  const { home, store } = services
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new MusterError('not_found', `There is no file ${file}.`, 'Check the path.')
  const refuse = (error: unknown): never => {
    throw isDiskFull(error) || (error instanceof MusterError && error.code === 'conflict') ? error : damaged(file)
  }
  return withScratch(home, async (scratch) => {
    await unpack(file, scratch)
    const database = join(scratch, DATABASE)
    const contents = await prepareDatabase(database, connectionIds(services)).catch(refuse)
    const imported = await withNewProject(home, async (id) => {
      await moveFolder(join(scratch, FILES), projectFolder(home, id))
      for (const name of PRIVATE) await moveFolder(join(scratch, name), join(privateFolder(home, id), name))
      withAttached(store.sqlite, database, () => store.write(() => addRows(services, id, contents)))
    }).catch(refuse)
    dropUpload(home, file)
    return imported
  })
}

async function moveFolder(from: string, to: string): Promise<void> {
  for (const folder of [from, dirname(to)]) await mkdir(folder, { recursive: true })
  await rename(from, to)
}

const schemaOf = (sqlite: Database): string =>
  sqlite.prepare('select sql from sqlite_schema order by name').pluck().all().join(';').replaceAll(/[\s"]/g, '')

/** The schema must be exactly the one that Muster had at that version, so no trigger or view of a stranger's ever runs. */
async function assertOwnSchema(file: string): Promise<void> {
  const sqlite = new Sqlite(file, { fileMustExist: true })
  try {
    const version = Number(sqlite.pragma('user_version', { simple: true }))
    if (version > migrations.length)
      throw new MusterError(
        'conflict',
        'This archive is from a newer version of Muster.',
        'Update Muster to import it.',
      )
    const { sqlite: blank } = await openStore(`${file}.blank`, migrations.slice(0, version))
    const expected = schemaOf(blank)
    blank.close()
    if (schemaOf(sqlite) !== expected || sqlite.pragma('integrity_check', { simple: true }) !== 'ok')
      throw new Error('The database is not sound.')
  } finally {
    sqlite.close()
  }
}

/** Checks the archive's database, migrates it and strips it. */
async function prepareDatabase(file: string, connections: string[]): Promise<Contents> {
  await assertOwnSchema(file)
  const { sqlite } = await openStore(file)
  try {
    const values = (query: string): unknown[] => sqlite.prepare(query).pluck().all()
    stripRights(sqlite)
    unsetModels(sqlite, (connectionId) => !connections.includes(connectionId))
    z.array(z.never()).parse(sqlite.pragma('foreign_key_check'))
    for (const table of exportedTables(sqlite)) {
      for (const column of table.columns) {
        const of = (what: string): unknown[] => values(`select distinct ${what} from "${table.name}"`)
        if (column === 'path') z.array(z.string().refine(isPlainPath)).parse(of(column))
        if (holdsNumber(table, column))
          z.array(z.int().max(HIGHEST_NUMBER).nullable()).parse(of(`max(abs("${column}"))`))
      }
    }
    const [projectId] = z.tuple([z.string()]).parse(values('select id from projects'))
    return {
      projectId,
      ids: z.array(z.string().regex(/^[0-9a-z]{10}$/)).parse(ownIds(sqlite)),
      people: sqlite
        .prepare<[], Contents['people'][number]>('select * from people where id in (select personId from tasks)')
        .all(),
    }
  } finally {
    sqlite.close()
  }
}

function addRows(services: PlanServices, id: string, { projectId, ids, people }: Contents): void {
  const { store, home, models } = services
  const renamed = new Map(ids.map((old) => [old, old === projectId ? id : newId()]))
  for (const person of people) if (person.id !== ME) renamed.set(person.id, personNamed(store, person.name).id)
  copyRenamed(store.sqlite, projectId, renamed)
  if (projectRow(store, id).model === null) setOptions(store, id, { model: models.settings().model ?? undefined })
  bringToRest(services, id)
  for (const topic of ['project', 'signals', 'tasks'] as const) store.changed(topic, id)
  // Rows that these cannot read would break the lists of all projects, so they end the import here.
  listable.parse(projectRow(store, id))
  for (const read of [listTasks, toPlan, listOutputs, listAgents, openSignals]) read(store, id)
  getProject(services, id)
  readLook(home, id)
}

/** Nothing may start by itself. A job that waited for an answer asks again once the user continues. */
function bringToRest({ store, jobs }: PlanServices, id: string): void {
  const unfinished = unfinishedJobs(store, id)
  const waits = openSignals(store, id).some(({ jobId }) => jobId === null)
  const isMoving = unfinished.some(({ lane }) => lane === 'graph') || !waits
  if (isMoving && UNDER_WAY.includes(projectRow(store, id).status)) updateProject(store, id, { paused: 1 })
  for (const job of unfinished) {
    jobs.stop(job.id, 'interrupted', IMPORTED)
    if (job.lane === 'graph') jobs.resume(job.id)
  }
  jobs.halt(id, IMPORTED)
  jobs.dispatch(id)
}
