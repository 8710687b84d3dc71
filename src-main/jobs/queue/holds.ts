import { MusterError } from '../../contract/errors.ts'
import { count, formatUsd } from '../../contract/format.ts'
import { isSameModel, type ModelId } from '../../contract/models.ts'
import { type Hold, UNDER_WAY } from '../../contract/projects.ts'
import type { Signal, SignalKind } from '../../contract/signals.ts'
import type { CallOutcome } from '../../models/types.ts'
import { cancelProject, projectRow, setOptions, updateProject } from '../../projects/projects.ts'
import type { ProjectRow } from '../../projects/tables.ts'
import { trace } from '../../projects/trace.ts'
import { type NewSignal, openKinds, raiseSignal } from '../../signals/signals.ts'
import type { Core } from '../../store/core.ts'
import { fromJson } from '../../store/query.ts'
import type { JobServices } from '../loop/services.ts'
import type { Job } from '../types.ts'
import { holdForOutage } from './outages.ts'

/** Signals that keep jobs from starting: a budget's all of the project's, and a connection's those that it lists. */
export const STOPPING = ['budget', 'connection'] as const satisfies SignalKind[]

type Obstacle = Extract<CallOutcome, { kind: 'short' | 'unavailable' }>

export function holdOf(project: ProjectRow, open: SignalKind[], canMove: boolean): Hold | null {
  if (project.paused) return 'paused'
  // A gate or a person's step that outlived its run holds nothing: the run waits for Continue.
  const waits = open.some((kind) => UNDER_WAY.includes(project.status) || (kind !== 'decision' && kind !== 'task'))
  if (open.includes('budget')) return 'budget'
  if (!waits || canMove) return null
  return open.includes('connection') ? 'connection' : 'signal'
}

/** There is one Signal, however many jobs meet the same obstacle. */
export function raiseHold(services: JobServices, job: Job, model: ModelId, obstacle: Obstacle): void {
  if (obstacle.kind === 'unavailable') return holdForOutage(services, job, model, obstacle)
  const { store } = services
  const { projectId } = job
  const signal = describeObstacle(projectRow(store, projectId), obstacle)
  if (openKinds(store, projectId).includes(signal.kind)) return
  raiseSignal(store, { projectId, ...signal })
  trace(store, projectId, { type: 'error', text: signal.question })
}

export function describeObstacle(project: ProjectRow, obstacle: Obstacle): Omit<NewSignal, 'projectId'> {
  if (obstacle.kind === 'unavailable') return { kind: 'connection', question: obstacle.message }
  const { estimate } = obstacle
  const guess = estimate && {
    model: { connectionId: estimate.model.connectionId, model: estimate.model.model },
    estimate: { input: estimate.price.input, output: estimate.price.output },
  }
  if (obstacle.of === 'tokens') {
    const { more, limit } = toFinish(project, project.tokens, project.tokenCap + obstacle.by)
    return {
      kind: 'budget',
      question:
        `The next call could pass the cap of ${count(project.tokenCap, 'token')}, which applies while a model's ` +
        `price is not known. Finishing should take about ${count(Math.ceil(more / 1000) * 1000, 'token')} more.`,
      detail: { suggestedTokenCap: Math.ceil(limit / 10_000) * 10_000, ...guess },
    }
  }
  const { more, limit } = toFinish(project, project.ceilingUsd, project.budgetUsd + obstacle.by)
  const [spent, atWorst] = [formatUsd(project.spentUsd), formatUsd(project.ceilingUsd)]
  const uncertain = spent === atWorst ? '' : `, or at worst ${atWorst}, since some calls reported no usage`
  const guessed = guess
    ? ` The price of ${guess.model.model} is not known, so these are estimates at $${guess.estimate.input} in and ` +
      `$${guess.estimate.output} out per million tokens.`
    : ''
  const suggestedBudgetUsd = Math.ceil(limit * 100) / 100
  return {
    kind: 'budget',
    question:
      `The next call could pass the budget of ${formatUsd(project.budgetUsd)}; ${spent} is spent${uncertain}. ` +
      `Finishing should take about ${formatUsd(more)} more, for which a budget of $${suggestedBudgetUsd.toFixed(2)} leaves room.${guessed}`,
    detail: { suggestedBudgetUsd, ...guess },
  }
}

/** Estimates the rest of the run from the tasks done so far. The new limit must also fit `needed`, the refused call. */
function toFinish(project: ProjectRow, used: number, needed: number): { more: number; limit: number } {
  const perTask = project.tasksDone > 0 ? used / project.tasksDone : Math.max(used, (needed - used) / 4)
  const more = perTask * (project.tasksTotal - project.tasksDone + 1)
  return { more, limit: needed + more }
}

export function answerHold(core: Core, { projectId, kind, detail, answer }: Signal): void {
  if (answer?.action === 'reject') return cancelProject(core, projectId)
  if (kind !== 'budget') {
    const project = projectRow(core.store, projectId)
    for (const name of ['model', 'fastModel', 'reviewModel'] as const) {
      const chosen = fromJson(project[name])
      const isReplaced = chosen ? isSameModel(chosen, detail.model) : name === 'model'
      if (answer?.model && isReplaced) setOptions(core.store, projectId, { [name]: answer.model })
    }
    return
  }
  const { budgetUsd, tokenCap, price } = answer ?? {}
  // Read now, since a price that came with the answer has changed what is spent.
  const { spentUsd, tokens } = projectRow(core.store, projectId)
  const tooLow = (used: string): MusterError => new MusterError('invalid', `${used} already.`, 'Give a higher limit.')
  if (budgetUsd !== undefined && budgetUsd < spentUsd) throw tooLow(`${formatUsd(spentUsd)} is spent`)
  if (tokenCap !== undefined && tokenCap < tokens) throw tooLow(`${count(tokens, 'token')} are used`)
  // The suggestions rest on the estimate, and the real price makes them void.
  const suggested = price ? {} : detail
  updateProject(core.store, projectId, {
    budgetUsd: budgetUsd ?? suggested.suggestedBudgetUsd,
    tokenCap: tokenCap ?? suggested.suggestedTokenCap,
  })
}
