import { explain, MusterError } from '../../../contract/errors.ts'
import type { Output } from '../../../contract/outputs.ts'
import type { JobKind, JobRun, Outcome } from '../../../jobs/types.ts'
import { listDirections } from '../../../projects/directions.ts'
import { projectRow, readBrief } from '../../../projects/projects.ts'
import { trace } from '../../../projects/trace.ts'
import type { Store } from '../../../store/store.ts'
import { projectModel } from '../../attempt/task-job.ts'
import { taskOutputTool } from '../../attempt/task-output-tool.ts'
import { awaitsDecision, finishRun } from '../../run/ending.ts'
import { settleAtCommit } from '../../run/progress.ts'
import { beginRun } from '../../run/start.ts'
import { moveProject } from '../../run/transitions.ts'
import type { PlanServices } from '../../services.ts'
import type { TaskRow } from '../../tables.ts'
import { getTask, loadGraph } from '../../tasks.ts'
import { checkOutput } from '../checks/check-output.ts'
import { gatherEvidence } from '../checks/evidence.ts'
import { nextToReview, recordReview } from '../outputs.ts'
import { checksFor } from './checks-for.ts'
import { failedChecks, type Reviewed, REVIEWER_SYSTEM, reviewOpening } from './review-prompt.ts'
import { canRework, rework, upstreamOf } from './rework.ts'
import { type Judged, readVerdicts, verdictGrammar, verdictSchema } from './verdict.ts'

/** Follows a graph that has settled: checks a batch of outputs, has it reviewed, and sends leaves back or ends the run. */
export function reviewJob(services: PlanServices): JobKind {
  const { store, workspace } = services
  return {
    async run(run) {
      const { projectId } = run.job
      const outputs = nextToReview(store, projectId)
      const evidence = gatherEvidence(workspace, projectId, readBrief(store, projectId).brief)
      for (const output of outputs) {
        const checks = checksFor(services, leafOf(store, projectId, output), output.path)
        output.checks = await checkOutput({ ...output, checks }, evidence)
      }
      const reviews = outputs.length > 0 && projectRow(store, projectId).review
      if (!reviews) return { kind: 'completed', commit: () => conclude(services, projectId, outputs) }
      run.write(() => {
        moveProject(store, projectId, 'review')
        for (const output of outputs) recordReview(store, projectId, output)
      })
      // No reviewer is paid to read what has to be redone anyway.
      const redo = outputs.filter((o) => failedChecks(o, false).length > 0 && canRework(leafOf(store, projectId, o)))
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
  const tools = (await toolbox.forJob(projectId, [])).filter(({ name }) => name.startsWith('files_'))
  return loop({
    model: projectModel(store, projectId),
    system: REVIEWER_SYSTEM,
    async opening(room) {
      const reviewed: Reviewed[] = []
      for (const output of outputs) {
        const text = await workspace.readText(projectId, output.path).catch((error) => `(${explain(error)})`)
        const leaf = leafOf(store, projectId, output)
        reviewed.push({ ...output, text, instructions: leaf.instructions, upstream: upstreamOf(store, leaf) })
      }
      return reviewOpening(
        { ...readBrief(store, projectId), directions: listDirections(store, projectId) },
        reviewed,
        room,
      )
    },
    tools: [taskOutputTool(store), ...tools],
    schema: verdictSchema(outputs),
    grammar: verdictGrammar(outputs),
    mode: 'ask',
    policy: 'changes',
    writes: 'scratch',
    quiet: true,
    corrections: 1,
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
    const failed = failedChecks(output, false)
    if (failed.length === 0) return output
    return {
      ...output,
      verdict: 'changes',
      reasons: [...failed, ...(output.verdict === 'changes' ? output.reasons : [])],
    }
  })
  for (const output of outputs) {
    recordReview(store, projectId, output)
    const { path, taskKey, verdict, reasons } = output
    if (verdict === null) continue
    const found = verdict === 'passed' ? 'passed review' : verdict === 'changes' ? 'needs changes' : 'is unreviewed'
    const type = verdict === 'unreviewed' ? 'error' : 'message'
    trace(store, projectId, { type, taskKey, text: `${path} ${found}. ${reasons.join(' ')}`.trim() })
  }

  if (rework(services, projectId, outputs)) moveProject(store, projectId, 'backToTasks')
  else if (nextToReview(store, projectId).length === 0) {
    // Continue has taken back a rejection, and left the asking until the other outputs were reviewed.
    const asksAgain = loadGraph(store, projectId).some((task) => awaitsDecision(task) && task.unmet === 0)
    if (asksAgain) beginRun(services, projectId)
    else finishRun(store, projectId)
  }
  settleAtCommit(services, projectId)
}

const leafOf = (store: Store, projectId: string, { taskKey }: Output): TaskRow =>
  getTask(store, { projectId, key: taskKey })
