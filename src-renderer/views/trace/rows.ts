import { jsonrepair } from 'jsonrepair'
import { inWords } from '../../../src-main/contract/in-words.ts'
import type { TraceEvent, TraceType } from '../../../src-main/contract/projects.ts'
import { includesFolded } from '../../../src-main/contract/search.ts'
import type { Signal } from '../../../src-main/contract/signals.ts'

/** One line of the trace. A tool call shares it with its result. */
export interface Row {
  event: TraceEvent
  result?: TraceEvent
}

export interface TraceFilter {
  taskKey?: string
  agentId?: string
  types?: TraceType[]
  problems?: boolean
  search?: string
}

/** The same test that `trace.list` makes, for events that arrive later. */
export function matches(event: TraceEvent, { taskKey, agentId, types, problems, search }: TraceFilter): boolean {
  return (
    (!taskKey || event.taskKey === taskKey) &&
    (!agentId || event.agentId === agentId) &&
    (!types || types.includes(event.type)) &&
    (!problems || event.failed || event.type === 'error') &&
    (!search || includesFolded(`${event.text} ${event.detail ?? ''}`, search))
  )
}

/** Adds later rows to earlier ones. A result joins its call, or stands alone where that is filtered out or not loaded. */
export function joinRows(earlier: readonly Row[], later: readonly Row[]): Row[] {
  const rows = [...earlier]
  const open = new Map<string, number>()
  const note = ({ event, result }: Row, index: number): void => {
    if (event.type === 'tool.call' && event.callKey !== null && !result) open.set(event.callKey, index)
  }
  rows.forEach(note)
  for (const row of later) {
    const { type, callKey } = row.event
    const index = type === 'tool.result' && callKey !== null ? (open.get(callKey) ?? -1) : -1
    const call = rows[index]
    if (call && !call.result) rows[index] = { event: call.event, result: row.event }
    else note(row, rows.push(row) - 1)
  }
  return rows
}

export function toRows(events: readonly TraceEvent[]): Row[] {
  return joinRows(
    [],
    events.map((event) => ({ event })),
  )
}

export function hasFailed({ event, result }: Row): boolean {
  return event.failed || result?.failed === true
}

/** Only a call that has succeeded is told in the past tense. */
export function sentence({ event, result }: Row): string {
  return result && !result.failed ? result.text : event.text
}

/** The open Signal that this row's call waits for. */
export function awaitedSignal({ event, result }: Row, signals: readonly Signal[]): Signal | undefined {
  const { type, detail, taskKey, agentId } = event
  if (type !== 'tool.call' || result || detail === null) return undefined
  // A long input is stored cut short.
  const input = detail.replace(/…$/, '')
  return signals.find(({ kind, question, detail: { call }, ...signal }) => {
    const asked = kind === 'question' ? { question } : call?.input
    return signal.taskKey === taskKey && signal.agentId === agentId && JSON.stringify(asked ?? null).startsWith(input)
  })
}

/** A tool's input as names and values, so that it is read as words and not as JSON. Anything else stays as it is. */
export function readDetail(detail: string): { name: string | null; text: string }[] {
  try {
    // A long input is stored cut short.
    const value: unknown = JSON.parse(/^\{".*…$/s.test(detail) ? jsonrepair(detail) : detail)
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) {
      return Object.entries(value).map(([name, part]) => ({ name, text: inWords(part) }))
    }
  } catch {
    // It is prose.
  }
  return [{ name: null, text: detail }]
}
