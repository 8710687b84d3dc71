import { clip, count, oneLine } from '../../contract/format.ts'
import { type CheckResult, type Output, sendsBack } from '../../contract/outputs.ts'
import type { Verdict } from '../../contract/projects.ts'
import { projectRow, updateProject } from '../../projects/projects.ts'
import { toFlag } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'
import { awaitsDecision, awaitsDelivery, loadGraph } from '../tasks.ts'
import { checkTests } from './checks/tests.ts'
import { listOutputs, recordSighting, sightings } from './outputs.ts'
import { followRename } from './renaming.ts'

/** What a run that is done has come to. `outcomeOf` makes the project's one outcome from these two. */
export function conclusion(store: Store, projectId: string): { verdict: Verdict | null; problem: string | null } {
  const outputs = listOutputs(store, projectId)
  const has = (verdict: Verdict | null): boolean => outputs.some((output) => output.verdict === verdict)
  const { review } = projectRow(store, projectId)
  const awaitsReview = review && (has('unreviewed') || has(null))
  const worst = (['changes', 'unverified', 'passed'] as const).find(has) ?? null
  return {
    verdict: awaitsReview && worst !== 'changes' ? 'unreviewed' : worst,
    problem: shortfall(loadGraph(store, projectId), outputs, checkTests(store, projectId)),
  }
}

/** Brings the conclusion of a project that is done in line with its tasks and files as they are now. */
export function restate(store: Store, projectId: string): void {
  if (projectRow(store, projectId).status === 'done') updateProject(store, projectId, conclusion(store, projectId))
}

/** Compares the outputs, or one of them, with the bytes that were checked. Bytes that come back regain their verdict. */
export function noticeEdits(services: PlanServices, projectId: string, only?: string): void {
  const { store, workspace } = services
  const moved = sightings(store, projectId, only).filter(
    ({ path, stamp }) => workspace.stamp(projectId, path) !== stamp,
  )
  if (moved.length === 0) return
  store.write(() => {
    for (const { path: last, hash } of moved) {
      const path = (hash && !workspace.stamp(projectId, last) && followRename(services, projectId, last, hash)) || last
      const stamp = workspace.stamp(projectId, path)
      recordSighting(store, projectId, { path, hash, stamp, edited: toFlag(workspace.hash(projectId, path) !== hash) })
    }
    restate(store, projectId)
  })
}

/** Why a run that is done is not clean, if it is not. */
function shortfall(graph: TaskRow[], outputs: Output[], [tests]: CheckResult[]): string | null {
  if (graph.length === 0) return 'No task or output is left.'
  const inStatus = (...statuses: string[]): number => graph.filter(({ status }) => statuses.includes(status)).length
  const failing = (kind: CheckResult['kind']): number =>
    outputs.filter(({ checks }) => checks.some((check) => check.kind === kind && !check.passed)).length
  const failsCheck = ({ checks }: Output): boolean => checks.some(sendsBack)
  const couldNotCheck = ({ verdict, checks, unchanged }: Output): boolean =>
    verdict === 'unverified' && unchanged === null && checks.every(({ passed }) => passed)
  const findings: [amount: number, noun: string, what: string][] = [
    [inStatus('failed'), 'task', 'failed'],
    [inStatus('blocked'), 'task', 'blocked'],
    [inStatus('cancelled'), 'task', 'cancelled'],
    [inStatus('pending', 'ready', 'running'), 'task', 'still to run'],
    [graph.filter(({ status, stale }) => status === 'done' && stale).length, 'task', 'out of date'],
    [graph.filter(({ decision }) => decision === 'rejected').length, 'task', 'rejected'],
    [graph.filter(awaitsDecision).length, 'task', 'not yet approved'],
    [graph.filter(awaitsDelivery).length, 'output', 'not yet written'],
    [outputs.filter(failsCheck).length, 'output', 'failed a check'],
    [
      outputs.filter((one) => one.verdict === 'changes' && !failsCheck(one)).length,
      'output',
      'with changes unresolved',
    ],
    [failing('citation'), 'output', 'with citations that do not hold'],
    [failing('reading'), 'output', 'made without an attachment'],
    [failing('format'), 'output', 'not in the format asked for'],
    [failing('edit'), 'output', 'in which your edit was replaced'],
    [outputs.filter(couldNotCheck).length, 'output', 'that the reviewer could not check'],
  ]
  const found = findings
    .filter(([amount]) => amount > 0)
    .map(([amount, noun, what]) => `${count(amount, noun)} ${what}`)
  const sentences = [
    found.length > 0 && `${found.join(', ')}.`,
    tests?.passed === false && `${tests.label}.`,
    ...outputs.map(
      ({ path, unchanged }) => unchanged && `Nothing changed in ${path}: ${clip(oneLine(unchanged), 300)}`,
    ),
  ]
  return sentences.filter(Boolean).join(' ') || null
}
