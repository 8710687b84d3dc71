import { basename, extname } from 'node:path'
import type { z } from 'zod'
import { MusterError } from '../contract/errors.ts'
import type { Plan } from '../contract/plan-file.ts'
import type { planMethods } from '../contract/plans.ts'
import { inputsOfAgents } from '../contract/presets.ts'
import type { Project } from '../contract/projects.ts'
import { addTeam } from '../crews/agents.ts'
import { bindCrew } from '../crews/directory/groups.ts'
import { getProject, insertProject, type NewProject } from '../projects/projects.ts'
import { repoSource } from '../tools/repo/clone.ts'
import type { RepoSource } from '../tools/tool.ts'
import { noteUrls } from '../tools/web/known-urls.ts'
import { withNewProject } from '../workspace/removal.ts'
import type { Attached } from '../workspace/types.ts'
import { noModel } from './attempt/task-job.ts'
import { expandTasks, type NewTask } from './format/expand.ts'
import { fillPlan, fillTeam, resolveInputs } from './format/inputs.ts'
import { checkPlan, parsePlan, readPlanFile } from './format/plan-file.ts'
import { adoptPlan, titleFromBrief } from './planning/planner.ts'
import { beginPlanning, beginRun } from './run/start.ts'
import type { PlanServices } from './services.ts'

type Request = z.output<(typeof planMethods)['projects.create']['input']>

interface ProjectSetup {
  project: NewProject
  plan: Plan | undefined
  attachments: string[]
  repo: RepoSource | undefined
  /** Runs in the creating transaction, once the row exists. */
  populate: (projectId: string, tasks: NewTask[] | undefined) => void
}

export function setUpProject(services: PlanServices, { attachments, repo, ...setup }: ProjectSetup): Promise<Project> {
  return gatherProject(services, repo, async (id) => ({
    ...setup,
    attached: await services.workspace.attach(id, attachments, setup.project.localOnly),
  }))
}

/** `gather` fills the folder first and the rows come last, in one transaction, so a refusal leaves nothing behind. */
export async function gatherProject(
  services: PlanServices,
  repo: RepoSource | undefined,
  gather: (id: string) => Promise<Omit<ProjectSetup, 'attachments' | 'repo'> & { attached: Attached[] }>,
): Promise<Project> {
  const { store, workspace, toolbox, models } = services
  const settings = models.settings()
  const created = await withNewProject(services.home, async (id) => {
    const { project, plan, attached, populate } = await gather(id)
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

/** `alongside` runs in the transaction that creates the project. */
export async function createProject(
  services: PlanServices,
  request: Request,
  alongside?: (projectId: string) => void,
): Promise<Project> {
  const { store, models } = services
  const {
    brief: typed,
    plan: given,
    planFile,
    inputs,
    attachments,
    repo,
    uncommitted,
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
    repo: repoSource(repo, uncommitted),
    populate(projectId, tasks) {
      alongside?.(projectId)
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
