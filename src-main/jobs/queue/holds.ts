import { count, formatUsd } from '../../contract/format.ts'
import { type Hold, UNDER_WAY } from '../../contract/projects.ts'
import type { Signal, SignalKind } from '../../contract/signals.ts'
import type { CallOutcome } from '../../models/types.ts'
import { cancelProject, projectRow, updateProject } from '../../projects/projects.ts'
import type { ProjectRow } from '../../projects/tables.ts'
import { trace } from '../../projects/trace.ts'
import { type NewSignal, openKinds, raiseSignal } from '../../signals/signals.ts'
import type { Core } from '../../store/core.ts'
import type { Store } from '../../store/store.ts'

/** While a Signal of these kinds is open, none of the project's jobs starts. */
export const STOPPING = ['budget', 'connection'] as const satisfies SignalKind[]

type Obstacle = Extract<CallOutcome, { kind: 'short' | 'unavailable' }>

export function holdOf(project: ProjectRow, open: SignalKind[], canMove: boolean): Hold | null {
  if (project.paused) return 'paused'
  // A gate or a person's step that outlived its run holds nothing: the run waits for Continue.
  const waits = open.some((kind) => UNDER_WAY.includes(project.status) || (kind !== 'decision' && kind !== 'task'))
  return STOPPING.find((kind) => open.includes(kind)) ?? (waits && !canMove ? 'signal' : null)
}

/** One Signal holds the project, however many jobs meet the same obstacle. */
export function raiseHold(store: Store, projectId: string, obstacle: Obstacle): void {
  const signal = describeObstacle(projectRow(store, projectId), obstacle)
  if (openKinds(store, projectId).includes(signal.kind)) return
  raiseSignal(store, { projectId, ...signal })
  trace(store, projectId, { type: 'error', text: signal.question })
}

export function describeObstacle(project: ProjectRow, obstacle: Obstacle): Omit<NewSignal, 'projectId'> {
  if (obstacle.kind === 'unavailable') return { kind: 'connection', question: obstacle.message }
  if (obstacle.of === 'tokens') {
    const { more, limit } = toFinish(project, project.tokens, project.tokenCap + obstacle.by)
    return {
      kind: 'budget',
      question:
        `The next call could pass the cap of ${count(project.tokenCap, 'token')}, which stands in for the budget ` +
        `where the cost is not known. Finishing should take about ${count(Math.ceil(more / 1000) * 1000, 'token')} more.`,
      detail: { suggestedTokenCap: Math.ceil(limit / 10_000) * 10_000 },
    }
  }
  const { more, limit } = toFinish(project, project.ceilingUsd, project.budgetUsd + obstacle.by)
  const uncertain =
    project.estimatedCalls > 0
      ? `, or at worst ${formatUsd(project.ceilingUsd)}, since some calls reported no usage`
      : ''
  const suggestedBudgetUsd = Math.ceil(limit * 100) / 100
  return {
    kind: 'budget',
    question:
      `The next call could pass the budget of ${formatUsd(project.budgetUsd)}; ${formatUsd(project.spentUsd)} is spent${uncertain}. ` +
      `Finishing should take about ${formatUsd(more)} more, for which a budget of $${suggestedBudgetUsd.toFixed(2)} leaves room.`,
    detail: { suggestedBudgetUsd },
  }
}

/** Goes by the tasks done so far. The limit must also fit the last call's worst case, so it starts from `needed`. */
function toFinish(project: ProjectRow, used: number, needed: number): { more: number; limit: number } {
  const perTask = project.tasksDone > 0 ? used / project.tasksDone : Math.max(used, (needed - used) / 4)
  const more = perTask * (project.tasksTotal - project.tasksDone + 1)
  return { more, limit: needed + more }
}

export function answerHold(core: Core, { projectId, kind, detail, answer }: Signal): void {
  if (answer?.action === 'reject') return cancelProject(core, projectId)
  if (kind !== 'budget') return
  updateProject(core.store, projectId, {
    budgetUsd: answer?.budgetUsd ?? detail.suggestedBudgetUsd,
    tokenCap: answer?.tokenCap ?? detail.suggestedTokenCap,
  })
}
