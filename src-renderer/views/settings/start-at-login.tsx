import type { ReactNode } from 'react'
import { useSettings } from '../../app/data.ts'
import { Field } from '../../ui/field.tsx'
import { Switch } from '../../ui/switch.tsx'
import { updateSettings } from './update.ts'

export function StartAtLogin(): ReactNode {
  const isOn = useSettings().data?.startAtLogin ?? false
  return (
    <Field inline label="Start at login" hint="Muster waits in the tray, so that routines run without the window.">
      <Switch checked={isOn} onChange={(startAtLogin) => updateSettings({ startAtLogin })} />
    </Field>
  )
}
