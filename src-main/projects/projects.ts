import { join } from 'node:path'
import { sql, type Updateable } from 'kysely'
import { MusterError } from '../contract/errors.ts'
import { outcomeOf } from '../contract/outcome.ts'
import {
  type Project,
  type ProjectMode,
  type ProjectOptions,
  type ProjectSummary,
  UNDER_WAY,
} from '../contract/projects.ts'
import { type Settings, withMainModel } from '../contract/settings.ts'
import type { Core } from '../store/core.ts'
import { newId } from '../store/ids.ts'
import { storeChoice, withPrice } from '../store/prices.ts'
import { fromJson, prepare, queryBuilder, toFlag } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import type { ProjectRow, ProjectTables } from './tables.ts'

const db = queryBuilder<ProjectTables>()
const projectById = prepare((p: { id: string }) => db.selectFrom('projects').selectAll().where('id', '=', p.id))
const briefById = prepare((p: { id: string }) =>
  db.selectFrom('briefs').select(['brief', 'instructions']).where('projectId', '=', p.id),
)

export function projectRow(store: Store, id: string): ProjectRow {
  const row = store.get(projectById({ id }))
  if (!row) throw new MusterError('not_found', `There is no project "${id}".`, 'Look it up in the list of projects.')
  return row
}

/** The row of a project that may be changed. */
export function liveProjectRow(store: Store, id: string): ProjectRow {
  const row = projectRow(store, id)
  if (row.trashedAt !== null) throw new MusterError('conflict', `"${row.title}" is in the trash.`, 'Restore it first.')
  return row
}

export function readBrief(store: Store, id: string): { brief: string; instructions: string } {
  return store.get(briefById({ id })) ?? { brief: '', instructions: '' }
}

export function projectFolder(home: string, id: string, trashed = false): string {
  return join(home, 'workspace', trashed ? 'trash' : 'projects', id)
}

export interface NewProject extends ProjectOptions {
  id?: string
  title: string
  mode: ProjectMode
  brief?: string
  autoStart?: boolean
  hidden?: boolean
}

/** Adds a draft. What `project` leaves out comes from `settings`. */
export function insertProject(store: Store, settings: Settings, project: NewProject): string {
  const id = project.id ?? newId()
  store.write(() => {
    store.run(
      db.insertInto('projects').values({
        id,
        title: project.title,
        mode: project.mode,
        budgetUsd: settings.budgetUsd,
        tokenCap: settings.tokenCap,
        concurrency: settings.concurrency,
        review: toFlag(settings.review),
        autoStart: toFlag(project.autoStart ?? settings.autoStart),
        hidden: toFlag(project.hidden ?? false),
        createdAt: Date.now(),
      }),
    )
    store.run(db.insertInto('briefs').values({ projectId: id, brief: project.brief ?? '', instructions: '' }))
    const { model, fastModel, reviewModel } = withMainModel(settings, project.model ?? settings.model)
    setOptions(store, id, {
      ...project,
      model: model ?? undefined,
      fastModel: project.fastModel === undefined ? fastModel : project.fastModel,
      reviewModel: project.reviewModel === undefined ? reviewModel : project.reviewModel,
    })
  })
  return id
}

export function setOptions(store: Store, id: string, options: ProjectOptions): void {
  const { title, budgetUsd, tokenCap, concurrency, due, model, fastModel, reviewModel, instructions } = options
  const flag = (value: boolean | undefined): 0 | 1 | undefined => (value === undefined ? undefined : toFlag(value))
  if (options.localOnly === false && projectRow(store, id).staysLocal) {
    throw new MusterError(
      'forbidden',
      'This project holds work of another local-only project, so it stays local only.',
      'To use a hosted model, start a new project without that work.',
    )
  }
  if (instructions !== undefined) store.run(db.updateTable('briefs').set({ instructions }).where('projectId', '=', id))
  updateProject(store, id, {
    title,
    budgetUsd,
    tokenCap,
    concurrency,
    due,
    model: model && storeChoice(store, model),
    fastModel: fastModel && storeChoice(store, fastModel),
    reviewModel: reviewModel && storeChoice(store, reviewModel),
    review: flag(options.review),
    localOnly: flag(options.localOnly),
    allowAgentManagement: flag(options.allowAgentManagement),
  })
}

/** Any of a project's columns but its status, which changes only by a transition. */
export type ProjectPatch = Omit<Updateable<ProjectTables['projects']>, 'status'> & { status?: never }

export function updateProject(store: Store, id: string, patch: ProjectPatch): void {
  writeProject(store, id, patch)
}

/** Only `plans/run/transitions.ts` may import this, since it also writes the status. */
export function writeProject(store: Store, id: string, patch: Updateable<ProjectTables['projects']>): void {
  if (Object.values(patch).some((value) => value !== undefined)) {
    store.run(db.updateTable('projects').set(patch).where('id', '=', id))
  }
  store.changed('project', id)
}

/** A plan that waits for Start is cancelled too, unless `keepDraft`. */
export function cancelProject({ store, lifecycle }: Core, id: string, { keepDraft = false } = {}): void {
  const { status, tasksTotal } = liveProjectRow(store, id)
  const endsRun = UNDER_WAY.includes(status) || (status === 'draft' && tasksTotal > 0 && !keepDraft)
  lifecycle.emit('cancel', id, endsRun)
}

export function listProjects(store: Store, trashed: boolean): ProjectSummary[] {
  const query = db
    .selectFrom('projects')
    .selectAll()
    .where('hidden', '=', 0)
    .where('trashedAt', trashed ? 'is not' : 'is', null)
    .orderBy(sql`rowid`, 'desc')
  return store.all(query).map(toSummary)
}

export function toSummary(row: ProjectRow): ProjectSummary {
  return {
    id: row.id,
    title: row.title,
    mode: row.mode,
    status: row.status,
    hold: row.hold,
    problem: row.problem,
    verdict: row.verdict,
    outcome: outcomeOf(row),
    tasksDone: row.tasksDone,
    tasksTotal: row.tasksTotal,
    // Rounding drops the noise that sums of binary fractions gather.
    costUsd: row.unpricedCalls > 0 ? null : Number(row.spentUsd.toFixed(10)),
    costEstimated: row.estimatedCalls > 0,
    tokens: row.tokens,
    budgetUsd: row.budgetUsd,
    due: row.due,
    createdAt: row.createdAt,
    startedAt: row.startedAt,
    finishedAt: row.finishedAt,
    trashed: row.trashedAt !== null,
    seriesId: row.seriesId,
  }
}

export function getProject({ store, home }: Pick<Core, 'store' | 'home'>, id: string): Project {
  const row = projectRow(store, id)
  return {
    ...toSummary(row),
    ...readBrief(store, id),
    folder: projectFolder(home, id, row.trashedAt !== null),
    model: row.model && withPrice(store, fromJson(row.model)),
    fastModel: row.fastModel && withPrice(store, fromJson(row.fastModel)),
    reviewModel: row.reviewModel && withPrice(store, fromJson(row.reviewModel)),
    tokenCap: row.tokenCap,
    concurrency: row.concurrency,
    review: row.review === 1,
    localOnly: row.localOnly === 1,
    allowAgentManagement: row.allowAgentManagement === 1,
    failedRevision: fromJson(row.failedRevision),
  }
}
