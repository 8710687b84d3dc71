import { History } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { FileVersion } from '../../../src-main/contract/files.ts'
import { call } from '../../app/client.ts'
import { useQuery } from '../../app/query.ts'
import { toast, useAction } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { formatClock, formatDay } from '../../ui/format.ts'
import { Select } from '../../ui/select.tsx'
import { Loaded } from '../../ui/states.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { Diff } from './diff.tsx'
import type { ProjectFile } from './file-actions.ts'
import { FilePreview } from './file-preview.tsx'
import { Paper } from './paper.tsx'

const VIEWS = [
  { value: 'changes', label: 'What changed' },
  { value: 'whole', label: 'Whole file' },
] as const

interface VersionsProps {
  file: ProjectFile
  /** Newest first. */
  versions: FileVersion[]
  /** The file is not in the folder, so even the newest version can be restored. */
  missing: boolean
  readOnly: boolean
}

export function Versions({ file, versions, missing, readOnly }: VersionsProps): ReactNode {
  const [chosen, setChosen] = useState<string>()
  const [view, setView] = useState<'changes' | 'whole'>('changes')
  const index = Math.max(
    0,
    versions.findIndex(({ id }) => String(id) === chosen),
  )
  const [newest, version, before] = [versions[0], versions[index], versions[index + 1]]
  const compared = view === 'changes' && version && before ? { ...file, from: before.id, to: version.id } : null
  const difference = useQuery('files.compare', compared)
  const [restore, restoring] = useAction(async (versionId: number) => {
    await call('files.restore', { ...file, versionId })
    setChosen(undefined)
    const undo = newest && !missing ? () => call('files.restore', { ...file, versionId: newest.id }) : undefined
    toast(`Restored version ${versions.length - index}`, { undo })
  })
  if (!version) return null

  const options = versions.map(({ id, at, jobId }, position) => ({
    value: String(id),
    label: `Version ${versions.length - position}${position === 0 && !missing ? ' (current)' : ''}`,
    hint: `${formatDay(at)}, ${formatClock(at)} · by ${jobId === null ? 'you' : 'an agent'}`,
  }))
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b py-1.5 pr-3 pl-5">
        <Select label="Version" value={String(version.id)} onChange={setChosen} options={options} />
        <span className="grow text-muted">{options[index]?.hint}</span>
        {before && <Tabs label="Show" value={view} onChange={setView} tabs={VIEWS} />}
        {(index > 0 || missing) && !readOnly && (
          <Button icon={History} busy={restoring} onClick={() => restore(version.id)}>
            Restore
          </Button>
        )}
      </div>
      {compared ? (
        <Loaded query={difference}>
          {(parts) => (
            <Paper label="What changed">
              <Diff parts={parts} />
            </Paper>
          )}
        </Loaded>
      ) : (
        <FilePreview file={{ ...file, versionId: version.id }} />
      )}
    </>
  )
}
