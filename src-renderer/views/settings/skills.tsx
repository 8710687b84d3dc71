import type { ReactNode } from 'react'
import { useQuery } from '../../app/query.ts'
import { Field } from '../../ui/field.tsx'
import { skillLabel } from '../../ui/format.ts'
import { Rows, Section } from '../../ui/page.tsx'
import { Loaded } from '../../ui/states.tsx'
import { Switch } from '../../ui/switch.tsx'
import { updateSettings } from './update.ts'

export function Skills({ disabled }: { disabled: string[] }): ReactNode {
  const toggle = (name: string, on: boolean): void =>
    updateSettings({ disabledSkills: on ? disabled.filter((other) => other !== name) : [...disabled, name] })
  return (
    <Section title="Skills" hint="A skill that is off is gone for every agent in every project.">
      <Loaded query={useQuery('skills.list', {}, ['tools'])}>
        {(skills) => (
          <Rows>
            {skills.map(({ name, description }) => (
              <Field key={name} inline label={skillLabel(name)} hint={description}>
                <Switch checked={!disabled.includes(name)} onChange={(on) => toggle(name, on)} />
              </Field>
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  )
}
