import { useSyncExternalStore } from 'react'
import type { LiveEvent } from '../../src-main/contract/events.ts'
import { subscribe } from './client.ts'

type Source = { jobId: number } | { chatId: string } | { projectId: string; taskKey: string | null }
export type Progress = Extract<LiveEvent, { type: 'progress' }>

/** Several times as many as can be under way at once. */
const KEPT = 1000

const texts = new Map<string, string>()
const progress = new Map<string, Progress>()

function keyOf(source: Source): string {
  if ('jobId' in source) return `job ${source.jobId}`
  return 'chatId' in source ? `chat ${source.chatId}` : `task ${source.projectId} ${source.taskKey ?? ''}`
}

function keep<Value>(map: Map<string, Value>, key: string, value: Value): void {
  map.delete(key)
  map.set(key, value)
  if (map.size > KEPT) map.delete(map.keys().next().value ?? key)
}

subscribe((events) => {
  for (const event of events) {
    if (event.type === 'progress') keep(progress, event.ref, event)
    else if (event.type === 'task.updated' && event.task.status !== 'running') {
      texts.delete(keyOf({ projectId: event.projectId, taskKey: event.task.key }))
    } else if (event.type === 'stream') {
      const { jobId, chatId, projectId, taskKey, offset } = event
      // A window that opens in the middle of a reply has missed its start.
      const text = (offset === 0 ? '' : (texts.get(keyOf({ jobId })) ?? '…')) + event.text
      keep(texts, keyOf({ jobId }), text)
      if (chatId !== null) keep(texts, keyOf({ chatId }), text)
      if (chatId === null || taskKey !== null) keep(texts, keyOf({ projectId, taskKey }), text)
    }
  }
})

/** The latest reply, as far as it is written. It outlives its job, so show it only while that runs. */
export function useLiveText(source: Source | null): string {
  return useSyncExternalStore(subscribe, () => (source && texts.get(keyOf(source))) ?? '')
}

export function useProgress(ref: string | null): Progress | undefined {
  return useSyncExternalStore(subscribe, () => (ref === null ? undefined : progress.get(ref)))
}
