import type { ReactNode } from 'react'
import { clip } from '../../../src-main/contract/format.ts'
import type { Draft } from '../../../src-main/contract/presets.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { ErrorState, Loading } from '../../ui/states.tsx'
import { ProjectScope } from '../project/scope.tsx'
import { TraceList } from '../trace/trace-list.tsx'
import { useTrace } from '../trace/use-trace.ts'

const EVERYTHING = {}
const PAGE = 100

/** What happened in the hidden project that wrote a draft. */
export function DraftTrace({
  draft: { projectId, request },
  onClose,
}: {
  draft: Draft
  onClose: () => void
}): ReactNode {
  const { data, error, loadEarlier, reload } = useTrace(projectId, EVERYTHING, PAGE)
  return (
    <Dialog size="lg" title="Trace of the draft" description={clip(request, 300)} onClose={onClose}>
      <div className="@container flex h-80 flex-col overflow-hidden rounded-lg border py-1">
        {error && <ErrorState error={error} retry={reload} />}
        {!error && !data && <Loading />}
        {!error && data && (
          <ProjectScope projectId={projectId} readOnly>
            <TraceList
              key={data.source}
              rows={data.rows}
              prepended={data.prepended}
              loadEarlier={loadEarlier}
              reload={reload}
            />
          </ProjectScope>
        )}
      </div>
    </Dialog>
  )
}
