import { type ReactNode, useState } from 'react'
import type { Agent, NewProfile } from '../../../src-main/contract/crews.ts'
import { call } from '../../app/client.ts'
import { useAgents } from '../../app/data.ts'
import { navigate } from '../../app/navigation.ts'
import { Field } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Select } from '../../ui/select.tsx'
import { editableProfile, ProfileFields } from './profile-fields.tsx'
import { teamRoute } from './side-list.tsx'
import { parentOptions } from './tree.ts'

interface AgentDialogProps {
  projectId: string
  /** The one to edit. */
  agent?: Agent
  onClose: () => void
}

export function AgentDialog({ projectId, agent, onClose }: AgentDialogProps): ReactNode {
  const [profile, setProfile] = useState<NewProfile>(editableProfile(agent))
  const [supervisorId, setSupervisorId] = useState(agent?.supervisorId ?? null)
  const team = [...useAgents(projectId).values()].filter(({ archived }) => !archived)
  const supervisors = parentOptions(team, (other) => other.supervisorId, agent?.id)

  async function save(): Promise<void> {
    if (agent) await call('agents.update', { agentId: agent.id, ...profile, supervisorId })
    else navigate(teamRoute(projectId, (await call('agents.create', { projectId, ...profile, supervisorId })).id))
  }

  return (
    <FormDialog
      title={agent ? `Edit ${agent.name}` : 'Add an agent'}
      action={agent ? 'Save' : 'Add'}
      save={save}
      onClose={onClose}
    >
      <ProfileFields profile={profile} onChange={(change) => setProfile({ ...profile, ...change })}>
        <Field label="Reports to">
          <Select
            value={supervisorId ?? ''}
            options={[{ value: '', label: 'Nobody' }, ...supervisors]}
            onChange={(id) => setSupervisorId(id || null)}
          />
        </Field>
      </ProfileFields>
    </FormDialog>
  )
}
