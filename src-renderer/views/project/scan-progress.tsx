import { ScanText } from 'lucide-react'
import type { ReactNode } from 'react'
import { useProgress } from '../../app/live.ts'
import { Notice } from '../../ui/notice.tsx'
import { ProgressBar } from '../../ui/states.tsx'

/** A long scan takes minutes, in which nothing else may seem to happen. */
export function ScanProgress({ projectId }: { projectId: string }): ReactNode {
  const scan = useProgress(`scan:${projectId}`)
  if (!scan || scan.done >= scan.total) return null
  return (
    <Notice icon={ScanText} className="not-first:mt-2">
      {scan.label}
      {scan.total > 1 && <ProgressBar share={scan.done / scan.total} label={scan.label} className="mt-1.5 mb-1" />}
    </Notice>
  )
}
