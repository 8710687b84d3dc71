import { Pencil, Plus, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { NewProfile, SavedAgent } from '../../../src-main/contract/crews.ts'
import { type ModelChoice, modelName } from '../../../src-main/contract/models.ts'
import { call } from '../../app/client.ts'
import { useEditor } from '../../app/editor.ts'
import { toast } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Field } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { skillLabel } from '../../ui/format.ts'
import { Menu } from '../../ui/menu.tsx'
import { OptionalModelPicker } from '../../ui/model-picker.tsx'
import { Column, Rows, Section } from '../../ui/page.tsx'
import { editableProfile, ProfileFields } from '../team/profile-fields.tsx'
import { HolderRow } from './holder-row.tsx'
import type { Crews } from './use-crews.ts'

type AgentForm = NewProfile & { id?: string; model?: ModelChoice | null }

export function SavedAgents({ savedAgents }: Crews): ReactNode {
  const editor = useEditor<AgentForm>('saved-agent')
  const edited = editor.value

  async function remove(agent: SavedAgent): Promise<void> {
    await call('savedAgents.remove', { savedAgentId: agent.id })
    toast(`Deleted ${agent.name}`, { undo: () => call('savedAgents.restore', { savedAgentId: agent.id }) })
  }

  function save(form: AgentForm): Promise<SavedAgent> {
    const stored = savedAgents.find(({ id }) => id === form.id)
    return call('savedAgents.save', stored ? { ...stored, ...editor.edits(stored) } : form)
  }

  const add = (
    <Button icon={Plus} onClick={() => editor.open(editableProfile())}>
      New agent
    </Button>
  )
  return (
    <Column>
      <Section
        title="Saved agents"
        hint="A plan reuses one that has the role and most of the skills that it needs."
        actions={add}
      >
        <Rows>
          {savedAgents.length === 0 && (
            <p className="text-muted">None yet. Write one here, or save one from a project's team.</p>
          )}
          {savedAgents.map((agent) => (
            <HolderRow
              key={agent.id}
              name={agent.name}
              color={agent.color}
              notes={[agent.role, agent.skills.map(skillLabel).join(', '), modelName(agent.model?.model ?? '')]}
              onOpen={() => editor.open(agent)}
            >
              <Menu
                label={`Actions for ${agent.name}`}
                items={[
                  { label: 'Edit agent…', icon: Pencil, run: () => editor.open(agent) },
                  { label: 'Delete', icon: Trash2, danger: true, run: () => remove(agent) },
                ]}
              />
            </HolderRow>
          ))}
        </Rows>
      </Section>
      {edited && (
        <FormDialog
          title={edited.id ? 'Edit the agent' : 'New agent'}
          description={edited.id && 'Projects that already have it keep their own copy.'}
          action="Save"
          save={() => editor.save(() => save(edited))}
          onClose={editor.close}
        >
          <ProfileFields profile={edited} onChange={editor.change}>
            <Field inline label="Model">
              <OptionalModelPicker
                label="Model"
                value={edited.model ?? null}
                onChange={(model) => editor.change({ model })}
              />
            </Field>
          </ProfileFields>
        </FormDialog>
      )}
    </Column>
  )
}
