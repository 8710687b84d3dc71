import { clip, oneLine } from '../../contract/format.ts'
import type { Call } from '../../contract/methods.ts'
import type { TraceEvent } from '../../contract/projects.ts'
import { dim, styled, type Text } from './terminal.ts'

const EXCERPT_LIMIT = 100
const UNDER_TIME = ' '.repeat(10)

/** Every event, however many pages that takes. */
export async function readTrace(call: Call, projectId: string): Promise<TraceEvent[]> {
  const events: TraceEvent[] = []
  for (let cursor: number | null = 0; cursor !== null;) {
    const page: { events: TraceEvent[]; cursor: number | null } = await call('trace.list', { projectId, after: cursor })
    events.push(...page.events)
    cursor = page.cursor
  }
  return events
}

export const excerpt = (text: string): string => clip(oneLine(text), EXCERPT_LIMIT)

/** Gives the function that prints a project's events: each under its task, or in a chat under its agent. */
export async function traceLines(call: Call, projectId: string): Promise<(event: TraceEvent) => Text> {
  const names = new Map((await call('agents.list', { projectId })).map(({ id, name }) => [id, oneLine(name)]))
  return (event) => {
    const time = new Date(event.at).toTimeString().slice(0, 8)
    const source = event.taskKey ?? names.get(event.agentId ?? '')
    return [dim(time), '  ', source ? [styled('cyan', source), '  '] : '', sentence(event)]
  }
}

function sentence({ type, text, detail, failed }: TraceEvent): Text {
  // A result's own text repeats its call's.
  const shown = type === 'tool.result' ? `↳ ${excerpt(detail ?? text)}` : text.trim().replace(/\n+/g, `\n${UNDER_TIME}`)
  if (failed) return styled('red', shown)
  return type === 'think' || type === 'tool.result' ? dim(shown) : shown
}
