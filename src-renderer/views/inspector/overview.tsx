import { type ReactNode, useCallback } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import { type Project, UNDER_WAY } from '../../../src-main/contract/projects.ts'
import { call } from '../../app/client.ts'
import { onSubmitKey } from '../../app/commands.ts'
import { useProject } from '../../app/data.ts'
import { useStored } from '../../app/stored.ts'
import { Avatar } from '../../ui/avatar.tsx'
import { Button } from '../../ui/button.tsx'
import { Textarea } from '../../ui/field.tsx'
import { agentRole } from '../../ui/format.ts'
import { Notice } from '../../ui/notice.tsx'
import { ErrorNotice, Loaded } from '../../ui/states.tsx'
import { edit } from '../project/edits.ts'
import { Forecast, useRunPreview } from '../project/forecast.tsx'
import { useScope, useTasks } from '../project/scope.tsx'
import { personName } from '../project/task-parts.tsx'
import { SignalCard } from '../signals/signal-card.tsx'
import { Directions } from './directions.tsx'
import { LongText } from './long-text.tsx'
import { NoteBox } from './note-box.tsx'
import { Pane, Part } from './pane.tsx'

/** A plan can hold thousands of people's steps. The rest move up as these are answered. */
const SHOWN_SIGNALS = 20

/** The project as a whole: what waits for the user, the plan's cost and team, and the brief. */
export function Overview({ soughtSignal, onClose }: { soughtSignal?: string; onClose: () => void }): ReactNode {
  const { projectId, signals, readOnly } = useScope()
  const query = useProject(projectId)
  const land = useCallback((card: HTMLElement | null) => card?.focus(), [])
  return (
    <Pane label="Overview" heading={<span className="px-1.5">Overview</span>} onClose={onClose}>
      {signals
        // Those that hold the whole project come first.
        .toSorted((a, b) => Number(a.taskKey !== null) - Number(b.taskKey !== null))
        .filter(({ id }, index) => index < SHOWN_SIGNALS || id === soughtSignal)
        .map((signal) => (
          <div key={signal.id} tabIndex={-1} ref={signal.id === soughtSignal ? land : undefined} className="rounded-lg">
            <SignalCard signal={signal} />
          </div>
        ))}
      {signals.length > SHOWN_SIGNALS && <p className="text-muted">More follow as you answer these.</p>}
      <Loaded query={query}>
        {(project) => (
          <>
            {project.status === 'draft' && project.tasksTotal > 0 && !readOnly && <BeforeStart project={project} />}
            {UNDER_WAY.includes(project.status) && <NoteBox />}
            <Directions />
            <Staff />
            {project.tasksTotal > 0 && project.status !== 'planning' && !readOnly && <Revision project={project} />}
            {project.brief && (
              <Part title="Brief">
                <LongText text={project.brief} limit={600} />
              </Part>
            )}
            {project.tasksTotal === 0 && !project.brief && signals.length === 0 && (
              <p className="text-muted">Nothing waits for you here.</p>
            )}
          </>
        )}
      </Loaded>
    </Pane>
  )
}

function BeforeStart({ project }: { project: Project }): ReactNode {
  const { data, error, reload } = useRunPreview(false)
  return (
    <>
      <p>
        <span className="block text-prose font-semibold">The plan is ready</span>
        <span className="text-muted">Look it over and change what you like. Nothing runs until you press Start.</span>
      </p>
      <Part title="Expected cost">
        {error ? <ErrorNotice error={error} retry={reload} /> : data && <Forecast preview={data} project={project} />}
      </Part>
    </>
  )
}

/** Who has which share of the tasks. */
function Staff(): ReactNode {
  const { agents } = useScope()
  const staff = new Map<string, { name: string; role: string; color?: string; tasks: number }>()
  for (const { agentId, person, role } of useTasks(({ byKey }) => byKey).values()) {
    const agent = agents.get(agentId ?? '')
    const key = person ?? agent?.id ?? `role ${role}`
    const member =
      person === null ? (agent ?? { name: 'To be assigned', role }) : { name: personName(person), role: '' }
    staff.set(key, { ...member, tasks: (staff.get(key)?.tasks ?? 0) + 1 })
  }
  if (staff.size === 0) return null
  return (
    <Part title="Team">
      <ul>
        {[...staff].map(([key, { name, role, color, tasks }]) => (
          <li key={key} className="flex h-8 items-center gap-2">
            <Avatar name={name} color={color} />
            <span className="truncate">{name}</span>
            <span className="flex-1 truncate text-muted first-letter:uppercase">{agentRole({ name, role })}</span>
            <span className="shrink-0 text-sm text-muted tabular-nums">{count(tasks, 'task')}</span>
          </li>
        ))}
      </ul>
    </Part>
  )
}

function Revision({ project: { id: projectId, failedRevision, problem } }: { project: Project }): ReactNode {
  const [typed, setTyped] = useStored<{ text: string } | null>(`revision:${projectId}`, null)
  // A request that failed comes back, to be sent again or reworded.
  const request = typed?.text ?? failedRevision?.request ?? ''
  function revise(): void {
    if (request.trim())
      edit(projectId, () => call('plans.revise', { projectId, request }).then(() => setTyped(undefined)))
  }
  return (
    <Part title="Change the plan">
      {failedRevision && failedRevision.message !== problem && <Notice tone="fail">{failedRevision.message}</Notice>}
      <Textarea
        rows={2}
        aria-label="What should change in the plan?"
        placeholder="Say what should change, in your own words"
        maxLength={20_000}
        className="max-h-48"
        value={request}
        onChange={(event) => setTyped({ text: event.target.value })}
        onKeyDown={onSubmitKey(revise)}
      />
      <Button size="sm" className="self-end" disabled={!request.trim()} onClick={revise}>
        Revise the plan
      </Button>
    </Part>
  )
}
