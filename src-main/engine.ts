import { join, resolve } from 'node:path'
import { describeIssues, MusterError, type Reply, toErrorShape } from './contract/errors.ts'
import type { StoredEvent } from './contract/events.ts'
import type { Handlers } from './contract/method.ts'
import { type Call, type MethodName, type Methods, methods } from './contract/methods.ts'
import { agentName } from './crews/agents.ts'
import { crewsFeature } from './crews/feature.ts'
import { clearLeftovers } from './data/erase.ts'
import { dataFeature } from './data/feature.ts'
import type { Runs } from './jobs/queue/dispatcher.ts'
import { createScheduler, type Scheduler } from './jobs/queue/scheduler.ts'
import { memoryFeature } from './memory/feature.ts'
import { modelsFeature } from './models/feature.ts'
import { createModels } from './models/models.ts'
import type { Patience } from './models/retry.ts'
import { takeGateEdits } from './plans/changes/hand-edits.ts'
import { plansFeature } from './plans/feature.ts'
import { taskSummary } from './plans/task-views.ts'
import { presetsFeature } from './presets/feature.ts'
import { playbookDropHandlers } from './presets/playbooks/handlers.ts'
import { projectsFeature } from './projects/feature.ts'
import { projectRow, toSummary } from './projects/projects.ts'
import { traceEvent } from './projects/trace.ts'
import { routinesFeature } from './routines/feature.ts'
import { signalsFeature } from './signals/feature.ts'
import { type Core, createLifecycle, type Feature, type Moments } from './store/core.ts'
import { Feed } from './store/feed.ts'
import { logError, readLog } from './store/log.ts'
import { openStore } from './store/open.ts'
import type { Change, Store } from './store/store.ts'
import { sentInChats } from './teams/chats/sent.ts'
import { teamsFeature } from './teams/feature.ts'
import { toolsFeature } from './tools/feature.ts'
import { createToolbox } from './tools/toolbox.ts'
import type { RenderPage } from './tools/web/scripted-page.ts'
import { workFeature } from './work/feature.ts'
import { workspaceFeature } from './workspace/feature.ts'
import { languagesFeature } from './workspace/languages.ts'
import { createWorkspace } from './workspace/workspace.ts'

export interface EngineOptions extends Pick<Core, 'home' | 'env'> {
  runs: Runs
  /** Only the desktop has a browser for pages that need JavaScript. */
  renderPage?: RenderPage
  /** Shorter waits, for tests. */
  patience?: Partial<Patience>
}

export interface Engine extends Pick<Scheduler, 'idle' | 'onBusy'> {
  /** Throws `MusterError`. */
  call: Call
  /** `call` for a name and an input that come from outside. It never rejects. */
  reply: (name: string, input: unknown) => Promise<Reply>
  subscribe: Feed['subscribe']
  /** Pauses this process's runs. Calls in flight get `graceMs` to finish; calling it again can shorten that. */
  close: (options?: { graceMs?: number }) => Promise<void>
}

/** Opens the data folder, reaps what dead processes left, and starts running jobs. */
export async function openEngine({ env, runs, ...options }: EngineOptions): Promise<Engine> {
  const home = resolve(options.home)
  const store = await openStore(join(home, 'muster.db'))
  const feed = new Feed(store, (change, seq) => describe(store, change, seq))
  const core: Core = { store, home, env, lifecycle: createLifecycle(), live: (event) => feed.live(event) }

  const workspace = createWorkspace(core)
  const models = createModels(core, options.patience)
  const toolbox = createToolbox({ ...core, workspace, renderPage: options.renderPage })
  const jobServices = { ...core, models, toolbox, agentName: (id: string) => agentName(store, id) }
  const scheduler = createScheduler(jobServices, runs)
  const services = { ...jobServices, workspace, jobs: scheduler.jobs, settings: models.settings }

  const routines = routinesFeature({ ...services, call: dispatch as Call }, runs === 'all')

  // In the order of the layers, which is the order in which they hear of a moment.
  const features = [
    projectsFeature(services),
    signalsFeature({
      ...services,
      takeFiles: (projectId, paths) => call('files.attach', { projectId, paths }),
      takeEdits: (signal, answer) => takeGateEdits(services, signal, answer),
    }),
    workspaceFeature(services),
    languagesFeature({ ...core, http: models.http }),
    modelsFeature(services),
    toolsFeature(services),
    { handlers: {}, on: scheduler.on },
    crewsFeature(services),
    memoryFeature({ store, sentInChats: (projectId) => sentInChats(store, projectId) }),
    plansFeature(services),
    teamsFeature(services),
    presetsFeature(services),
    { handlers: playbookDropHandlers(core) },
    routines,
    workFeature(services),
    dataFeature({ ...services, idle: scheduler.idle }),
    { handlers: { 'log.read': () => readLog(home) } },
  ] as const
  const handlers: Handlers<Methods> = allHandlers(features)
  for (const { on = {} } of features as readonly Feature<unknown>[]) {
    for (const [moment, listener] of Object.entries(on)) core.lifecycle.on(moment as keyof Moments, listener as never)
  }

  async function dispatch(name: string, input: unknown): Promise<unknown> {
    if (!Object.hasOwn(methods, name)) throw new MusterError('not_found', `There is no method "${name}".`)
    const parsed = methods[name as MethodName].input.safeParse(input ?? {})
    if (!parsed.success) throw new MusterError('invalid', `${describeIssues(parsed.error)}.`)
    try {
      return await handlers[name as MethodName](parsed.data as never)
    } catch (error) {
      logError(home, `method ${name}`, error)
      throw error
    }
  }
  const call = dispatch as Call

  let closed: Promise<void> | undefined
  async function release(): Promise<void> {
    for (const feature of (features as readonly Feature<unknown>[]).toReversed()) await feature.close?.()
    feed.close()
    store.sqlite.close()
  }

  // A command gives its price only with a project that it starts or continues.
  if (runs === 'all') models.adoptPrice()
  await clearLeftovers(core)
  await scheduler.start(() => feed.schedule())
  return {
    call,
    reply: (name, input) =>
      dispatch(name, input).then(
        (value) => ({ ok: true, value: value ?? null }),
        (error: unknown) => ({ ok: false, error: toErrorShape(error) }),
      ),
    subscribe: feed.subscribe,
    async idle(projectId) {
      await scheduler.idle(projectId)
      feed.flush()
    },
    onBusy: scheduler.onBusy,
    close({ graceMs = 0 } = {}) {
      // The routines stop first, or they would continue the runs that closing pauses.
      routines.stop()
      return closed ?? scheduler.stop(graceMs).finally(() => (closed ??= release()))
    },
  }
}

type Merged<List> = List extends readonly [{ handlers: infer First }, ...infer Rest] ? First & Merged<Rest> : unknown

/** Typed as the intersection, so that a method without a handler does not compile. */
function allHandlers<List extends readonly Feature<object>[]>(features: List): Merged<List> {
  return Object.assign({}, ...features.map(({ handlers }) => handlers)) as Merged<List>
}

function describe(store: Store, [topic, projectId, ref]: Change, seq: number): StoredEvent | undefined {
  if (topic !== 'project' && topic !== 'task' && topic !== 'trace')
    return { seq, type: 'changed', topic, projectId, ref }
  if (projectId === null) return undefined
  if (topic === 'project') {
    const row = projectRow(store, projectId)
    return row.hidden ? undefined : { seq, type: 'project.updated', project: toSummary(row) }
  }
  if (topic === 'task') {
    const task = taskSummary(store, { projectId, key: ref ?? '' })
    return task && { seq, type: 'task.updated', projectId, task }
  }
  const event = traceEvent(store, Number(ref))
  return event && { seq, type: 'trace', projectId, event }
}
