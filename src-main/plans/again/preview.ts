import type { AgainPreview, AgainRequest, InputChange } from '../../contract/again.ts'
import { explain, MusterError } from '../../contract/errors.ts'
import { notesFor } from '../../memory/notes.ts'
import { listPlaybooks } from '../../memory/playbooks.ts'
import { getProject, liveProjectRow } from '../../projects/projects.ts'
import { fromJson } from '../../store/query.ts'
import { withTrialProject } from '../../workspace/removal.ts'
import { modelOfTask } from '../attempt/other-models.ts'
import { filesForTask } from '../attempt/task-files.ts'
import { eachMatcher, expandTasks, type NewTask } from '../format/expand.ts'
import { inOrder } from '../format/graph.ts'
import { type ForecastTask, forecast } from '../run/preview.ts'
import { define } from '../run/structure.ts'
import type { PlanServices } from '../services.ts'
import type { Footprint } from '../tables.ts'
import { loadGraph } from '../tasks.ts'
import { folderHash } from './footprint.ts'
import { chooseInputs } from './inputs.ts'
import { directionsFor, type Inheritance, inherit, lastingDirections } from './next-run.ts'
import { findReusable, hashBasis, type Reusable } from './reuse.ts'

type Forecast = Omit<AgainPreview, 'directions'>
type Planned = ReturnType<typeof define> & ForecastTask & { key: string; isPersons: boolean }

/** Gathers the inputs exactly as the run would, in a folder that is removed again. */
export async function previewAgain(services: PlanServices, request: AgainRequest): Promise<AgainPreview> {
  const { store, home } = services
  const inputs = await chooseInputs(services, liveProjectRow(store, request.projectId).id, request)
  const directions = lastingDirections(store, request.projectId)
  // The inputs are listed all the same, since changing them is how the user mends it.
  function refused(error: unknown): Forecast {
    if (!(error instanceof MusterError)) throw error
    const listed = inputs.map(({ path, change, from, isFolder }) => ({ path, change, from, isFolder }))
    return { problem: explain(error), inputs: listed, cost: null, models: [], reuse: [], run: [], reusable: 0 }
  }
  return withTrialProject(home, async (id) => ({
    ...(await previewIn(services, request, id).catch(refused)),
    directions,
  }))
}

async function previewIn(services: PlanServices, request: AgainRequest, folderId: string): Promise<Forecast> {
  const { workspace } = services
  const { projectId } = request
  const inheritance = await inherit(services, request, folderId)
  const tasks = planned(services, projectId, await expandTasks(workspace, folderId, inheritance.plan?.tasks ?? []))
  const reused = request.fresh
    ? new Map<string, Reusable>()
    : await foresee(services, request, folderId, inheritance, tasks)
  const open = tasks.filter(({ key }) => !reused.has(key))
  const paidFor = new Set([...reused.values()].flatMap(({ made }) => Object.keys(made.read)))
  const files = (await workspace.list(folderId, 'inputs')).filter(({ path }) => !paidFor.has(path))
  const byAgents = open.filter(({ isPersons }) => !isPersons)
  return {
    ...(await forecast(services, projectId, byAgents, { ...request, files })),
    inputs: await describeInputs(services, projectId, folderId, inheritance),
    problem: null,
    reuse: tasks.filter(({ key }) => reused.has(key)).map(({ title }) => title),
    run: open.map(({ title }) => title),
    reusable: tasks.filter(({ reuse }) => reuse).length,
  }
}

/** Each task is expected to go to whoever had it, or another copy of it, in the earlier run. */
function planned({ store }: PlanServices, projectId: string, tasks: NewTask[]): Planned[] {
  const graph = loadGraph(store, projectId)
  const earlier = new Map([
    ...graph.map((task) => [fromJson(task.template)?.key ?? task.key, task] as const),
    ...graph.map((task) => [task.key, task] as const),
  ])
  const inner = new Set(tasks.flatMap(({ dependsOn }) => dependsOn))
  return tasks.map((task) => {
    const { key, dependsOn } = task
    const { agentId = null, personId = null } = earlier.get(key) ?? earlier.get(task.template?.key ?? '') ?? {}
    return { ...define(task), key, dependsOn, agentId, isPersons: personId !== null, rank: Number(inner.has(key)) }
  })
}

/** The results that will be reused for certain. A task that runs may give its old result, and then more are. */
async function foresee(
  services: PlanServices,
  request: AgainRequest,
  folderId: string,
  { instructions }: Inheritance,
  tasks: Planned[],
): Promise<Map<string, Reusable>> {
  const { store, workspace } = services
  const { projectId, fastModel } = request
  const run = liveProjectRow(store, projectId)
  const main = request.model ?? getProject(services, projectId).model
  const directions = [...notesFor(store, projectId), ...directionsFor(store, request)]
  const playbooks = listPlaybooks(store)
  const reused = new Map<string, Reusable>()
  const expected: Footprint['wrote'] = {}
  for (const task of inOrder(tasks)) {
    const { key, agentId, dependsOn } = task
    if (!main || !task.reuse || task.isPersons || !dependsOn.every((other) => reused.has(other))) continue
    const results = dependsOn.flatMap((other) => reused.get(other) ?? [])
    const sight = { room: 0, hasDependencies: results.length > 0 }
    const { files } = await filesForTask(workspace, { ...task, projectId: folderId }, sight)
    const model =
      (await modelOfTask(services, { projectId, agentId, isFast: task.model === 'fast' }, fastModel)) ?? main
    const basis = hashBasis(store, {
      task,
      isLeaf: task.rank === 0,
      instructions,
      directions,
      playbooks,
      model,
      results,
      files,
    })
    const found = await findReusable(services, { run, key, basis, folderId, expected })
    if (!found) continue
    reused.set(key, found)
    Object.assign(expected, found.made.wrote)
  }
  return reused
}

async function describeInputs(
  { workspace }: PlanServices,
  projectId: string,
  folderId: string,
  { inputs, plan }: Inheritance,
): Promise<InputChange[]> {
  const tasks = plan?.tasks ?? []
  const patterns = await Promise.all(tasks.flatMap(({ each }) => (each ? eachMatcher(each) : [])))
  const described: InputChange[] = []
  for (const { path, change, from, isFolder, mayReplace } of inputs) {
    const mayDiffer = change === 'same' && from !== null
    const differs =
      mayDiffer && (await folderHash(workspace, projectId, path)) !== (await folderHash(workspace, folderId, path))
    // One more file for a task that runs for each is plainly an addition.
    const isUnclear = mayReplace && !patterns.some((matches) => matches(path))
    described.push({ path, from, isFolder, change: differs ? 'changed' : change, ...(isUnclear && { mayReplace }) })
  }
  return described
}
