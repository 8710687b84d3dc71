import { explain, MusterError } from '../../contract/errors.ts'
import type { ModelChoice } from '../../contract/models.ts'
import { agentProfile, getAgent } from '../../crews/agents.ts'
import { withoutSoul } from '../../crews/assembly/souls.ts'
import { DEFAULT_SKILLS } from '../../crews/assembly/staffing.ts'
import { chatSettings } from '../../crews/chats.ts'
import { formatOf, kindOf } from '../../documents/formats.ts'
import { guideFor } from '../../documents/guides/guides.ts'
import { pagedFormatOf } from '../../documents/render/paged.ts'
import { endsCutOff } from '../../jobs/loop/journal.ts'
import type { Ending, Job, JobKind, Judgement } from '../../jobs/types.ts'
import { playbookTools } from '../../memory/playbook-tool.ts'
import { listPlaybooks } from '../../memory/playbooks.ts'
import { projectRow, readBrief } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { CRAFT_GUIDE, DOCUMENT_GUIDE } from '../../prompts/guides.ts'
import { playbooksSection } from '../../prompts/playbooks.ts'
import { joinSections, section } from '../../prompts/sections.ts'
import { PLAIN_RESULT_RULES } from '../../prompts/small-models.ts'
import { fromJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { keepForReuse, noteBasis, takeEarlierResult } from '../again/attempts.ts'
import { assertCharts } from '../delivery/checks/check-output.ts'
import { deliver, replyFileName, type Result } from '../delivery/deliver.ts'
import { fileText } from '../delivery/reply.ts'
import { beyondSkills, writableName } from '../format/output-names.ts'
import { failTask, makeReady, passOn, setOutput } from '../run/progress.ts'
import { moveTask } from '../run/transitions.ts'
import type { PlanServices } from '../services.ts'
import { addTasksTool, mayAddTasks } from '../steering/add-tasks-tool.ts'
import type { TaskRow } from '../tables.ts'
import { taskOf, watchesTask } from '../task-of.ts'
import { getTask, isLeaf, updateTask } from '../tasks.ts'
import { citingFaults } from './check-citing.ts'
import { judgeReply } from './judge-reply.ts'
import { openAttempt } from './opening.ts'
import { modelOfTask } from './other-models.ts'
import { afterLook, lookAtFiles, lookAtReply } from './own-pages.ts'
import { taskOutputTool } from './task-output-tool.ts'
import { FILE_RULES, RESULT_RULES, TASK_RULES } from './task-prompt.ts'

const RETRIES = 1

export const noModel = (): MusterError =>
  new MusterError(
    'invalid',
    'No model is set up.',
    'Connect one in Settings, or set OPENAI_API_KEY or OPENAI_BASE_URL, and MUSTER_MODEL.',
  )

export function projectModel(store: Store, projectId: string): ModelChoice {
  const model = fromJson(projectRow(store, projectId).model)
  if (!model) throw noModel()
  return model
}

/** One attempt at a task. */
export function taskJob(services: PlanServices): JobKind<'task'> {
  const { store, toolbox } = services
  const [taskOutput, addTasks] = [taskOutputTool(services), addTasksTool(services)]

  return {
    async run({ job, loop }) {
      const { projectId } = job
      const task = taskOf(store, job)
      const agent = getAgent(store, job.agentId ?? '')
      const { policy } = chatSettings(store, agent.id)
      const { instructions } = readBrief(store, projectId)
      const repo = toolbox.repo(projectId)
      const main = projectModel(store, projectId)
      const reused = task.reuse && (await takeEarlierResult(services, job, task, main))
      if (reused)
        return complete(services, task, reused, await deliverAtOnce(services, job, task, reused), reused.record)
      const skills = task.reuse ? [] : [...agent.skills, ...fromJson(task.skills)]
      // The plan has said that this output comes in another format, so the attempt knows only that name.
      if (task.fileName && beyondSkills(task.outputName, skills)) task.fileName = writableName(task.fileName)
      const model = (await modelOfTask(services, job)) ?? main
      const tools = await toolbox.forJob(projectId, skills, model)
      const limits = await services.models.limits(model)
      // A voice and a temper do no work in an extraction, a table or code.
      const hasVoice = task.fileName !== null && ['prose', 'slides'].includes(kindOf(task.fileName))
      const isRevision = task.instructions.includes('files_revise')
      const isPlainWork = limits.isSmall && !repo && skills.every((skill) => DEFAULT_SKILLS.includes(skill))
      const writesFile = !limits.isSmall && task.fileName !== null && guideFor(task.fileName) !== undefined
      return loop({
        model,
        system: joinSections(
          TASK_RULES,
          repo?.guidance,
          section("The project's instructions", instructions),
          !isPlainWork && playbooksSection(listPlaybooks(store), 'agent'),
          agentProfile(hasVoice ? agent : withoutSoul(agent)),
          isPlainWork ? PLAIN_RESULT_RULES : task.fileName !== null && (writesFile ? FILE_RULES : RESULT_RULES),
          writesFile && CRAFT_GUIDE,
          !limits.isSmall &&
            task.fileName !== null &&
            (!isRevision || kindOf(task.fileName) === 'table') &&
            (guideFor(task.fileName) ?? DOCUMENT_GUIDE),
        ),
        async opening(room, digest) {
          // The basis comes first, so that a note which changes while the opening is gathered spoils it.
          if (task.reuse) await noteBasis(services, task, main)
          return openAttempt(services, { job, task, limits, tools, isRevision, writesFile, room, digest })
        },
        tools: [
          taskOutput,
          ...tools,
          ...playbookTools(services, tools),
          ...(!limits.isSmall && mayAddTasks(store, task) ? [addTasks] : []),
        ],
        toolsOnDemand: isPlainWork,
        mode: 'agent',
        policy,
        writes: isLeaf(task) ? 'anywhere' : 'scratch',
        look: lookAtFiles(services, task, job.id),
        accept: (_, ending) => accept(services, job, task, afterLook(services, task, job.id, ending)),
      })
    },
    changed: watchesTask(services, (task, job) => {
      if (job.status === 'queued') moveTask(store, task, 'requeue')
      else if (job.status === 'running') started(store, task, job)
      else if (job.status === 'error') failed(services, task, job)
    }),
  }
}

function started(store: Store, task: TaskRow, job: Job): void {
  if (task.startedJobId === job.id) return moveTask(store, task, 'start')
  const startedAt = task.failures > 0 ? task.startedAt : job.startedAt
  moveTask(store, task, 'start', { startedJobId: job.id, attempts: task.attempts + 1, startedAt })
}

function failed(services: PlanServices, task: TaskRow, job: Job): void {
  const error = job.error ?? ''
  const { projectId, key: taskKey, agentId, title } = task
  updateTask(services.store, task, { failures: task.failures + 1 })
  const movesUp = job.isFast && projectRow(services.store, projectId).fastModel !== null
  // Another attempt by the same model would only buy the same cut-off reply.
  if (task.failures > RETRIES || (!movesUp && endsCutOff(services.store, job.id)))
    return failTask(services, task, error)
  const text = `"${title}" is tried again${movesUp ? ', without the fast model' : ''}. ${error}`
  trace(services.store, projectId, { type: 'error', taskKey, agentId, text })
  makeReady(services, task)
}

async function accept(services: PlanServices, job: Job, task: TaskRow, ending: Ending): Promise<Judgement> {
  const { store, workspace } = services
  const result = await judgeReply(services, task, job.id, ending)
  if ('again' in result) return { kind: 'again', message: result.again }
  const faults = isLeaf(task) && ending.isFirstTry && (await citingFaults(services, task, result))
  if (faults) return { kind: 'again', message: faults }
  const { output, handover } = result
  const path = isLeaf(task) && handover.result === 'file' ? replyFileName(task, handover) : undefined
  let recordOutputs: (() => void) | undefined
  try {
    if (path && !ending.isLastTry) assertCharts(path, output)
    // An agent that gives the file as its reply would otherwise never hear of a slide that overflows or a formula that fails.
    const trial =
      path &&
      ending.isFirstTry &&
      ['pptx', 'xlsx'].includes(formatOf(path)) &&
      (await workspace.render(task.projectId, path, fileText(output, path)))
    if (trial && trial.overflows) throw new MusterError('invalid', trial.remarks.join('\n'))
    const pages =
      path && ending.mayShowDraft && pagedFormatOf(path) && (await lookAtReply(services, task, path, output))
    if (pages) return { kind: 'draft', ...pages }
    recordOutputs = await deliverAtOnce(services, job, task, result)
    if (path && !recordOutputs) await workspace.render(task.projectId, path, fileText(output, path))
  } catch (error) {
    if (!(error instanceof MusterError && error.code === 'invalid')) throw error
    return { kind: 'again', message: `${explain(error)}\nMend that, and give your whole reply again.` }
  }
  const keep = task.reuse ? await keepForReuse(services, task, job.id, projectModel(store, task.projectId)) : undefined
  return complete(services, task, result, recordOutputs, keep)
}

/** A write that the folder refuses is left to a job of its own, like one that waits for a gate. */
async function deliverAtOnce(
  services: PlanServices,
  job: Job,
  task: TaskRow,
  result: Result,
): Promise<(() => void) | undefined> {
  return isLeaf(task) && task.gate === null ? deliver(services, job, task, result).catch(() => undefined) : undefined
}

/** `records` run once the task is done, and before anything builds on it. */
function complete(
  services: PlanServices,
  task: TaskRow,
  { output, handover }: Result,
  ...records: ((() => void) | undefined)[]
): Extract<Judgement, { kind: 'completed' }> {
  const { store } = services
  return {
    kind: 'completed',
    commit() {
      const current = getTask(store, task)
      setOutput(services, current, output, handover)
      moveTask(store, current, 'finish')
      for (const record of records) record?.()
      passOn(services, getTask(store, task))
    },
  }
}
