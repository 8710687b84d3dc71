import { MusterError } from '../../contract/errors.ts'
import type { ModelChoice } from '../../contract/models.ts'
import { agentProfile, getAgent } from '../../crews/agents.ts'
import { chatSettings } from '../../crews/chats.ts'
import type { Job, JobKind, Judgement } from '../../jobs/types.ts'
import { listDirections } from '../../projects/directions.ts'
import { projectRow, readBrief } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { attachmentsSection } from '../../prompts/attachments.ts'
import { DOCUMENT_GUIDE } from '../../prompts/guides.ts'
import { joinSections, section } from '../../prompts/sections.ts'
import { fromJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { assertDeliverable, deliver, keptReplyFile, ownFiles } from '../delivery/deliver.ts'
import { beyondSkills } from '../format/output-names.ts'
import { failTask, makeReady, passOn, setOutput } from '../run/progress.ts'
import { moveTask } from '../run/transitions.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'
import { taskOf, watchesTask } from '../task-of.ts'
import { directDependencies, getTask, isLeaf, updateTask } from '../tasks.ts'
import { filesForTask } from './task-files.ts'
import { taskOutputTool } from './task-output-tool.ts'
import { RESULT_RULES, TASK_RULES, taskOpening } from './task-prompt.ts'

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
  const { store, toolbox, workspace } = services
  const taskOutput = taskOutputTool(store)

  return {
    async run({ job, loop }) {
      const { projectId } = job
      const task = taskOf(store, job)
      const agent = getAgent(store, job.agentId ?? '')
      const { model, policy } = chatSettings(store, agent.id)
      const { brief, instructions } = readBrief(store, projectId)
      const repo = toolbox.repo(projectId)
      const skills = [...agent.skills, ...fromJson(task.skills)]
      const reason = beyondSkills(task.outputName, skills)
      if (reason) return { kind: 'failed', reason }
      const tools = await toolbox.forJob(projectId, skills)
      const chosen = model ?? projectModel(store, projectId)
      const { isSmall: isSmallModel } = await services.models.limits(chosen)
      return loop({
        model: chosen,
        system: joinSections(
          TASK_RULES,
          repo?.guidance,
          section("The project's instructions", instructions),
          agentProfile(agent),
          RESULT_RULES,
          !isSmallModel && DOCUMENT_GUIDE,
        ),
        async opening(room) {
          const written = task.attempts > 1 && isLeaf(task) ? ownFiles(services, task) : undefined
          const keys = directDependencies(store, task)
          const load = (key: string): TaskRow => getTask(store, { projectId, key })
          const files = await attachmentsSection(workspace, {
            ...(await filesForTask(workspace, task, { room, hasDependencies: keys.length > 0 })),
            projectId,
            reader: { jobId: job.id, taskKey: task.key },
            isSmallModel,
          })
          const material = {
            task,
            brief,
            directions: listDirections(store, projectId),
            files,
            dependencies: { keys, load },
            mustCite:
              !isSmallModel &&
              (files !== '' ||
                tools.some(({ name }) => name === 'web_fetch') ||
                keys.some((key) => /https?:\/\//.test(load(key).output ?? ''))),
            ownFiles: written?.replyIsNote ? written.paths : [],
            earlier: job.input,
            request: fromJson(task.request),
            checks: fromJson(task.checks),
          }
          return taskOpening(material, room)
        },
        tools: [taskOutput, ...tools],
        mode: 'agent',
        policy,
        writes: isLeaf(task) ? 'anywhere' : 'scratch',
        accept: (reply) => accept(services, job, task, reply),
      })
    },
    changed: watchesTask(services, (task, job) => {
      if (job.status === 'queued') moveTask(store, task, 'requeue')
      else if (job.status === 'running') started(store, task, job)
      else if (job.status === 'error') failed(services, task, job.error ?? '')
    }),
  }
}

function started(store: Store, task: TaskRow, job: Job): void {
  if (task.startedJobId === job.id) return moveTask(store, task, 'start')
  const startedAt = task.failures > 0 ? task.startedAt : job.startedAt
  moveTask(store, task, 'start', { startedJobId: job.id, attempts: task.attempts + 1, startedAt })
}

function failed(services: PlanServices, task: TaskRow, error: string): void {
  const { projectId, key: taskKey, agentId, title } = task
  updateTask(services.store, task, { failures: task.failures + 1 })
  if (task.failures > RETRIES) return failTask(services, task, error)
  trace(services.store, projectId, { type: 'error', taskKey, agentId, text: `"${title}" is tried again. ${error}` })
  makeReady(services, task)
}

async function accept(services: PlanServices, job: Job, task: TaskRow, given: string): Promise<Judgement> {
  const { store } = services
  const reply = (keptReplyFile(services, task) && task.output) || given
  const path = fromJson(task.request)?.path
  // Otherwise "I have changed it" would be saved in place of the document.
  if (path && !ownFiles(services, task).replyIsNote && reply.length < (task.output?.length ?? 0) / 2) {
    return { kind: 'again', message: `${path} has not been changed.\nMake the changes with files_edit, then reply.` }
  }
  // A write that fails here is left to a job of its own, like one that waits for a gate.
  const delivers = isLeaf(task) && task.gate === null
  const recordOutputs = delivers ? await deliver(services, job, task, reply).catch(() => undefined) : undefined
  if (!recordOutputs) await assertDeliverable(services, task, reply)
  return {
    kind: 'completed',
    commit() {
      const current = getTask(store, task)
      setOutput(services, current, reply)
      moveTask(store, current, 'finish')
      recordOutputs?.()
      passOn(services, getTask(store, task))
    },
  }
}
