import { count } from '../../contract/format.ts'
import type { ProjectStatus, ProjectSummary, TraceEvent } from '../../contract/projects.ts'
import type { Session } from './session.ts'
import { spent } from './status.ts'
import { oneLine, showStatus } from './terminal.ts'
import { excerpt, readTrace, traceLine } from './trace-lines.ts'

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'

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
      report(...events.filter(isNews).map(shortened).map(traceLine))
      return events.at(-1)?.seq ?? seq
    }))
  }

  let project: ProjectSummary | undefined
  const running = new Map<string, string>()
  const unsubscribe = engine.subscribe((events) => {
    for (const event of events) {
      if (event.type === 'project.updated' && event.project.id === projectId) project = event.project
      if (event.type !== 'task.updated' || event.projectId !== projectId) continue
      if (event.task.status === 'running') running.set(event.task.key, oneLine(event.task.title))
      else running.delete(event.task.key)
    }
    if (events.some((event) => event.type === 'trace' && event.projectId === projectId)) void catchUp()
  })
  let frame = 0
  const spin = (): void => showStatus(`${SPINNER.charAt(frame++ % SPINNER.length)} ${activity(project, running)}`)
  const spinner = process.stderr.isTTY ? setInterval(spin, 100).unref() : undefined
  void catchUp()

  return async () => {
    unsubscribe()
    clearInterval(spinner)
    await catchUp()
  }
}

const isNews = ({ type, failed }: TraceEvent): boolean => failed || (type !== 'think' && type !== 'tool.result')

function shortened(event: TraceEvent): TraceEvent {
  return event.type === 'message' ? { ...event, text: excerpt(event.text) } : event
}

function activity(project: ProjectSummary | undefined, running: Map<string, string>): string {
  if (!project) return 'Working'
  const { status, tasksDone, tasksTotal } = project
  const stages: Partial<Record<ProjectStatus, string>> = {
    planning: 'Planning',
    running: `${tasksDone} of ${count(tasksTotal, 'task')} done`,
    review: 'Reviewing',
  }
  return [stages[status] ?? 'Working', spent(project), ...running.values()].join(' · ')
}
