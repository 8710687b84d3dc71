import { Download, Pause, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type ErrorShape, toErrorShape } from '../../../src-main/contract/errors.ts'
import { formatBytes } from '../../../src-main/contract/format.ts'
import type { ModelChoice, RecommendedModel } from '../../../src-main/contract/models.ts'
import { call } from '../../app/client.ts'
import { useSettings } from '../../app/data.ts'
import { useProgress } from '../../app/live.ts'
import { attempt } from '../../app/toast.ts'
import { Badge } from '../../ui/badge.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { ErrorNotice, ProgressBar } from '../../ui/states.tsx'

interface Props {
  model: RecommendedModel
  /** This computer's. */
  memoryGb: number
  onReady: (model: ModelChoice) => void
}

export function DownloadRow({ model, memoryGb, onReady }: Props): ReactNode {
  const { id, name, note, bytes, best, path, partialBytes, downloading } = model
  const [error, setError] = useState<ErrorShape>()
  const progress = useProgress(downloading ? `download:${id}` : null)
  const { label, done, total } = progress ?? {
    label: downloading ? 'Starting' : 'Paused',
    done: partialBytes,
    total: bytes,
  }
  const hasModel = Boolean(useSettings().data?.model)
  const verb = partialBytes > 0 ? 'Resume' : 'Download'

  function start(): void {
    setError(undefined)
    call('builtIn.download', { id }).then(
      (choice) => choice && onReady(choice),
      (failure: unknown) => setError(toErrorShape(failure)),
    )
  }

  return (
    <li className="flex flex-col gap-2">
      <div className="flex items-center gap-2">
        <div className="min-w-0 grow">
          <p className="flex items-center gap-2 font-medium">
            {name}
            {best && <Badge tone="done">Best for this computer</Badge>}
            {model.memoryGb > memoryGb && <Badge>Needs {model.memoryGb} GB of memory</Badge>}
          </p>
          <p className="text-sm text-muted">
            About {formatBytes(bytes)} · {note}
          </p>
        </div>
        <Button
          variant={best && !downloading && !hasModel ? 'primary' : 'secondary'}
          icon={downloading ? Pause : Download}
          aria-label={`${downloading ? 'Pause' : verb} ${name}`}
          onClick={downloading ? () => attempt(() => call('builtIn.pause', { id })) : start}
        >
          {downloading ? 'Pause' : verb}
        </Button>
        {partialBytes > 0 && !downloading && (
          <IconButton
            icon={Trash2}
            label={`Discard ${name}`}
            onClick={() => attempt(() => call('builtIn.remove', { path }))}
          />
        )}
      </div>
      {(downloading || partialBytes > 0) && (
        <div className="flex items-center gap-3 text-sm whitespace-nowrap text-muted tabular-nums">
          <ProgressBar share={done / total} label={`Download of ${name}`} />
          {label} · {formatBytes(done)} of {formatBytes(total)}
        </div>
      )}
      {error && <ErrorNotice error={error} />}
    </li>
  )
}
