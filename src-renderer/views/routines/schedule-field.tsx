import { type ReactNode, useEffect, useState } from 'react'
import { explain } from '../../../src-main/contract/errors.ts'
import { formatTime } from '../../../src-main/contract/routines.ts'
import { call } from '../../app/client.ts'
import { Field, Input } from '../../ui/field.tsx'

/** Half a word is no mistake yet. */
const TYPING_MS = 350

export function ScheduleField({ value, onChange }: { value: string; onChange: (words: string) => void }): ReactNode {
  const [reading, setReading] = useState<{ hint?: ReactNode; error?: string }>({})
  useEffect(() => {
    let isCurrent = true
    async function read(): Promise<void> {
      const next = await call('routines.preview', { schedule: value }).then(
        (preview) => ({ hint: <Understood {...preview} typed={value} /> }),
        (error: unknown) => ({ error: explain(error) }),
      )
      if (isCurrent) setReading(next)
    }
    const timer = setTimeout(() => (value.trim() ? void read() : setReading({})), TYPING_MS)
    return () => {
      isCurrent = false
      clearTimeout(timer)
    }
  }, [value])
  return (
    <Field label="Schedule" hint={reading.hint ?? 'In plain words.'} error={reading.error} className="min-h-24">
      <Input
        required
        placeholder="every Monday at 9:00"
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  )
}

function Understood({ typed, schedule, next }: { typed: string; schedule: string; next: number[] }): ReactNode {
  return (
    <>
      {schedule !== typed.trim() && <span className="block text-ink">{schedule}</span>}
      Next: {next.map((at) => formatTime(at)).join(' · ')}
    </>
  )
}
