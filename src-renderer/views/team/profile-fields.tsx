import { Radio } from '@base-ui/react/radio'
import { RadioGroup } from '@base-ui/react/radio-group'
import type { ReactNode } from 'react'
import { AGENT_COLORS, INSTRUCTIONS_LIMIT, type NewProfile } from '../../../src-main/contract/crews.ts'
import { useQuery } from '../../app/query.ts'
import { Field, Input, Textarea } from '../../ui/field.tsx'
import { overlength, skillLabel } from '../../ui/format.ts'
import { Checkbox } from '../../ui/switch.tsx'

const COLOR_NAMES = ['Indigo', 'Teal', 'Orange', 'Purple', 'Green', 'Pink', 'Blue', 'Olive']

/** Just the fields that the form edits, blank for a new agent. */
export function editableProfile(agent?: NewProfile): NewProfile {
  const { name = '', role = '', systemPrompt, skills, color } = agent ?? {}
  return { name, role, systemPrompt, skills, color }
}

interface ProfileFieldsProps {
  profile: NewProfile
  onChange: (change: Partial<NewProfile>) => void
  /** Goes below the instructions, such as whom the agent reports to. */
  children?: ReactNode
}

export function ProfileFields({ profile, onChange, children }: ProfileFieldsProps): ReactNode {
  const { name, role, systemPrompt = '', skills = [], color } = profile
  const known = useQuery('skills.list', {}, ['tools']).data ?? []
  const unknown = skills.filter((skill) => !known.some((other) => other.name === skill))
  const offered = [
    ...known.filter(({ isDefault }) => !isDefault),
    ...unknown.map((skill) => ({ name: skill, description: 'Not set up on this computer.' })),
  ]
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Name">
          <Input required maxLength={120} value={name} onChange={(event) => onChange({ name: event.target.value })} />
        </Field>
        <Field label="Role">
          <Input required maxLength={120} value={role} onChange={(event) => onChange({ role: event.target.value })} />
        </Field>
      </div>
      <Field label="Instructions" error={overlength(systemPrompt, INSTRUCTIONS_LIMIT)}>
        <Textarea
          rows={5}
          placeholder="What it is good at, how it works and what it hands back"
          className="max-h-56"
          value={systemPrompt}
          onChange={(event) => onChange({ systemPrompt: event.target.value })}
        />
      </Field>
      {children}
      <fieldset className="flex min-w-0 flex-col gap-1.5">
        <legend className="mb-1.5 text-sm font-medium">
          Skills <span className="font-normal text-muted">besides reading, writing and calculating</span>
        </legend>
        {offered.map(({ name: skill, description }) => (
          <Checkbox
            key={skill}
            checked={skills.includes(skill)}
            onChange={(on) => onChange({ skills: on ? [...skills, skill] : skills.filter((other) => other !== skill) })}
          >
            {skillLabel(skill)} <span className="text-muted">· {description}</span>
          </Checkbox>
        ))}
      </fieldset>
      <RadioGroup
        aria-label="Colour"
        value={color ?? null}
        onValueChange={(chosen) => onChange({ color: chosen ?? undefined })}
        className="flex items-center gap-2"
      >
        <span className="mr-1 text-sm font-medium">Colour</span>
        {AGENT_COLORS.map((choice, index) => (
          <Radio.Root
            key={choice}
            value={choice}
            aria-label={COLOR_NAMES[index]}
            style={{ background: choice }}
            className="size-4.5 rounded-[30%] ring-ink ring-offset-2 ring-offset-raised outline-offset-4 data-checked:ring-2"
          />
        ))}
      </RadioGroup>
    </>
  )
}
