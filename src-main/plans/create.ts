import { existsSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { basename, extname, join } from 'node:path'
import type { z } from 'zod'
import { MusterError } from '../contract/errors.ts'
import { clip } from '../contract/format.ts'
import type { Plan } from '../contract/plan-file.ts'
import type { planMethods } from '../contract/plans.ts'
import { inputsOfAgents } from '../contract/presets.ts'
import type { Project } from '../contract/projects.ts'
import { addTeam, copyTeam } from '../crews/agents.ts'
import { bindCrew } from '../crews/directory/groups.ts'
import { getProject, insertProject, type NewProject } from '../projects/projects.ts'
import { noteUrls } from '../tools/web/known-urls.ts'
import { withNewProject } from '../workspace/removal.ts'
import { withScratch } from '../workspace/staging.ts'
import { noModel } from './attempt/task-job.ts'
import { listOutputs } from './delivery/outputs.ts'
import { expandTasks, LAST_RUN, type NewTask } from './format/expand.ts'
import { fillPlan, fillTeam, resolveInputs } from './format/inputs.ts'
import { checkPlan, parsePlan, readPlanFile } from './format/plan-file.ts'
import { adoptPlan, titleFromBrief } from './planning/planner.ts'
import { beginPlanning, beginRun } from './run/start.ts'
import { staff } from './run/structure.ts'
import type { PlanServices } from './services.ts'
import { toPlan } from './task-views.ts'
import { loadGraph, updateTask } from './tasks.ts'

type Request = z.output<(typeof planMethods)['projects.create']['input']>

interface ProjectSetup {
  project: NewProject
  plan: Plan | undefined
  attachments: string[]
  repo: string | undefined
  /** Runs in the creating transaction, once the row exists. */
  populate: (projectId: string, tasks: NewTask[] | undefined) => void
}

/** The folder is filled first and the rows come last, in one transaction, so a refusal leaves nothing behind. */
export async function setUpProject(
  services: PlanServices,
  { project, plan, attachments, repo, populate }: ProjectSetup,
): Promise<Project> {
  const { store, workspace, toolbox, models } = services
  const settings = models.settings()
  const created = await withNewProject(services.home, async (id) => {
    const attached = await workspace.attach(id, attachments)
    const recordRepo = repo === undefined ? undefined : await toolbox.cloneRepo(id, repo)
    const tasks = plan && (await expandTasks(workspace, id, plan.tasks))
    store.write(() => {
      insertProject(store, settings, { ...project, id })
      workspace.recordAttached(id, attached)
      recordRepo?.()
      populate(id, tasks)
    })
  })
  return getProject(services, created)
}

export async function createProject(services: PlanServices, request: Request): Promise<Project> {
  const { store, models } = services
  const {
    brief: typed,
    plan: given,
    planFile,
    inputs,
    attachments,
    repo,
    team,
    crewId,
    includeDescendants,
    start,
    ...options
  } = request
  const source = planFile === undefined ? (given ?? (typed ? undefined : team?.plan)) : await readPlanFile(planFile)
  if (source === undefined && !typed && !team)
    throw new MusterError('invalid', 'A project needs a brief, a plan or a team.')
  const written = source === undefined ? undefined : parsePlan(source)
  const values = resolveInputs({ inputs: { ...(team && inputsOfAgents(team)), ...written?.inputs } }, inputs)
  const plan = written && checkPlan(fillPlan(written, values))
  const brief = typed ?? plan?.brief ?? ''

  const settings = models.settings()
  const autoStart = start ?? settings.autoStart
  const model = options.model ?? settings.model
  if (!model && (plan ? autoStart : brief)) throw noModel()
  if (model && options.localOnly) await models.assertLocal(model)
  const fallback =
    titleFromBrief(brief) || team?.name || (planFile && basename(planFile, extname(planFile))) || 'Untitled'
  return setUpProject(services, {
    project: { ...options, title: options.title ?? plan?.title ?? fallback, mode: 'agents', brief, autoStart },
    plan,
    attachments,
    repo,
    populate(projectId, tasks) {
      if (team) addTeam(store, projectId, fillTeam(team.agents, values))
      if (crewId) bindCrew(store, projectId, crewId, includeDescendants)
      // The user has handed over this plan, so its addresses are their own.
      if (plan) noteUrls(store, projectId, plan.tasks.map(({ instructions }) => instructions).join('\n'))
      if (tasks) adoptPlan(services, projectId, tasks)
      if (tasks && autoStart) beginRun(services, projectId)
      if (!tasks && brief) beginPlanning(services, projectId)
    },
  })
}

/** Tells the runs of one plan apart. The time is there for two on one day, and takes the place of the last run's. */
function datedTitle(title: string): string {
  const now = new Date().toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' })
  return `${clip(title.replace(/ \(\d{4}-\d\d-\d\d \d\d:\d\d\)$/, ''), 180)} (${now})`
}

export async function duplicateProject(services: PlanServices, fromId: string, again: boolean): Promise<Project> {
  const { store, workspace, toolbox, lifecycle } = services
  const from = getProject(services, fromId)
  const {
    title,
    mode,
    brief,
    instructions,
    budgetUsd,
    tokenCap,
    concurrency,
    review,
    localOnly,
    allowAgentManagement,
  } = from
  const options = { instructions, budgetUsd, tokenCap, concurrency, review, localOnly, allowAgentManagement }
  const earlier = new Map(loadGraph(store, fromId).map((task) => [task.key, task]))
  const attachments = workspace
    .attached(fromId)
    .filter(({ path }) => path !== `inputs/${LAST_RUN}`)
    .map(({ original, path }) => (existsSync(original) ? original : join(from.folder, path)))

  return withScratch(services.home, async (scratch) => {
    const outputs = again ? listOutputs(store, fromId).filter(({ path }) => existsSync(join(from.folder, path))) : []
    for (const { path } of outputs) await cp(await workspace.locate(fromId, path), join(scratch, LAST_RUN, path))
    return setUpProject(services, {
      project: {
        ...options,
        mode,
        brief,
        model: from.model ?? undefined,
        fastModel: from.fastModel,
        reviewModel: from.reviewModel,
        title: again ? datedTitle(title) : `${clip(title, 190)} (copy)`,
      },
      plan: earlier.size > 0 ? toPlan(store, fromId) : undefined,
      attachments: outputs.length > 0 ? [...attachments, join(scratch, LAST_RUN)] : attachments,
      repo: toolbox.repo(fromId)?.origin,
      populate(projectId, tasks) {
        const agents = copyTeam(store, fromId, projectId)
        lifecycle.emit('copy', fromId, projectId)
        if (!tasks) return again && brief ? beginPlanning(services, projectId) : undefined
        adoptPlan(services, projectId, tasks)
        const graph = loadGraph(store, projectId)
        for (const task of graph) {
          const old = earlier.get(task.key)
          const agentId = old?.pinned && agents.get(old.agentId ?? '')
          if (agentId) updateTask(store, task, { agentId, personId: null, pinned: 1 })
        }
        if (again) beginRun(services, projectId)
        else staff(services, projectId, graph)
      },
    })
  })
}
