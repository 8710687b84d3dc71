// Duplicate and Run again: both make a new project from an earlier one.
import { existsSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { againMethods, type AgainRequest, seriesTitle } from '../../contract/again.ts'
import { MusterError } from '../../contract/errors.ts'
import { clip, formatMinute } from '../../contract/format.ts'
import type { Plan } from '../../contract/plan-file.ts'
import type { Direction, Project } from '../../contract/projects.ts'
import { copyTeam } from '../../crews/agents.ts'
import { addDirection, listDirections } from '../../projects/directions.ts'
import { getProject, liveProjectRow, projectRow, updateProject } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { listSome } from '../../prompts/sections.ts'
import { newId } from '../../store/ids.ts'
import { toFlag } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { noteUrls } from '../../tools/web/known-urls.ts'
import { copyLook } from '../../workspace/look.ts'
import { dropUpload } from '../../workspace/staging.ts'
import type { Attached } from '../../workspace/types.ts'
import { noModel } from '../attempt/task-job.ts'
import { gatherProject } from '../create.ts'
import { listOutputs } from '../delivery/outputs.ts'
import { LAST_RUN } from '../format/expand.ts'
import { adoptPlan } from '../planning/planner.ts'
import { beginPlanning, beginRun } from '../run/start.ts'
import { staff } from '../run/structure.ts'
import type { PlanServices } from '../services.ts'
import { toPlan } from '../task-views.ts'
import { loadGraph, updateTask } from '../tasks.ts'
import { chooseInputs, copyInputs, type Input } from './inputs.ts'
import { type Rename, renameInTask, renamer } from './renaming.ts'

const THIS_RUN = 'this run'

/** What a new project takes over from an earlier one, with the replaced inputs under their new names. */
export interface Inheritance {
  attached: Attached[]
  inputs: Input[]
  plan: Plan | undefined
  instructions: string
  rename: Rename
}

/** Fills the folder `toId` with the inputs. */
export async function inherit(services: PlanServices, request: AgainRequest, toId: string): Promise<Inheritance> {
  const { id: fromId, localOnly, instructions, tasksTotal } = getProject(services, request.projectId)
  const inputs = await chooseInputs(services, fromId, request)
  const { attached, moved } = await copyInputs(services, { fromId, toId, localOnly }, inputs)
  const rename = renamer(moved)
  const plan = tasksTotal > 0 ? toPlan(services.store, fromId) : undefined
  if (plan && moved.size > 0)
    plan.tasks = await Promise.all(plan.tasks.map((task) => renameInTask(task, moved, rename)))
  return { attached, inputs, plan, instructions: rename(instructions), rename }
}

/** The directions that outlast their run. They keep the old files' names, since that is what they were said of. */
export function lastingDirections(store: Store, projectId: string): Direction[] {
  return listDirections(store, projectId).filter(({ kind, about }) => kind !== 'note' || about !== THIS_RUN)
}

export function directionsFor(store: Store, { projectId, forget, note }: AgainRequest): Omit<Direction, 'id'>[] {
  const carried = lastingDirections(store, projectId)
    .filter(({ id }) => !forget.includes(id))
    .map(({ id: _, ...direction }) => ({ ...direction, carried: true as const }))
  return note ? [...carried, { kind: 'note', about: THIS_RUN, text: note, at: Date.now() }] : carried
}

/** Tells the runs of one plan apart. The time is there for two on one day. */
export const datedTitle = (title: string): string => `${clip(seriesTitle(title), 180)} (${formatMinute(Date.now())})`

/** The next run of a project's series, started. `alongside` runs in the transaction that creates it. */
export async function runAgain(
  services: PlanServices,
  request: AgainRequest,
  alongside?: (projectId: string) => void,
): Promise<Project> {
  const { store, models } = services
  const { id: fromId, localOnly, tasksTotal } = liveProjectRow(store, request.projectId)
  const { brief, model } = getProject(services, fromId)
  if (tasksTotal === 0 && !brief) throw new MusterError('conflict', 'This project has no brief and no tasks to run.')
  const main = request.model ?? model ?? models.settings().model
  if (!main) throw noModel()
  if (localOnly) await models.assertLocal(main)

  return copyProject(services, request, true, (projectId, { inputs }) => {
    const seriesId = projectRow(store, fromId).seriesId ?? newId()
    updateProject(store, fromId, { seriesId })
    // It holds the earlier run's outputs and results, so it cannot leave this computer if that run could not.
    updateProject(store, projectId, { seriesId, fresh: toFlag(request.fresh), ...(localOnly && { staysLocal: 1 }) })
    noteUrls(store, projectId, request.note)
    const changes = inputs.flatMap(({ path, change, from }) =>
      change === 'same' ? [] : `${path}: ${change}${change === 'replaced' ? ` by ${basename(from ?? '')}` : ''}`,
    )
    if (changes.length > 0)
      trace(store, projectId, { type: 'message', text: `You changed the inputs.\n\n${listSome(changes, 50)}` })
    store.afterCommit(() => inputs.forEach(({ from }) => from && dropUpload(services.home, from)))
    alongside?.(projectId)
    if (tasksTotal > 0) beginRun(services, projectId)
    else beginPlanning(services, projectId)
  })
}

export function duplicateProject(services: PlanServices, fromId: string, again: boolean): Promise<Project> {
  const request = againMethods['projects.again'].input.parse({ projectId: fromId })
  if (again) return runAgain(services, request)
  return copyProject(services, request, false, (projectId) =>
    staff(services, projectId, loadGraph(services.store, projectId)),
  )
}

function copyProject(
  services: PlanServices,
  request: AgainRequest,
  isNextRun: boolean,
  finish: (projectId: string, inheritance: Inheritance) => void,
): Promise<Project> {
  const { store, toolbox, lifecycle, home } = services
  const from = getProject(services, request.projectId)
  const { id: fromId, mode, tokenCap, concurrency, review, localOnly, allowAgentManagement } = from

  return gatherProject(services, toolbox.repo(fromId), async (toId) => {
    const inheritance = await inherit(services, request, toId)
    const { attached, plan, instructions, rename } = inheritance
    await copyLook(home, fromId, toId)
    const title = rename(from.title)
    return {
      project: {
        mode,
        instructions,
        tokenCap,
        concurrency,
        review,
        localOnly,
        allowAgentManagement,
        brief: rename(from.brief),
        budgetUsd: request.budgetUsd ?? from.budgetUsd,
        model: request.model ?? from.model ?? undefined,
        fastModel: request.fastModel === undefined ? from.fastModel : request.fastModel,
        reviewModel: request.reviewModel === undefined ? from.reviewModel : request.reviewModel,
        title: isNextRun ? datedTitle(title) : `${clip(title, 190)} (copy)`,
        ...(isNextRun && { autoStart: true }),
      },
      plan,
      attached: isNextRun ? [...attached, ...(await copyLastOutputs(services, fromId, toId))] : attached,
      populate(projectId, tasks) {
        const agents = copyTeam(store, fromId, projectId)
        lifecycle.emit('copy', fromId, projectId)
        if (projectRow(store, fromId).staysLocal) updateProject(store, projectId, { staysLocal: 1 })
        for (const direction of isNextRun ? directionsFor(store, request) : [])
          addDirection(store, projectId, direction)
        if (tasks) adoptPlan(services, projectId, tasks)
        const earlier = new Map(loadGraph(store, fromId).map((task) => [task.key, task]))
        for (const task of loadGraph(store, projectId)) {
          const old = earlier.get(task.key)
          const agentId = old?.pinned && agents.get(old.agentId ?? '')
          if (agentId) updateTask(store, task, { agentId, personId: null, pinned: 1 })
        }
        finish(projectId, inheritance)
      },
    }
  })
}

async function copyLastOutputs({ store, workspace }: PlanServices, fromId: string, toId: string): Promise<Attached[]> {
  const folder = `inputs/${LAST_RUN}`
  const outputs = listOutputs(store, fromId).filter(({ path }) => existsSync(join(workspace.folder(fromId), path)))
  for (const { path } of outputs)
    await cp(await workspace.locate(fromId, path), join(workspace.folder(toId), folder, path))
  return outputs.length > 0 ? [{ path: folder, original: '' }] : []
}
