import type { RunPreview } from '../../contract/plans.ts'
import { listAgents } from '../../crews/agents.ts'
import { chatSettings } from '../../crews/chats.ts'
import { costOf } from '../../models/money/cost.ts'
import { projectRow, readBrief } from '../../projects/projects.ts'
import { openSignals } from '../../signals/signals.ts'
import { fromJson } from '../../store/query.ts'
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
    cost: await costRange(services, projectId, byAgents),
    warnings: warningsOn(services, projectId, byAgents),
  }
}

/** From one short reply per task up to five turns, a long reply, the attached files and a review of each leaf. */
async function costRange(services: PlanServices, projectId: string, tasks: GraphTask[]): Promise<RunPreview['cost']> {
  const { store, models, workspace } = services
  const project = projectRow(store, projectId)
  const brief = readBrief(store, projectId).brief.length / 4
  const files = await workspace.list(projectId, 'inputs')
  const fileTokens = files.reduce((sum, { bytes }) => sum + Math.min(bytes / 4, FILE_TOKENS), 0)
  const range = { lowUsd: 0, highUsd: 0 }
  for (const [agentId, own] of Map.groupBy(tasks, (task) => task.agentId)) {
    const model =
      (agentId && chatSettings(store, agentId).model) || (fromJson(project.model) ?? models.settings().model)
    const price = model && (await models.price(model))
    if (!price) return null
    for (const { instructions, dependsOn, rank } of own) {
      const prompt = FIXED_TOKENS + brief + instructions.length / 4 + Math.min(dependsOn.length * 1250, 3500)
      const review = project.review && rank === 0 ? FIXED_TOKENS + 4000 : 0
      const reading = (fileTokens * 3) / tasks.length
      range.lowUsd += costOf(price, { input: prompt, cached: 0, output: 300 })
      range.highUsd += costOf(price, { input: prompt * 5 + 10_000 + reading + review, cached: 0, output: 4000 })
    }
  }
  return range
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
