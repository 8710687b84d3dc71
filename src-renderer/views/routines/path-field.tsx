import type { ReactNode } from 'react'
import { call, isDesktop } from '../../app/client.ts'
import { attempt } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Field, Input } from '../../ui/field.tsx'

interface PathFieldProps {
  label: string
  hint: string
  required?: boolean
  value: string
  onChange: (path: string) => void
}

/** A routine needs the place itself and not a copy. A browser does not tell a chosen folder's path, so there it is typed. */
export function PathField({ label, hint, required, value, onChange }: PathFieldProps): ReactNode {
  const choose = async (): Promise<void> => onChange((await call('host.pick', { kind: 'folder' }))[0] ?? value)
  return (
    <Field label={label} hint={hint}>
      <div className="flex gap-2">
        <Input
          className="grow"
          placeholder="The full path"
          spellCheck={false}
          required={required}
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
        {isDesktop && <Button onClick={() => attempt(choose)}>Choose…</Button>}
      </div>
    </Field>
  )
}
