import type { Call } from '../../contract/methods.ts'
import type { TraceEvent } from '../../contract/projects.ts'
import { dim, styled, type Text } from './terminal.ts'

/** Every event after `after`, however many pages that takes. */
export async function readTrace(call: Call, projectId: string, after = 0): Promise<TraceEvent[]> {
  const events: TraceEvent[] = []
  for (let cursor: number | null = after; cursor !== null;) {
    const page: { events: TraceEvent[]; cursor: number | null } = await call('trace.list', { projectId, after: cursor })
    events.push(...page.events)
    cursor = page.cursor
  }
  return events
}

export function traceLine({ at, type, text, taskKey, failed }: TraceEvent): Text {
  const indented = text.trim().replaceAll('\n', '\n          ')
  const quiet = type === 'think' || type === 'tool.result'
  return [
    dim(new Date(at).toTimeString().slice(0, 8)),
    '  ',
    taskKey && [styled('cyan', taskKey), '  '],
    failed ? styled('red', indented) : quiet ? dim(indented) : indented,
  ]
}
