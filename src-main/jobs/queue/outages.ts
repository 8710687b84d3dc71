import { isSameModel, type ModelId, modelName } from '../../contract/models.ts'
import type { Signal } from '../../contract/signals.ts'
import type { CallOutcome, Models } from '../../models/types.ts'
import { trace } from '../../projects/trace.ts'
import { openKinds, openSignals, raiseSignal, rewordSignal, withdrawSignals } from '../../signals/signals.ts'
import type { Store } from '../../store/store.ts'
import type { JobServices } from '../loop/services.ts'
import type { Job, Jobs } from '../types.ts'
import { setAwaitsModel } from './queue.ts'

// A model that cannot be used has one connection Signal in a project. The Signal lists who has met the outage, and
// only their jobs stay in the queue. An agent's jobs share a model, its fast ones apart, so one of them finds out for all.

/** In first waits. The fifth wait in a row is longer than this. */
const LONG_WAIT = 10
const FAST = ' fast'
const WITHOUT_AGENT: Record<string, string> = { plan: 'The planner', review: 'The reviewer' }

/** How a connection Signal lists a job. `queuedJobs` works the same out in SQL. */
export const waiterOf = ({ chatId, agentId, isFast, kind }: Job): string =>
  chatId ?? (agentId === null ? kind : agentId + (isFast ? FAST : ''))

const idOf = (waiter: string): string => waiter.replace(FAST, '')

export const isDueForRetry = ({ detail }: Signal): boolean => (detail.retryFrom ?? Infinity) <= Date.now()

export function openOutages(store: Store, projectId?: string): Signal[] {
  if (projectId !== undefined && !openKinds(store, projectId).includes('connection')) return []
  return openSignals(store, projectId).filter(({ kind }) => kind === 'connection')
}

const outageOf = (store: Store, projectId: string, model: ModelId): Signal | undefined =>
  openOutages(store, projectId).find(({ detail }) => isSameModel(model, detail.model))

/** In a transaction: holds this job, and the others of its agent or conversation. */
export function holdForOutage(
  { store, agentName }: JobServices,
  job: Job,
  { connectionId, model }: ModelId,
  { message, retryFrom }: Extract<CallOutcome, { kind: 'unavailable' }>,
): void {
  const { projectId, agentId } = job
  const open = outageOf(store, projectId, { connectionId, model })
  const waiting = [...new Set([...(open?.detail.waiting ?? []), waiterOf(job)])]
  const names = new Set(waiting.map(idOf).map((id) => agentName(id) ?? WITHOUT_AGENT[id] ?? 'A conversation'))
  const question = `${new Intl.ListFormat('en-GB').format(names)} cannot use ${modelName(model)}. ${message}`
  const detail = { model: { connectionId, model }, waiting, retryFrom }
  if (open) return rewordSignal(store, open, { question, detail })
  raiseSignal(store, { projectId, kind: 'connection', question, detail, agentId })
  trace(store, projectId, { type: 'error', text: question, agentId })
}

/** A job's way to call a model. It waits out a new outage, tries only once in a known one, and notices its end. */
export function callThroughOutages(
  { store, models, lifecycle }: JobServices,
  jobs: Jobs,
  { id, projectId, chatId }: Job,
  onLongWait: () => void,
): Models['call'] {
  let awaitsModel = false
  function onWait(isWaiting: boolean): void {
    // Only a handoff has a clock, so the graph's jobs are spared these writes.
    if (chatId === null || isWaiting === awaitsModel) return
    awaitsModel = isWaiting
    store.write(() => {
      setAwaitsModel(store, id, isWaiting)
      lifecycle.emit('modelWait', projectId)
    })
  }

  return async (request) => {
    const known = (): Signal | undefined => outageOf(store, projectId, request.model)
    const outcome = await models.call({
      ...request,
      retries: () => (known() ? 'none' : 'long'),
      onWait,
      onRetry: (reason, waitMs) =>
        store.write(() => {
          request.onRetry(reason, waitMs)
          if (waitMs > models.patience.backoffMs * LONG_WAIT) onLongWait()
        }),
    })
    const ended = (outcome.kind === 'replied' || outcome.kind === 'refused') && known()
    if (ended) {
      store.write(() => {
        withdrawSignals(store, projectId, { id: ended.id })
        jobs.dispatch(projectId)
      })
    }
    return outcome
  }
}

/** In a transaction, once an agent or a conversation has another model. Others who waited raise the Signal again. */
export function liftOutages({ store, jobs }: { store: Store; jobs: Jobs }, projectId: string, chatId: string): void {
  for (const { id, detail } of openOutages(store, projectId)) {
    if (detail.waiting?.map(idOf).includes(chatId)) withdrawSignals(store, projectId, { id })
  }
  jobs.dispatch(projectId)
}
