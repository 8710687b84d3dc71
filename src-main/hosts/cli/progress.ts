import { clip, count } from '../../contract/format.ts'
import type { ProjectSummary, TraceEvent } from '../../contract/projects.ts'
import type { Session } from './session.ts'
import { spent } from './status.ts'
import { oneLine, showStatus } from './terminal.ts'
import { readTrace, traceLine } from './trace-lines.ts'

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
const EXCERPT_LIMIT = 100

/** Reports the trace as it grows: from now on, or after the event `after`. Stopping reports the rest. */
export function followProgress(session: Session, projectId: string, after?: number): () => Promise<void> {
  const { call, engine, report } = session
  const lastSeq = async (): Promise<number> =>
    (await call('trace.list', { projectId, last: true, limit: 1 })).events[0]?.seq ?? 0
  let reported = after === undefined ? lastSeq() : Promise.resolve(after)

  function catchUp(): Promise<number> {
    return (reported = reported.then(async (seq) => {
      // This fails only while a pause closes the engine. The last call, made afterwards, gets what was missed.
      const events = await readTrace(call, projectId, seq).catch(() => [])
      report(...events.filter(isNews).map((event) => traceLine(excerpt(event))))
      return events.at(-1)?.seq ?? seq
    }))
  }

  let project: ProjectSummary | undefined
  const unsubscribe = engine.subscribe((events) => {
    for (const event of events) {
      if (event.type === 'project.updated' && event.project.id === projectId) project = event.project
    }
    if (events.some((event) => event.type === 'trace' && event.projectId === projectId)) void catchUp()
  })
  let frame = 0
  const spin = (): void => showStatus(`${SPINNER.charAt(frame++ % SPINNER.length)} ${activity(project)}`)
  const spinner = process.stderr.isTTY ? setInterval(spin, 100).unref() : undefined
  void catchUp()

  return async () => {
    unsubscribe()
    clearInterval(spinner)
    await catchUp()
  }
}

const isNews = ({ type, failed }: TraceEvent): boolean => failed || (type !== 'think' && type !== 'tool.result')

function excerpt(event: TraceEvent): TraceEvent {
  return event.type === 'message' ? { ...event, text: clip(oneLine(event.text), EXCERPT_LIMIT) } : event
}

function activity(project: ProjectSummary | undefined): string {
  if (!project) return 'Working'
  const { status, tasksDone, tasksTotal } = project
  const tasks = status === 'running' ? `${tasksDone} of ${count(tasksTotal, 'task')} done` : 'Working'
  return `${status === 'planning' ? 'Planning' : status === 'review' ? 'Reviewing' : tasks} · ${spent(project)}`
}
