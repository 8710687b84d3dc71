import type { ReactNode } from 'react'
import { closeSeriesDialog, useSeriesDialog } from '../../app/again.ts'
import { AgainDialog } from './again-dialog.tsx'
import { RunsDialog } from './runs-dialog.tsx'

export function SeriesHost(): ReactNode {
  const { again, runsOf } = useSeriesDialog()
  if (again) return <AgainDialog {...again} onClose={closeSeriesDialog} />
  return runsOf && <RunsDialog projectId={runsOf} onClose={closeSeriesDialog} />
}
