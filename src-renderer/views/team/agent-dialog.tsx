import type { ReactNode } from 'react'
import type { NewProfile } from '../../../src-main/contract/crews.ts'
import { call } from '../../app/client.ts'
import { useAgents } from '../../app/data.ts'
import { type Editor, useEditor } from '../../app/editor.ts'
import { navigate } from '../../app/navigation.ts'
import { Field } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Select } from '../../ui/select.tsx'
import { ProfileFields } from './profile-fields.tsx'
import { teamRoute } from './side-list.tsx'
import { parentOptions } from './tree.ts'

/** A new agent has no `agentId`. */
type AgentForm = NewProfile & { agentId?: string; supervisorId?: string | null }

export const useAgentEditor = (projectId: string): Editor<AgentForm> => useEditor(`agent:${projectId}`)

/** Shows whatever `useAgentEditor` has opened. */
export function AgentDialog({ projectId }: { projectId: string }): ReactNode {
  const editor = useAgentEditor(projectId)
  const agents = useAgents(projectId)
  if (!editor.value) return null
  const { agentId, ...fields } = editor.value
  const team = [...agents.values()].filter(({ archived }) => !archived)

  async function save(): Promise<void> {
    if (agentId) await call('agents.update', { ...editor.edits(agents.get(agentId)), agentId })
    else navigate(teamRoute(projectId, (await call('agents.create', { projectId, ...fields })).id))
  }

  return (
    <FormDialog
      title={agentId ? `Edit ${agents.get(agentId)?.name ?? fields.name}` : 'Add an agent'}
      action={agentId ? 'Save' : 'Add'}
      save={() => editor.save(save)}
      onClose={editor.close}
    >
      <ProfileFields profile={fields} onChange={editor.change}>
        <Field label="Reports to">
          <Select
            value={fields.supervisorId ?? ''}
            options={[{ value: '', label: 'Nobody' }, ...parentOptions(team, (other) => other.supervisorId, agentId)]}
            onChange={(id) => editor.change({ supervisorId: id || null })}
          />
        </Field>
      </ProfileFields>
    </FormDialog>
  )
}
