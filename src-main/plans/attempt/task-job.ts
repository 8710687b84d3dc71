import { explain, MusterError } from '../../contract/errors.ts'
import type { ModelChoice } from '../../contract/models.ts'
import { agentProfile, getAgent } from '../../crews/agents.ts'
import { chatSettings } from '../../crews/chats.ts'
import { kindOf } from '../../documents/formats.ts'
import { guideFor } from '../../documents/guides/guides.ts'
import { pagedFormatOf } from '../../documents/render/paged.ts'
import { endsCutOff } from '../../jobs/loop/journal.ts'
import type { Ending, Job, JobKind, Judgement } from '../../jobs/types.ts'
import { listDirections } from '../../projects/directions.ts'
import { projectRow, readBrief } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { attachmentsSection } from '../../prompts/attachments.ts'
import { DOCUMENT_GUIDE } from '../../prompts/guides.ts'
import { joinSections, section } from '../../prompts/sections.ts'
import { PLAIN_RESULT_RULES } from '../../prompts/small-models.ts'
import { fromJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { attachedPictures } from '../../workspace/sights.ts'
import { recordFileEdits } from '../changes/user-edits.ts'
import { assertCharts } from '../delivery/checks/check-output.ts'
import { deliver, replyFileName } from '../delivery/deliver.ts'
import { filesToEdit } from '../delivery/handover.ts'
import { noteResults } from '../delivery/reading.ts'
import { fileText } from '../delivery/reply.ts'
import { beyondSkills, writableName } from '../format/output-names.ts'
import { failTask, makeReady, passOn, setOutput } from '../run/progress.ts'
import { moveTask } from '../run/transitions.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'
import { taskOf, watchesTask } from '../task-of.ts'
import { directDependencies, getTask, isLeaf, updateTask } from '../tasks.ts'
import { judgeReply } from './judge-reply.ts'
import { afterLook, lookAtFiles, lookAtReply } from './own-pages.ts'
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
  const taskOutput = taskOutputTool(services)

  return {
    async run({ job, loop }) {
      const { projectId } = job
      const task = taskOf(store, job)
      const agent = getAgent(store, job.agentId ?? '')
      const { model, policy } = chatSettings(store, agent.id)
      const { brief, instructions } = readBrief(store, projectId)
      const repo = toolbox.repo(projectId)
      const skills = [...agent.skills, ...fromJson(task.skills)]
      // The plan has said that this output comes in another format, so the attempt knows only that name.
      if (task.fileName && beyondSkills(task.outputName, skills)) task.fileName = writableName(task.fileName)
      const tools = await toolbox.forJob(projectId, skills)
      const chosen = model ?? projectModel(store, projectId)
      const { isSmall: isSmallModel, sight } = await services.models.limits(chosen)
      const isRevision = task.instructions.includes('files_revise')
      const isPlainWork = isSmallModel && !repo && skills.length === 0
      return loop({
        model: chosen,
        system: joinSections(
          TASK_RULES,
          repo?.guidance,
          section("The project's instructions", instructions),
          agentProfile(agent),
          isPlainWork ? PLAIN_RESULT_RULES : RESULT_RULES,
          !isSmallModel &&
            task.fileName !== null &&
            (!isRevision || kindOf(task.fileName) === 'table') &&
            (guideFor(task.fileName) ?? DOCUMENT_GUIDE),
        ),
        async opening(room) {
          if (task.output !== null) await recordFileEdits(services, task)
          const keys = directDependencies(store, task)
          const loaded = new Map<string, TaskRow>()
          function load(key: string): TaskRow {
            const dependency = loaded.get(key) ?? getTask(store, { projectId, key })
            loaded.set(key, dependency)
            return dependency
          }
          const attached = {
            ...(await filesForTask(workspace, task, { room, hasDependencies: keys.length > 0 })),
            projectId,
            reader: { jobId: job.id, taskKey: task.key },
            isSmallModel,
          }
          // A task that builds on results is shown only the pictures that it names.
          const inView = sight === 'sees' ? (attached.wanted ?? (keys.length > 0 ? [] : attached.files)) : []
          const pictures = await attachedPictures(
            workspace,
            projectId,
            inView.map(({ path }) => path),
          )
          const files = await attachmentsSection(workspace, {
            ...attached,
            pictured: pictures.map(({ label }) => label),
          })
          const ownFiles = task.attempts > 1 || task.request ? filesToEdit(services, task) : []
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
            ownFiles,
            revises:
              ownFiles.length > 0
                ? ownFiles.some((path) => workspace.originOf(projectId, path) === 'bytes')
                : isRevision,
            earlier: job.input,
            request: fromJson(task.request),
            checks: fromJson(task.checks),
          }
          const opening = taskOpening(material, room)
          const seen = new Set([...loaded].flatMap(([key, { output }]) => (opening.includes(output ?? '') ? key : [])))
          if (seen.size < keys.length)
            noteResults(services, projectId, { jobId: job.id, taskKey: task.key }, { keys, seen })
          return { text: opening, pictures }
        },
        tools: [taskOutput, ...tools],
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
  // Another attempt would only buy the same cut-off reply.
  if (task.failures > RETRIES || endsCutOff(services.store, job.id)) return failTask(services, task, error)
  trace(services.store, projectId, { type: 'error', taskKey, agentId, text: `"${title}" is tried again. ${error}` })
  makeReady(services, task)
}

async function accept(services: PlanServices, job: Job, task: TaskRow, ending: Ending): Promise<Judgement> {
  const { store, workspace } = services
  const result = await judgeReply(services, task, job.id, ending)
  if ('again' in result) return { kind: 'again', message: result.again }
  const { output, handover } = result
  const path = isLeaf(task) && handover.result === 'file' ? replyFileName(task, handover) : undefined
  let recordOutputs: (() => void) | undefined
  try {
    if (path && !ending.isLastTry) assertCharts(path, output)
    // An agent that gives a deck as its reply would otherwise never hear of a slide that does not fit.
    const trial =
      path &&
      ending.isFirstTry &&
      kindOf(path) === 'slides' &&
      (await workspace.render(task.projectId, path, fileText(output, path)))
    if (trial && trial.overflows) throw new MusterError('invalid', trial.remarks.join('\n'))
    const pages =
      path && ending.mayShowDraft && pagedFormatOf(path) && (await lookAtReply(services, task, path, output))
    if (pages) return { kind: 'draft', ...pages }
    // A write that the folder refuses is left to a job of its own, like one that waits for a gate.
    if (isLeaf(task) && task.gate === null)
      recordOutputs = await deliver(services, job, task, result).catch(() => undefined)
    if (path && !recordOutputs) await workspace.render(task.projectId, path, fileText(output, path))
  } catch (error) {
    if (!(error instanceof MusterError && error.code === 'invalid')) throw error
    return { kind: 'again', message: `${explain(error)}\nMend that, and give your whole reply again.` }
  }
  return {
    kind: 'completed',
    commit() {
      const current = getTask(store, task)
      setOutput(services, current, output, handover)
      moveTask(store, current, 'finish')
      recordOutputs?.()
      passOn(services, getTask(store, task))
    },
  }
}
