import { Paperclip, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { baseName, pickPaths } from '../app/files.ts'
import { attempt } from '../app/toast.ts'
import { IconButton } from './button.tsx'
import { ProgressBar } from './states.tsx'

interface AttachmentsProps {
  paths: string[]
  onChange: (paths: string[]) => void
}

export function withPaths(paths: string[], added: string[]): string[] {
  return [...new Set([...paths, ...added])]
}

export function AttachButton({ paths, onChange }: AttachmentsProps): ReactNode {
  const [uploaded, setUploaded] = useState<number>()
  async function pick(): Promise<void> {
    onChange(withPaths(paths, await pickPaths('files', setUploaded).finally(() => setUploaded(undefined))))
  }
  return (
    <>
      <IconButton icon={Paperclip} label="Attach files" onClick={() => attempt(pick)} />
      {uploaded !== undefined && <ProgressBar share={uploaded} label="Copying files" className="w-16" />}
    </>
  )
}

/** The files that will go with a brief, a message or an answer. */
export function Attachments({ paths, onChange }: AttachmentsProps): ReactNode {
  if (paths.length === 0) return null
  return (
    <ul aria-label="Attached files" className="flex max-h-28 flex-wrap gap-1.5 overflow-y-auto">
      {paths.map((path) => (
        <li key={path} className="flex h-6.5 max-w-56 items-center rounded-md border bg-sunken pl-2 text-sm">
          <span className="truncate">{baseName(path)}</span>
          <IconButton
            icon={X}
            size="sm"
            label={`Remove ${baseName(path)}`}
            onClick={() => onChange(paths.filter((other) => other !== path))}
          />
        </li>
      ))}
    </ul>
  )
}
