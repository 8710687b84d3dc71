import { z } from 'zod'
import { MusterError } from '../../contract/errors.ts'
import { count } from '../../contract/format.ts'
import { fairShares } from '../../prompts/fair-share.ts'
import { excerpt, joinSections, viaTaskOutput } from '../../prompts/sections.ts'
import { fromJson, queryBuilder, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { authorOf, defineTool, type Tool, type ToolContext, WAIT } from '../../tools/tool.ts'
import { noteResults } from '../delivery/reading.ts'
import { freeKey } from '../run/edits.ts'
import { reconcile } from '../run/progress.ts'
import { insertTask, restructure } from '../run/structure.ts'
import { moveTask } from '../run/transitions.ts'
import type { PlanServices } from '../services.ts'
import type { GraphTask, PlanTables, TaskId, TaskRow } from '../tables.ts'
import { directDependencies, findTask, getTask, loadGraph, setDependencies, updateTask } from '../tasks.ts'

const [PER_TASK, PER_PROJECT] = [25, 100]
/** A task of the plan may add tasks, and those may add tasks once more. */
const DEEPEST = 2
/** What the heading and the cut mark of a result take. */
const RESULT_OVERHEAD = 200

const db = queryBuilder<PlanTables>()
const wantedTask = z.object({
  title: z.string().trim().min(1).max(200),
  instructions: z.string().trim().min(1).max(20_000),
  model: z.enum(['fast']).optional(),
})

/** The copies of an `each` are parts of a job that has been split already, and a reused result brings no tasks with it. */
export function mayAddTasks(store: Store, task: TaskRow): boolean {
  let depth = 0
  for (let at: TaskRow | undefined = task; at?.addedBy && depth < DEEPEST; depth++)
    at = findTask(store, { projectId: task.projectId, key: at.addedBy })
  return task.template === null && !task.reuse && depth < DEEPEST
}

/**
 * The added tasks become dependencies of the task that adds them. Its job is put aside, as after a pause, and once
 * they are cleared it goes on from its journal, where this call is made again and gives their results.
 */
export function addTasksTool(services: PlanServices): Tool {
  const { store, jobs } = services
  return defineTool({
    name: 'add_tasks',
    description:
      'Runs new tasks in parallel and gives their results. Only for many large, separate parts, such as one per company found. They do not see your conversation.',
    input: z.object({ tasks: z.array(wantedTask).min(1).max(PER_TASK) }),
    effect: 'write',
    describe: ({ tasks }) => `Added ${count(tasks.length, 'task')}`,
    run:
      ({ tasks }, context) =>
      () => {
        const { projectId, callKey, jobId, taskKey } = context
        const made = store.get(
          db.selectFrom('additions').select('keys').where('projectId', '=', projectId).where('callKey', '=', callKey),
        )
        if (made) return results(services, fromJson(made.keys), context)
        const keys = add(services, { projectId, key: taskKey ?? '' }, tasks)
        store.run(db.insertInto('additions').values({ projectId, callKey, keys: toJson(keys) }))
        // A job that stayed waiting would keep the run from ending if an added task fails.
        store.beforeCommit(`put aside ${jobId}`, () => jobs.stop(jobId, 'cancelled'))
        return WAIT
      },
  })
}

function add(services: PlanServices, { projectId, key }: TaskId, wanted: z.infer<typeof wantedTask>[]): string[] {
  const { store } = services
  const graph = loadGraph(store, projectId)
  const parent = getTask(store, { projectId, key })
  assertRoom(graph, parent, wanted.length)
  const before = directDependencies(store, parent)
  const siblings = new Set(graph.flatMap((task) => (task.addedBy === key ? task.key : [])))
  // They wait behind the same gates as their parent, and have its agent's tools and approval policy and no more.
  const dependsOn = before.filter((other) => !siblings.has(other))
  const taken = graph.map((task) => ({ key: task.key }))
  const keys = wanted.map((task, index) => {
    const id = { projectId, key: freeKey(taken, task.title) }
    taken.push(id)
    const position = (graph.at(-1)?.position ?? 0) + 1 + index
    insertTask(store, projectId, position, {
      ...task,
      key: id.key,
      role: parent.role,
      skills: fromJson(parent.skills),
      dependsOn,
    })
    updateTask(store, getTask(store, id), { addedBy: key, agentId: parent.agentId, pinned: 1 })
    setDependencies(store, id, dependsOn)
    return id.key
  })
  setDependencies(store, parent, [...before, ...keys])
  restructure(services, projectId)
  moveTask(store, getTask(store, parent), 'awaitAdded')
  reconcile(services, projectId)
  return keys
}

function assertRoom(graph: GraphTask[], parent: TaskRow, wanted: number): void {
  const added = graph.filter(({ addedBy }) => addedBy !== null)
  const own = added.filter(({ addedBy }) => addedBy === parent.key)
  const room = Math.min(PER_TASK - own.length, PER_PROJECT - added.length)
  if (wanted <= room) return
  throw new MusterError(
    'limit',
    `No task was added: there is room for ${room} more (${PER_TASK} per task and ${PER_PROJECT} per project).`,
    'Join parts together, or do them yourself.',
  )
}

function results(services: PlanServices, keys: string[], context: ToolContext): { text: string; summary: string } {
  const { projectId, taskKey, pageChars } = context
  const tasks = keys.flatMap((key) => findTask(services.store, { projectId, key }) ?? [])
  const texts = tasks.map(({ output }) => output ?? '(It was marked done without a result.)')
  const shares = fairShares(
    texts.map(({ length }) => length),
    Math.max(pageChars - tasks.length * RESULT_OVERHEAD, pageChars / 2),
  )
  const cut = tasks.flatMap(({ key }, index) => ((texts[index]?.length ?? 0) > (shares[index] ?? 0) ? key : []))
  if (cut.length > 0) {
    const all = directDependencies(services.store, { projectId, key: taskKey ?? '' })
    noteResults(services, projectId, authorOf(context), {
      keys: all,
      seen: new Set(all.filter((key) => !cut.includes(key))),
    })
  }
  const shown = tasks.map(({ key, title }, index) =>
    joinSections(`## ${title}`, excerpt(texts[index] ?? '', shares[index] ?? 0, viaTaskOutput(key))),
  )
  const removed = keys.length - tasks.length
  return {
    text: joinSections(...shown, removed > 0 && `The user removed ${count(removed, 'task')}. Leave that work out.`),
    summary: `Got the results of ${count(tasks.length, 'added task')}`,
  }
}
