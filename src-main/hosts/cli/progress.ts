import { count, oneLine } from '../../contract/format.ts'
import type { ProjectStatus, ProjectSummary, TraceEvent } from '../../contract/projects.ts'
import type { Engine } from '../../engine.ts'
import type { Session } from './session.ts'
import { spent } from './status.ts'
import { showStatus } from './terminal.ts'
import { excerpt, readTrace, traceLines } from './trace-lines.ts'

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'

/** Reports the trace as it grows, until the returned function is called. */
export async function followProgress(
  { engine, call, report }: Session,
  projectId: string,
  { fromStart = false } = {},
): Promise<() => void> {
  const traceLine = await traceLines(call, projectId)
  let told = 0
  function tell(events: TraceEvent[]): void {
    report(
      ...events
        .filter((event) => event.seq > told && isNews(event))
        .map(shortened)
        .map(traceLine),
    )
    told = Math.max(told, events.at(-1)?.seq ?? 0)
  }
  const unsubscribe = engine.subscribe(
    (events) => tell(events.flatMap((it) => (it.type === 'trace' && it.projectId === projectId ? it.event : []))),
    ['trace'],
  )
  if (fromStart) tell(await readTrace(call, projectId))
  const stopSpinner = process.stderr.isTTY ? spin(engine, projectId) : undefined
  return () => {
    unsubscribe()
    stopSpinner?.()
  }
}

const isNews = ({ type, failed }: TraceEvent): boolean => failed || (type !== 'think' && type !== 'tool.result')

function shortened(event: TraceEvent): TraceEvent {
  return event.type === 'message' ? { ...event, text: excerpt(event.text) } : event
}

/** Keeps a line at the foot of the terminal with the stage, the spend and the running tasks. */
function spin(engine: Engine, projectId: string): () => void {
  let stage = 'Working'
  let scan: string | undefined
  const running = new Map<string, string>()
  const unsubscribe = engine.subscribe(
    (events) => {
      for (const event of events) {
        if (event.type === 'project.updated' && event.project.id === projectId) stage = stageOf(event.project)
        if (event.type === 'progress' && event.ref === `scan:${projectId}`)
          scan = event.done < event.total ? oneLine(event.label) : undefined
        if (event.type !== 'task.updated' || event.projectId !== projectId) continue
        if (event.task.status === 'running') running.set(event.task.key, oneLine(event.task.title))
        else running.delete(event.task.key)
      }
    },
    ['project.updated', 'task.updated', 'progress'],
  )
  let frame = 0
  const timer = setInterval(() => {
    showStatus(
      `${SPINNER.charAt(frame++ % SPINNER.length)} ${[stage, ...(scan ? [scan] : running.values())].join(' · ')}`,
    )
  }, 100)
  return () => {
    unsubscribe()
    clearInterval(timer)
  }
}

function stageOf(project: ProjectSummary): string {
  const stages: Partial<Record<ProjectStatus, string>> = {
    planning: 'Planning',
    running: `${project.tasksDone} of ${count(project.tasksTotal, 'task')} done`,
    review: 'Reviewing',
  }
  return `${stages[project.status] ?? 'Working'} · ${spent(project)}`
}
