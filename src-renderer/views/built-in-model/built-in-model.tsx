import { FolderOpen, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { formatBytes } from '../../../src-main/contract/format.ts'
import { BUILT_IN, type ModelChoice, type ModelFile, modelName } from '../../../src-main/contract/models.ts'
import { call, isDesktop } from '../../app/client.ts'
import { useSettings } from '../../app/data.ts'
import { pickPaths } from '../../app/files.ts'
import { useQuery } from '../../app/query.ts'
import { attempt, useAction } from '../../app/toast.ts'
import { Badge } from '../../ui/badge.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { Input } from '../../ui/field.tsx'
import { Loaded } from '../../ui/states.tsx'
import { DownloadRow } from './download-row.tsx'

interface Props {
  onReady: (model: ModelChoice) => void
}

export function BuiltInModel({ onReady }: Props): ReactNode {
  const query = useQuery('builtIn.get', {}, ['connections'])
  return (
    <Loaded query={query}>
      {({ memoryGb, recommended, files }) => (
        <div className="flex flex-col gap-3">
          <ul className="divide-y border-b *:py-3 *:first:pt-0">
            {files.map((file) => (
              <FileRow key={file.path} file={file} onReady={onReady} />
            ))}
            {recommended
              .filter(({ path }) => !files.some((file) => file.path === path))
              .map((model) => (
                <DownloadRow key={model.id} model={model} memoryGb={memoryGb} onReady={onReady} />
              ))}
          </ul>
          <OwnFile onReady={onReady} />
          <p className="text-sm text-muted">
            This computer has {memoryGb} GB of memory. Downloads come from Hugging Face. These models are slower and
            less able than hosted ones.
          </p>
        </div>
      )}
    </Loaded>
  )
}

function FileRow({ file: { path, bytes, downloaded }, onReady }: Props & { file: ModelFile }): ReactNode {
  const isDefault = useSettings().data?.model?.model === path
  const [confirming, setConfirming] = useState(false)
  const name = modelName(path)
  const remove = (): void => attempt(() => call('builtIn.remove', { path }))
  return (
    <li className="flex items-center gap-2">
      <div className="min-w-0 grow">
        <p className="truncate font-medium">{name}</p>
        <p className="truncate text-sm text-muted" title={path}>
          {formatBytes(bytes)} · {downloaded ? 'Downloaded' : path}
        </p>
      </div>
      {confirming ? (
        <>
          <Button onClick={() => setConfirming(false)}>Keep</Button>
          <Button variant="danger" onClick={remove}>
            Delete the download
          </Button>
        </>
      ) : (
        <>
          {isDefault ? (
            <Badge tone="done">Default</Badge>
          ) : (
            <Button aria-label={`Use ${name}`} onClick={() => onReady({ connectionId: BUILT_IN, model: path })}>
              Use
            </Button>
          )}
          <IconButton
            icon={Trash2}
            label={`Remove ${name}`}
            onClick={downloaded ? () => setConfirming(true) : remove}
          />
        </>
      )}
    </li>
  )
}

/** A browser can only upload a copy of a file, so there its path is typed. */
function OwnFile({ onReady }: Props): ReactNode {
  const [typed, setTyped] = useState('')
  const [add, adding] = useAction(async () => {
    const [path] = isDesktop ? await pickPaths('files') : [typed]
    if (!path) return
    onReady(await call('builtIn.add', { path }))
    setTyped('')
  })
  if (isDesktop) {
    return (
      <Button icon={FolderOpen} busy={adding} onClick={() => add()} className="self-start">
        Use a model file (GGUF)
      </Button>
    )
  }
  return (
    <div className="flex gap-2">
      <Input
        className="grow"
        aria-label="Path of a GGUF file"
        placeholder="Or the path of a GGUF file on this computer"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return
          event.preventDefault()
          add()
        }}
      />
      <Button busy={adding} disabled={typed.trim() === ''} onClick={() => add()}>
        Use this file
      </Button>
    </div>
  )
}
