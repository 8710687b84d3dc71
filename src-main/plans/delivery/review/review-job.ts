import { explain, MusterError } from '../../../contract/errors.ts'
import { describeCheck, type Output, sendsBack } from '../../../contract/outputs.ts'
import { JSON_ANSWER } from '../../../jobs/loop/json-reply.ts'
import type { JobKind, JobRun, Outcome } from '../../../jobs/types.ts'
import { userWords } from '../../../memory/notes.ts'
import { projectRow, readBrief } from '../../../projects/projects.ts'
import { trace } from '../../../projects/trace.ts'
import { attachmentsSection } from '../../../prompts/attachments.ts'
import { verdictGrammar } from '../../../prompts/small-models.ts'
import type { Store } from '../../../store/store.ts'
import { overviewOf } from '../../../workspace/sights.ts'
import { modelOfReview } from '../../attempt/other-models.ts'
import { projectModel } from '../../attempt/task-job.ts'
import { taskOutputTool } from '../../attempt/task-output-tool.ts'
import { finishRun } from '../../run/ending.ts'
import { settleAtCommit } from '../../run/progress.ts'
import { beginRun } from '../../run/start.ts'
import { moveProject } from '../../run/transitions.ts'
import type { PlanServices } from '../../services.ts'
import type { TaskRow } from '../../tables.ts'
import { awaitsDecision, getTask, loadGraph } from '../../tasks.ts'
import { noticeEdits } from '../outcome.ts'
import { listOutputs, nextToReview, recordVerdict } from '../outputs.ts'
import { checkOutputs } from './check-outputs.ts'
import { codeChanges } from './code-changes.ts'
import { getOutput } from './receipt.ts'
import { type Reviewed, REVIEWER_SYSTEM, reviewOpening } from './review-prompt.ts'
import { canSendBack, rework, upstreamOf } from './rework.ts'
import { type Judged, readVerdicts, verdictSchema } from './verdict.ts'

/** Small attachments cost less in the prompt than the call that would read them. */
const ATTACHED_CHARS = 12_000
const FOUND = {
  passed: 'passed review',
  changes: 'needs changes',
  unverified: 'needs a check before it is sent',
  unreviewed: 'is unreviewed',
}

/** Follows a graph that has settled: checks a batch of outputs, has it reviewed, and sends leaves back or ends the run. */
export function reviewJob(services: PlanServices): JobKind {
  const { store } = services
  return {
    async run(run) {
      const { projectId } = run.job
      const checked = await checkOutputs(services, projectId)
      if (!projectRow(store, projectId).review || nextToReview(store, projectId).length === 0) {
        return {
          kind: 'completed',
          commit() {
            checked.record()
            const failing = listOutputs(store, projectId)
              .filter(({ path, checks }) => checked.paths.has(path) && checks.some(({ passed }) => !passed))
              .map((output) => ({ ...output, verdict: null }))
            conclude(services, projectId, failing)
          },
        }
      }
      run.write(() => {
        moveProject(store, projectId, 'review')
        checked.record()
      })
      const outputs = nextToReview(store, projectId)
      // No reviewer is paid to read what has to be redone anyway.
      const redo = outputs.filter((o) => o.checks.some(sendsBack) && canSendBack(store, projectId, o))
      if (redo.length === 0) return askReviewer(services, run, outputs)
      return { kind: 'completed', commit: () => conclude(services, projectId, redo) }
    },
    changed({ projectId, status, error }) {
      if (status !== 'error') return
      const reasons = [`The review failed. ${error}`]
      const outputs = nextToReview(store, projectId)
      conclude(
        services,
        projectId,
        outputs.map((output) => ({ ...output, verdict: 'unreviewed', reasons })),
      )
    },
  }
}

async function askReviewer(services: PlanServices, { job, loop }: JobRun, outputs: Output[]): Promise<Outcome> {
  const { store, workspace, toolbox } = services
  const { projectId } = job
  const tools = (await toolbox.forJob(projectId, [])).filter(({ name }) => /^(?:files|run)_/.test(name))
  const model = (await modelOfReview(services, projectId)) ?? projectModel(store, projectId)
  const { sight } = await services.models.limits(model)
  return loop({
    model,
    system: REVIEWER_SYSTEM,
    async opening(room) {
      const reviewed: Reviewed[] = []
      for (const output of outputs) {
        const text = await workspace.readText(projectId, output.path).catch((error) => `(${explain(error)})`)
        const leaf = leafOf(store, projectId, output)
        reviewed.push({ ...output, text, instructions: leaf.instructions, upstream: upstreamOf(store, leaf) })
      }
      const paths = outputs.map(({ path }) => path)
      const pages = sight === 'sees' ? await overviewOf(workspace, projectId, paths) : undefined
      const files = await attachmentsSection(workspace, {
        projectId,
        reader: { jobId: job.id, taskKey: null },
        files: await workspace.list(projectId, 'inputs'),
        room: Math.min(room / 8, ATTACHED_CHARS),
        isSmallModel: false,
      })
      const text = reviewOpening(
        {
          ...readBrief(store, projectId),
          directions: userWords(store, projectId),
          files,
          code: await codeChanges(services, projectId, room / 2),
        },
        reviewed,
        room,
        pages?.text,
      )
      return { text, pictures: pages?.pictures }
    },
    tools: [taskOutputTool(services), ...tools],
    schema: verdictSchema(outputs),
    grammar: verdictGrammar(outputs.map(({ path }) => path)),
    ...JSON_ANSWER,
    accept(reply) {
      try {
        const judged = readVerdicts(reply, outputs)
        return { kind: 'completed', commit: () => conclude(services, projectId, judged) }
      } catch (error) {
        if (!(error instanceof MusterError)) throw error
        return { kind: 'again', message: `${error.message}\nReply with the JSON object alone.` }
      }
    },
  })
}

function conclude(services: PlanServices, projectId: string, judged: Judged[]): void {
  const { store } = services
  // No reviewer can pass what has failed a check.
  const outputs = judged.map((output): Judged => {
    const failed = output.checks.filter(sendsBack).map(describeCheck)
    if (failed.length === 0) return output
    return {
      ...output,
      verdict: 'changes',
      reasons: [...failed, ...(output.verdict === 'changes' ? output.reasons : [])],
    }
  })
  for (const output of outputs) {
    recordVerdict(store, projectId, output)
    noticeEdits(services, projectId, output.path)
    const { path, taskKey, verdict, reasons, checks } = getOutput(store, projectId, output.path)
    if (verdict === null) continue
    const findings = checks.filter((check) => !check.passed && !sendsBack(check)).map(describeCheck)
    const type = verdict === 'unreviewed' ? 'error' : 'message'
    trace(store, projectId, {
      type,
      taskKey,
      text: `${path} ${FOUND[verdict]}. ${[...findings, ...reasons].join(' ')}`.trim(),
    })
  }

  if (rework(services, projectId, outputs)) moveProject(store, projectId, 'backToTasks')
  else if (nextToReview(store, projectId).length === 0) {
    // Continue has taken back a rejection, and left the asking until the other outputs were reviewed.
    const asksAgain = loadGraph(store, projectId).some((task) => awaitsDecision(task) && task.unmet === 0)
    if (asksAgain) beginRun(services, projectId)
    else {
      noticeEdits(services, projectId)
      finishRun(store, projectId)
    }
  }
  settleAtCommit(services, projectId)
}

const leafOf = (store: Store, projectId: string, { taskKey }: Output): TaskRow =>
  getTask(store, { projectId, key: taskKey })
