import { Info } from 'lucide-react'
import type { ReactNode } from 'react'
import { PRESET_LIMITS } from '../../../src-main/contract/presets.ts'
import { Field, Input, Textarea } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'
import type { Editing } from './edits.ts'

interface TeamOverviewProps {
  team: Editing
  onChange: (team: Editing) => void
  leftOut: string[]
}

export function TeamOverview({ team, onChange, leftOut }: TeamOverviewProps): ReactNode {
  return (
    <>
      <Field label="Team name">
        <Input
          required
          maxLength={PRESET_LIMITS.name}
          value={team.name}
          onChange={(event) => onChange({ ...team, name: event.target.value })}
        />
      </Field>
      <Field label="Description">
        <Textarea
          rows={2}
          className="max-h-28"
          placeholder="What this team is for"
          maxLength={PRESET_LIMITS.description}
          value={team.description ?? ''}
          onChange={(event) => onChange({ ...team, description: event.target.value })}
        />
      </Field>
      {leftOut.length > 0 && (
        <Notice icon={Info}>
          <p className="font-medium">Left out</p>
          <ul aria-label="Left out" className="mt-1 flex flex-col gap-1.5 text-sm text-muted">
            {leftOut.map((note) => (
              <li key={note}>{note}</li>
            ))}
          </ul>
        </Notice>
      )}
    </>
  )
}
