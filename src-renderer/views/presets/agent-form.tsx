import type { ReactNode } from 'react'
import { PRESET_LIMITS, type PresetAgent, supervisorsOf } from '../../../src-main/contract/presets.ts'
import { useQuery } from '../../app/query.ts'
import { Field, Input, Textarea } from '../../ui/field.tsx'
import { Select } from '../../ui/select.tsx'
import { Checkbox } from '../../ui/switch.tsx'

interface AgentFormProps {
  agent: PresetAgent
  agents: PresetAgent[]
  onChange: (change: Partial<PresetAgent>) => void
}

export function AgentForm({ agent, agents, onChange }: AgentFormProps): ReactNode {
  const { skills = [] } = agent
  const known = useQuery('skills.list', {}, ['tools']).data ?? []
  const offered = new Set([...known.flatMap(({ name, isDefault }) => (isDefault ? [] : name)), ...skills])
  const supervisors = agents.filter(({ key }) => key !== agent.key && !supervisorsOf(agents, key).includes(agent.key))
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Name">
          <Input
            maxLength={PRESET_LIMITS.name}
            value={agent.name}
            onChange={(event) => onChange({ name: event.target.value })}
          />
        </Field>
        <Field label="Role">
          <Input
            maxLength={PRESET_LIMITS.name}
            value={agent.role}
            onChange={(event) => onChange({ role: event.target.value })}
          />
        </Field>
      </div>
      <Field label="Instructions">
        <Textarea
          rows={5}
          maxLength={PRESET_LIMITS.systemPrompt}
          className="max-h-44"
          value={agent.systemPrompt}
          onChange={(event) => onChange({ systemPrompt: event.target.value })}
        />
      </Field>
      <Field label="Reports to">
        <Select
          value={agent.supervisorKey ?? ''}
          options={[
            { value: '', label: 'Nobody' },
            ...supervisors.map(({ key, name }) => ({ value: key, label: name })),
          ]}
          onChange={(key) => onChange({ supervisorKey: key || undefined })}
        />
      </Field>
      <fieldset className="flex flex-wrap gap-x-4 gap-y-1">
        <legend className="mb-1.5 text-sm font-medium">Skills</legend>
        {Array.from(offered, (skill) => (
          <Checkbox
            key={skill}
            checked={skills.includes(skill)}
            onChange={(on) => onChange({ skills: on ? [...skills, skill] : skills.filter((other) => other !== skill) })}
          >
            {skill}
          </Checkbox>
        ))}
      </fieldset>
    </>
  )
}
