import type { ModelChoice } from '../../contract/models.ts'
import type { RunPreview } from '../../contract/plans.ts'
import { listAgents } from '../../crews/agents.ts'
import { costOf, type Usage } from '../../models/money/cost.ts'
import { projectRow, readBrief } from '../../projects/projects.ts'
import { openSignals } from '../../signals/signals.ts'
import { fromJson } from '../../store/query.ts'
import { modelOfReview, modelOfTask } from '../attempt/other-models.ts'
import { editedOutputs } from '../changes/user-edits.ts'
import { descendants } from '../format/graph.ts'
import { beyondSkills } from '../format/output-names.ts'
import type { PlanServices } from '../services.ts'
import type { GraphTask } from '../tables.ts'
import { isCleared, isStopped, loadGraph } from '../tasks.ts'
import { rerunsStale, triesAgain } from './continue.ts'
import { staleTasks } from './rerun.ts'

/** The rules, a profile and the tools' declarations. */
const FIXED_TOKENS = 1500
/** A document holds far less text than bytes, and an agent seldom reads more than this of one. */
const FILE_TOKENS = 20_000

type Tokens = Pick<Usage, 'input' | 'output'>

export type ForecastTask = Pick<GraphTask, 'agentId' | 'model' | 'instructions' | 'dependsOn' | 'rank'>

export async function previewRun(services: PlanServices, projectId: string, stale: boolean): Promise<RunPreview> {
  const { store } = services
  const project = projectRow(store, projectId)
  const graph = loadGraph(store, projectId)
  const again = new Set(stale || rerunsStale(project, graph) ? staleTasks(graph) : [])
  const kept = (task: GraphTask): boolean => task.status === 'done' && !again.has(task)
  const retries = triesAgain(services, project, graph)
  const open = graph.filter((task) => !kept(task) && (retries || !isStopped(task)))

  const asking = new Set(openSignals(store, projectId).map(({ taskKey }) => taskKey))
  const needUser = open.filter(({ key, personId }) => personId !== null || asking.has(key)).map(({ key }) => key)
  const gates = graph.filter((task) => task.gate !== null && !(kept(task) && isCleared(task))).map(({ key }) => key)
  const held = new Set([...needUser, ...descendants(graph, [...needUser, ...gates])])
  const keys = (tasks: GraphTask[]): string[] => tasks.map(({ key }) => key)
  const byAgents = open.filter(({ personId }) => personId === null)
  return {
    keep: keys(graph.filter(kept)),
    run: keys(open.filter(({ key }) => !held.has(key))),
    held: keys(open.filter(({ key }) => held.has(key))),
    ...(await forecast(services, projectId, byAgents)),
    warnings: warningsOn(services, projectId, byAgents),
  }
}

/** From one short reply per task up to five turns, a long reply, the attached files and a review of each leaf. */
export async function forecast(
  services: PlanServices,
  projectId: string,
  tasks: ForecastTask[],
  instead: { model?: ModelChoice; fastModel?: ModelChoice | null; files?: { bytes: number }[] } = {},
): Promise<Pick<RunPreview, 'cost' | 'models'>> {
  const { store, models, workspace } = services
  const project = projectRow(store, projectId)
  const main = instead.model ?? fromJson(project.model) ?? models.settings().model
  if (!main) return { cost: null, models: [] }
  const brief = readBrief(store, projectId).brief.length / 4
  const files = instead.files ?? (await workspace.list(projectId, 'inputs'))
  const fileTokens = files.reduce((sum, { bytes }) => sum + Math.min(bytes / 4, FILE_TOKENS), 0)
  const cost = { lowUsd: 0, highUsd: 0 }
  let isPriced = true
  async function add(model: ModelChoice, low: Tokens, high: Tokens): Promise<void> {
    const price = await models.price(model)
    isPriced &&= price !== null
    cost.lowUsd += price ? costOf(price, { ...low, cached: 0 }) : 0
    cost.highUsd += price ? costOf(price, { ...high, cached: 0 }) : 0
  }

  const used = new Map<string, number>()
  for (const alike of Map.groupBy(tasks, ({ agentId, model }) => `${agentId} ${model}`).values()) {
    const [{ agentId, model: wanted }] = alike as [ForecastTask]
    const model =
      (await modelOfTask(services, { projectId, agentId, isFast: wanted === 'fast' }, instead.fastModel)) ?? main
    used.set(model.model, (used.get(model.model) ?? 0) + alike.length)
    const input = alike.reduce(
      (sum, { instructions, dependsOn }) =>
        sum + FIXED_TOKENS + brief + instructions.length / 4 + Math.min(dependsOn.length * 1250, 3500),
      0,
    )
    const more = (10_000 + (fileTokens * 3) / tasks.length) * alike.length
    await add(model, { input, output: 300 * alike.length }, { input: input * 5 + more, output: 4000 * alike.length })
  }
  const reviews = project.review ? tasks.filter(({ rank }) => rank === 0).length : 0
  if (reviews > 0) {
    const reviewer = (await modelOfReview(services, projectId)) ?? main
    await add(reviewer, { input: 0, output: 0 }, { input: reviews * (FIXED_TOKENS + 4000), output: 0 })
  }
  return { cost: isPriced ? cost : null, models: Array.from(used, ([model, amount]) => ({ model, tasks: amount })) }
}

export function warningsOn(services: PlanServices, projectId: string, tasks: GraphTask[]): string[] {
  const { store, toolbox } = services
  const skills = new Map(toolbox.skills().map((skill) => [skill.name, skill]))
  const agents = new Map(listAgents(store, projectId).map((agent) => [agent.id, agent]))
  const warnings = new Set<string>()
  for (const task of tasks) {
    const agent = agents.get(task.agentId ?? '')
    if (task.checks && task.rank > 0) warnings.add(`"${task.title}" writes no output, so its checks do not apply.`)
    for (const path of task.output === null ? [] : editedOutputs(services, task))
      warnings.add(
        `You have edited ${path}. Its task is told to keep your changes, and your version stays under Versions.`,
      )
    const named = fromJson(task.skills)
    const beyond = task.personId === null && beyondSkills(task.outputName, [...named, ...(agent?.skills ?? [])])
    if (beyond) warnings.add(beyond)
    for (const name of named) {
      const skill = skills.get(name)
      if (!skill) warnings.add(`The skill "${name}" does not exist or is turned off, so tasks that name it go without.`)
      else if (agent && !skill.isDefault && !agent.skills.includes(name)) {
        warnings.add(`${agent.name} lacks the skill "${name}", and gets it for the tasks that name it.`)
      }
    }
  }
  return [...warnings]
}
