import type { ReactNode } from 'react'
import type { PastProject } from '../../../src-main/contract/work.ts'
import { hrefOf } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { formatCost, formatDay } from '../../ui/format.ts'
import { Rows, Section } from '../../ui/page.tsx'
import { Loaded } from '../../ui/states.tsx'
import { projectState, Status } from '../../ui/status.tsx'

export function PastWork({ groupId }: { groupId: string }): ReactNode {
  // Not on every change to a running project, which would add up the whole history for each model call.
  const query = useQuery('groups.history', { groupId }, [
    'crews',
    (event) => event.type === 'project.updated' && event.project.finishedAt !== null,
  ])
  return (
    <Section title="Past work">
      <Loaded query={query}>
        {(history) => (
          <Rows>
            {history.length === 0 && (
              <p className="text-muted">Projects that run with this group as their crew appear here.</p>
            )}
            {history.map((past) => (
              <PastRow key={past.project.id} {...past} />
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  )
}

function PastRow({ project, seats }: PastProject): ReactNode {
  return (
    <div className="flex flex-col gap-1">
      <div className="flex items-center gap-3">
        <a href={hrefOf({ view: 'project', projectId: project.id })} className="truncate font-medium hover:underline">
          {project.title}
        </a>
        <span className="grow text-sm whitespace-nowrap text-muted">{formatDay(project.createdAt)}</span>
        <Status state={projectState(project)} className="text-sm" />
      </div>
      {seats.length === 0 && <p className="text-muted">No seat had a role that this plan needed.</p>}
      {seats.length > 0 && (
        <table className="w-full table-fixed text-muted tabular-nums">
          <thead className="sr-only">
            <tr>
              <th>Seat</th>
              <th>Tasks</th>
              <th>Cost</th>
            </tr>
          </thead>
          <tbody>
            {seats.map(({ role, name, person, tasks, tasksDone, costUsd, costEstimated }) => (
              <tr key={`${role} ${name}`} className="flex h-6 items-center gap-4">
                <td className="grow truncate">
                  <span className="text-ink">{name}</span> · {role}
                </td>
                <td className="shrink-0">
                  {tasksDone} of {tasks} done
                </td>
                <td className="w-24 shrink-0 text-right">{person ? 'Person' : formatCost(costUsd, costEstimated)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </div>
  )
}
