import { listSome } from '../../../prompts/sections.ts'
import { fromJson } from '../../../store/query.ts'
import type { Store } from '../../../store/store.ts'
import { sendBack } from '../../changes/send-back.ts'
import { reachable } from '../../format/graph.ts'
import { reopen } from '../../run/progress.ts'
import type { PlanServices } from '../../services.ts'
import type { TaskRow } from '../../tables.ts'
import { directDependencies, getTask, isCleared, updateTask } from '../../tasks.ts'
import type { Judged } from './verdict.ts'

const ROUNDS = 2

/** A person's work is not sent back by a model. */
const canRework = (task: TaskRow): boolean =>
  isCleared(task) && task.unmet === 0 && task.agentId !== null && task.reworks < ROUNDS

/** An agent that was asked for a change and made none is not asked for it again. */
export function canSendBack(store: Store, projectId: string, { taskKey, unchanged }: Judged): boolean {
  const leaf = getTask(store, { projectId, key: taskKey })
  const hasDeclined = unchanged !== null || (leaf.reworks > 0 && fromJson(leaf.handover)?.unchanged !== undefined)
  return canRework(leaf) && !hasDeclined
}

/** The tasks that a leaf builds on and that can still be sent back, the nearest first. */
export function upstreamOf(store: Store, { projectId, key }: TaskRow): TaskRow[] {
  const keys = reachable([key], (from) => directDependencies(store, { projectId, key: from }))
  return Array.from(keys, (earlier) => getTask(store, { projectId, key: earlier })).filter(canRework)
}

/** Sends the findings to the leaves concerned, and to any earlier task at fault. Tells whether a task runs again. */
export function rework(services: PlanServices, projectId: string, outputs: Judged[]): boolean {
  const { store } = services
  const findings = new Map<string, string[]>()
  let reachesUpstream = false
  for (const output of outputs) {
    const { path, taskKey, verdict, reasons, atFault } = output
    const leaf = getTask(store, { projectId, key: taskKey })
    if (verdict !== 'changes' || !canSendBack(store, projectId, output)) continue
    const blamed = atFault ? upstreamOf(store, leaf).filter(({ key }) => key === atFault) : []
    reachesUpstream ||= blamed.length > 0
    for (const { key } of [leaf, ...blamed]) {
      findings.set(key, [...(findings.get(key) ?? []), ...reasons.map((reason) => `${path}: ${reason}`)])
    }
  }
  const requests = new Map(Array.from(findings, ([key, found]) => [key, asRequest(found)]))
  if (reachesUpstream) sendBack(services, projectId, requests, 'review')
  else {
    // Nothing builds on a leaf, so the rest of the graph need not be looked at.
    for (const [key, text] of requests) {
      const leaf = getTask(store, { projectId, key })
      updateTask(store, leaf, { reworks: leaf.reworks + 1 })
      reopen(services, leaf, { text })
    }
  }
  return requests.size > 0
}

const asRequest = (findings: string[]): string =>
  `The review found:\n${listSome(findings, 50) || '- It does not yet do what the brief asks.'}`
