import type { ComponentProps, ReactNode } from 'react'
import { DEFAULT_SETTINGS, type Settings } from '../../../src-main/contract/settings.ts'
import { isDesktop } from '../../app/client.ts'
import { Field, NumberInput } from '../../ui/field.tsx'
import { formatCompact } from '../../ui/format.ts'
import { Rows, Section } from '../../ui/page.tsx'
import { Select } from '../../ui/select.tsx'
import { Switch } from '../../ui/switch.tsx'
import { DiskUse } from './disk-use.tsx'
import { StartAtLogin } from './start-at-login.tsx'
import { updateSettings } from './update.ts'

const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const

export function General({ settings }: { settings: Settings }): ReactNode {
  /** An emptied field goes back to the default. */
  const number = (name: 'budgetUsd' | 'tokenCap' | 'concurrency' | 'maxTurns'): ComponentProps<typeof NumberInput> => ({
    value: settings[name],
    onChange: (value) => updateSettings({ [name]: value ?? DEFAULT_SETTINGS[name] }),
  })
  return (
    <>
      <Section title="Spending" hint="What a new project starts with. Each project can have its own.">
        <Rows>
          <Field inline label="Budget" hint="Never overshot. A project that needs more waits and asks you.">
            <NumberInput unit="$" max={1_000_000} {...number('budgetUsd')} />
          </Field>
          <Field
            inline
            label="Token cap"
            hint={`${formatCompact(settings.tokenCap)} tokens. A second limit for a model with no known price.`}
          >
            <NumberInput step={1} min={1000} {...number('tokenCap')} />
          </Field>
        </Rows>
      </Section>
      <Section title="Running">
        <Rows>
          <Field inline label="Show the plan first" hint="Wait for Start, with the team and a cost range in view.">
            <Switch checked={!settings.autoStart} onChange={(stop) => updateSettings({ autoStart: !stop })} />
          </Field>
          <Field inline label="Review outputs" hint="An agent who wrote none of them reads them against the brief.">
            <Switch checked={settings.review} onChange={(review) => updateSettings({ review })} />
          </Field>
          <Field inline label="Tasks at once" hint="From 1 to 64, in each project.">
            <NumberInput step={1} min={1} max={64} {...number('concurrency')} />
          </Field>
          <Field
            inline
            label="Turns per task"
            hint="An agent is asked to conclude before it has used this many replies."
          >
            <NumberInput step={1} min={2} max={500} {...number('maxTurns')} />
          </Field>
          {isDesktop && <StartAtLogin />}
        </Rows>
      </Section>
      <Section title="Appearance">
        <Rows>
          <Field inline label="Theme">
            <Select
              className="w-28"
              options={THEMES}
              value={settings.theme}
              onChange={(theme) => updateSettings({ theme })}
            />
          </Field>
        </Rows>
      </Section>
      <DiskUse />
    </>
  )
}
