import type { ReactNode } from 'react'
import { DISK_PARTS } from '../../../src-main/contract/data.ts'
import { formatBytes } from '../../../src-main/contract/format.ts'
import { navigate } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { Button } from '../../ui/button.tsx'
import { Rows, Section } from '../../ui/page.tsx'

export function DiskUse(): ReactNode {
  const { data } = useQuery('data.usage', {}, ['trash'])
  if (!data) return null
  const total = Object.values(data.parts).reduce((sum, bytes) => sum + bytes)
  return (
    <Section
      title="Disk use"
      hint={<span className="wrap-anywhere">{`${formatBytes(total)} in ${data.folder}`}</span>}
      actions={<Button onClick={() => navigate({ view: 'trash' })}>Open the trash</Button>}
    >
      <Rows>
        {DISK_PARTS.map(([part, label]) => (
          <div key={part} className="flex justify-between gap-4">
            <span className="font-medium">{label}</span>
            <span className="text-muted tabular-nums">{formatBytes(data.parts[part])}</span>
          </div>
        ))}
      </Rows>
    </Section>
  )
}
