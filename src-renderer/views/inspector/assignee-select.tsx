import { type ReactNode, useState } from 'react'
import type { TaskSummary } from '../../../src-main/contract/plans.ts'
import { useQuery } from '../../app/query.ts'
import { Field, Input } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { agentRole } from '../../ui/format.ts'
import { type Option, Select } from '../../ui/select.tsx'
import { changeTask, type TaskChange } from '../project/edits.ts'
import { useScope } from '../project/scope.tsx'
import { personName } from '../project/task-parts.tsx'

type Choice = TaskChange['assignee'] | 'someone else'

const valueOf = (choice: Choice): string => JSON.stringify(choice)

export function AssigneeSelect({ task: { key, role, agentId, person } }: { task: TaskSummary }): ReactNode {
  const { projectId, agents, readOnly } = useScope()
  const people = useQuery('crews.list', {}, ['crews']).data?.people ?? []
  const [naming, setNaming] = useState(false)
  function choose(choice: Choice): void {
    setNaming(choice === 'someone else')
    if (choice !== 'someone else') changeTask(projectId, key, { assignee: choice })
  }

  const options: Option[] = [
    { value: valueOf(null), label: 'Nobody yet', hint: `Muster finds or makes an agent for the role “${role}”.` },
    ...[...agents.values()]
      .filter(({ id, archived }) => !archived || id === agentId)
      .map((agent) => ({
        value: valueOf({ agentId: agent.id }),
        label: agent.name,
        hint: agentRole(agent),
        group: 'Agents',
      })),
    ...people.map(({ name }) => ({ value: valueOf({ person: name }), label: personName(name), group: 'People' })),
    { value: valueOf('someone else'), label: 'Someone else…', group: 'People' },
  ]
  return (
    <>
      <Select
        quiet
        label="Assignee"
        className="text-ink!"
        disabled={readOnly}
        options={options}
        value={valueOf(person === null ? (agentId === null ? null : { agentId }) : { person })}
        onChange={(value) => choose(JSON.parse(value) as Choice)}
      />
      {naming && <PersonDialog onName={(name) => choose({ person: name })} onClose={() => setNaming(false)} />}
    </>
  )
}

function PersonDialog({ onName, onClose }: { onName: (name: string) => void; onClose: () => void }): ReactNode {
  const [name, setName] = useState('')
  return (
    <FormDialog
      size="sm"
      title="Assign to a person"
      description="The run waits at this step until you hand in their result."
      onClose={onClose}
      action="Assign"
      save={async () => onName(name)}
    >
      <Field label="Name">
        <Input
          required
          pattern=".*\S.*"
          maxLength={120}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
    </FormDialog>
  )
}
