import { MusterError } from '../../contract/errors.ts'
import { formatUsd } from '../../contract/format.ts'
import type { Receipt } from '../../contract/outputs.ts'
import { type Project, type ProjectSummary, UNDER_WAY } from '../../contract/projects.ts'
import { readDocument } from '../../documents/documents.ts'
import type { Engine } from '../../engine.ts'
import { page } from '../../tools/page.ts'

const MOST_LISTED = 50
const PAGE_CHARS = 40_000

interface OutputName {
  projectId: string
  path: string
}

/** The calling agent may run on a hosted model, so it learns nothing of a project that must stay on this computer. */
async function sharedProject({ call }: Engine, projectId: string): Promise<Project> {
  const project = await call('projects.get', { projectId })
  if (project.localOnly) throw new MusterError('forbidden', 'This project is local only, so only the user can open it.')
  return project
}

const isMoving = ({ status, hold }: ProjectSummary): boolean => UNDER_WAY.includes(status) && hold === null

export async function startProject(
  engine: Engine,
  request: { brief: string; attachments: string[]; budgetUsd?: number },
): Promise<object> {
  const { budgetUsd: allowed } = await engine.call('settings.get', {})
  if ((request.budgetUsd ?? 0) > allowed) {
    throw new MusterError(
      'forbidden',
      `The user allows ${formatUsd(allowed)} for a project, and only they can raise that.`,
    )
  }
  const { id } = await engine.call('projects.create', { ...request, start: true })
  return describeProject(engine, id)
}

export async function followProject(engine: Engine, projectId: string, waitMs: number): Promise<object> {
  const { promise: waited, resolve: stopWaiting } = Promise.withResolvers<void>()
  const timer = setTimeout(stopWaiting, waitMs)
  // Subscribed before the project is read, so that an ending between the two is not missed.
  const unsubscribe = engine.subscribe((events) => {
    const updated = events.flatMap((event) => (event.type === 'project.updated' ? event.project : []))
    if (updated.some((project) => project.id === projectId && !isMoving(project))) stopWaiting()
  })
  try {
    if (isMoving(await sharedProject(engine, projectId))) await waited
  } finally {
    clearTimeout(timer)
    unsubscribe()
  }
  return describeProject(engine, projectId)
}

async function describeProject(engine: Engine, projectId: string): Promise<object> {
  const { title, status, outcome, hold, problem, tasksDone, tasksTotal, costUsd, budgetUsd, folder } =
    await sharedProject(engine, projectId)
  const outputs = await engine.call('outputs.list', { projectId })
  const signals = await engine.call('signals.list', { projectId })
  return {
    projectId,
    title,
    status,
    outcome,
    hold,
    problem,
    tasksDone,
    tasksTotal,
    costUsd,
    budgetUsd,
    folder,
    outputs: outputs.map(({ path, verdict }) => ({ path, verdict })),
    waitsForUser: signals.map(({ question }) => question),
  }
}

export async function listProjects({ call }: Engine): Promise<object[]> {
  const newest = (await call('projects.list', {})).toSorted((a, b) => b.createdAt - a.createdAt).slice(0, MOST_LISTED)
  const projects = await Promise.all(newest.map(({ id }) => call('projects.get', { projectId: id })))
  return projects.flatMap(({ id, title, status, hold, localOnly }) =>
    localOnly ? [] : { projectId: id, title, status, hold },
  )
}

export async function readReceipt(engine: Engine, { projectId, path }: OutputName): Promise<Receipt> {
  await sharedProject(engine, projectId)
  return engine.call('outputs.receipt', { projectId, path })
}

export async function readOutput(
  engine: Engine,
  { offset = 0, ...name }: OutputName & { offset?: number },
): Promise<string> {
  // Only an output has a receipt, so the user's attached files stay out of reach.
  const { path } = await readReceipt(engine, name)
  const file = await engine.call('files.locate', { projectId: name.projectId, path })
  return page((await readDocument(file, path)).text, offset, PAGE_CHARS)
}
