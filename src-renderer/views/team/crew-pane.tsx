import type { ReactNode } from 'react'
import { type Binding, leadsGroup } from '../../../src-main/contract/crews.ts'
import { count } from '../../../src-main/contract/format.ts'
import type { Project } from '../../../src-main/contract/projects.ts'
import type { Staffing } from '../../../src-main/contract/work.ts'
import { call } from '../../app/client.ts'
import { hrefOf } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { Field } from '../../ui/field.tsx'
import { agentRole } from '../../ui/format.ts'
import { Column, Rows, Section } from '../../ui/page.tsx'
import { Select } from '../../ui/select.tsx'
import { Loaded } from '../../ui/states.tsx'
import { Switch } from '../../ui/switch.tsx'
import { HolderRow, SeatRow } from '../crews/holder-row.tsx'
import { useCrews } from '../crews/use-crews.ts'

const SOURCES = { member: 'On this team', saved: 'Saved agent', ephemeral: 'Made for this project' }

const toDo = (tasks: number): string => (tasks > 0 ? `${count(tasks, 'task')} to do` : 'Nothing to do')

/** The project's crew, and who would get its work. */
export function CrewPane({ project }: { project: Project }): ReactNode {
  const query = useQuery('crews.staffing', { projectId: project.id }, ['crews', 'agents', 'tasks', 'project'])
  return (
    <Loaded query={query}>
      {(staffing) => (
        <Column>
          <Choice project={project} binding={staffing.binding} />
          <Takers {...staffing} />
        </Column>
      )}
    </Loaded>
  )
}

function Choice({ project, binding }: { project: Project; binding: Binding | null }): ReactNode {
  const groups = useCrews().data?.groups ?? []
  const crew = groups.find(({ id }) => id === binding?.groupId)
  const bind = (groupId: string | null, includeDescendants = false): void =>
    attempt(() => call('crews.bind', { projectId: project.id, groupId, includeDescendants }))
  const options = groups.map(({ id, name, membership }) => ({
    value: id,
    label: name,
    disabled: membership === null,
    hint: membership === null ? 'You are not in this group' : undefined,
  }))
  const manage = (
    <a href={hrefOf({ view: 'crews', at: crew?.id })} className="link whitespace-nowrap">
      Manage crews
    </a>
  )
  return (
    <Section title="Crew" hint="Its seats take the tasks with their roles." actions={manage}>
      <Rows>
        <Field inline label="Staffed by" hint="From the next run.">
          <Select
            value={crew?.id ?? ''}
            options={[{ value: '', label: 'Automatic assembly' }, ...options]}
            disabled={project.trashed}
            className="w-48 shrink-0"
            onChange={(id) => bind(id || null)}
          />
        </Field>
        {crew && groups.some(({ parentId }) => parentId === crew.id) && (
          <Field
            inline
            label="Include the groups below it"
            hint={
              leadsGroup(crew.membership)
                ? 'The nearest seat with a role gets the work.'
                : `Only the lead or the owner of ${crew.name} can turn this on.`
            }
          >
            <Switch
              checked={binding?.includeDescendants ?? false}
              disabled={project.trashed || !leadsGroup(crew.membership)}
              onChange={(on) => bind(crew.id, on)}
            />
          </Field>
        )}
      </Rows>
    </Section>
  )
}

function Takers({ binding, seats, others }: Staffing): ReactNode {
  return (
    <>
      {binding && (
        <Section title="Seats" hint={seats.length === 0 && 'This crew has no seats yet.'}>
          {seats.length > 0 && (
            <Rows>
              {seats.map(({ groupName, tasks, shadowed, ...seat }) => (
                <SeatRow key={seat.id} seat={seat} note={seat.groupId !== binding.groupId && groupName}>
                  {shadowed ? 'An earlier seat has this role' : toDo(tasks)}
                </SeatRow>
              ))}
            </Rows>
          )}
        </Section>
      )}
      {others.length > 0 && (
        <Section title={binding ? 'Roles without a seat' : 'Who would get work'}>
          <Rows>
            {others.map(({ role, name, color, source, tasks }) => (
              <HolderRow
                key={role}
                name={name}
                color={color}
                notes={[agentRole({ name, role }) ?? false, SOURCES[source]]}
              >
                {toDo(tasks)}
              </HolderRow>
            ))}
          </Rows>
        </Section>
      )}
    </>
  )
}
