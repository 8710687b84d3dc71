import { Download, ExternalLink, FileX, PenLine, Replace, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { formatBytes } from '../../../src-main/contract/format.ts'
import { type Project, UNDER_WAY } from '../../../src-main/contract/projects.ts'
import { call, isDesktop } from '../../app/client.ts'
import { useCommand } from '../../app/commands.ts'
import { baseName, exportFile, pickPaths } from '../../app/files.ts'
import { openProject } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Menu, type MenuItem } from '../../ui/menu.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { STATES, Status } from '../../ui/status.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { Ago } from '../../ui/time.tsx'
import { AskForChanges } from './ask-for-changes.tsx'
import { CitationScope } from './citations/citations.tsx'
import { DetachDialog, type Detachment } from './detach-dialog.tsx'
import { dragOut, fileActions } from './file-actions.ts'
import type { ListedFile } from './file-groups.ts'
import { FilePreview } from './file-preview.tsx'
import { ReceiptSummary, ReceiptView } from './receipt.tsx'
import { Versions } from './versions.tsx'

type Tab = 'preview' | 'receipt' | 'versions'

interface PaneProps {
  project: Project
  file: ListedFile
  /** Takes the place of the title in a narrow window. */
  picker: ReactNode
}

export function FilePane({ project, file: { path, entry, output }, picker }: PaneProps): ReactNode {
  const file = { projectId: project.id, path }
  const receipt = useQuery('outputs.receipt', output ? file : null, ['outputs'])
  const history = useQuery('files.versions', file, ['files'])
  // A job may save many times. Only where it left the file is a version to the user.
  const versions = (history.data ?? []).filter(
    ({ jobId }, index, all) => jobId === null || jobId !== all[index - 1]?.jobId,
  )
  const [chosen, setChosen] = useState<Tab>('preview')
  const [asking, setAsking] = useState(false)
  /** The newest version when changes were asked for. Once a later one is delivered, the difference is shown. */
  const [askedAt, setAskedAt] = useState<number>()
  const newest = versions[0]?.id ?? 0
  if (askedAt !== undefined && output && newest > askedAt) {
    setAskedAt(undefined)
    setChosen('versions')
  }

  const [detaching, setDetaching] = useState<Detachment>()
  const attachment = project.trashed ? undefined : /^inputs\/[^/]+/.exec(path)?.[0]
  async function pickReplacement(): Promise<void> {
    const [replacement] = await pickPaths('files')
    if (replacement) setDetaching({ path, replacement })
  }
  const removal = (label: string, of: string): MenuItem => ({
    label,
    icon: Trash2,
    danger: true,
    run: () => setDetaching({ path: of }),
  })
  const attachmentItems: MenuItem[] = attachment
    ? [
        'separator',
        { label: 'Replace…', icon: Replace, run: pickReplacement },
        removal('Remove', path),
        attachment !== path && removal(`Remove the folder ${baseName(attachment)}`, attachment),
      ]
    : []

  const working = UNDER_WAY.includes(project.status) && !project.hold
  const canAsk = output !== undefined && !project.trashed
  useCommand({ id: 'outputs.revise', label: 'Ask for changes', run: () => setAsking(true) }, canAsk && !working)
  const tabs = [
    { value: 'preview' as const, label: 'Preview' },
    ...(output ? [{ value: 'receipt' as const, label: 'Receipt' }] : []),
    ...(versions.length > 0
      ? [{ value: 'versions' as const, label: 'Versions', count: versions.length > 1 ? versions.length : 0 }]
      : []),
  ]
  const tab = tabs.some(({ value }) => value === chosen) ? chosen : 'preview'

  return (
    <section aria-label={path} className="flex min-h-0 grow flex-col">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 border-b py-2 px-2 @2xl:pr-3 @2xl:pl-5">
        {picker}
        <div className="hidden min-w-0 grow basis-24 items-baseline gap-2 @2xl:flex" {...dragOut(file)}>
          <h2 className="truncate leading-7 font-semibold">{baseName(path)}</h2>
          {entry && (
            <span className="min-w-0 shrink-[100] truncate text-sm text-muted">
              {formatBytes(entry.bytes)} · <Ago at={entry.modifiedAt} />
            </span>
          )}
        </div>
        {tabs.length > 1 && (
          <Tabs
            className="@max-lg:order-last @max-lg:w-full"
            label="About this file"
            value={tab}
            onChange={setChosen}
            tabs={tabs}
          />
        )}
        <div className="flex items-center gap-1.5">
          {askedAt !== undefined && working && <Status state={{ ...STATES.running, word: 'Making your changes' }} />}
          {canAsk && (
            <Button icon={PenLine} title="Ask for changes" disabled={working} onClick={() => setAsking(true)}>
              <span className="@max-3xl:sr-only">Ask for changes</span>
            </Button>
          )}
          <Button
            variant={output && !asking ? 'primary' : 'secondary'}
            icon={isDesktop ? ExternalLink : Download}
            disabled={!entry}
            onClick={() => attempt(() => (isDesktop ? call('host.open', file) : exportFile(project.id, path)))}
          >
            <span className="@max-sm:sr-only">{isDesktop ? 'Open' : 'Download'}</span>
          </Button>
          {entry && <Menu label="More for this file" items={[...fileActions(file), ...attachmentItems]} />}
        </div>
      </div>

      {tab === 'preview' && receipt.data && (
        <ReceiptSummary receipt={receipt.data} project={project} onOpen={() => setChosen('receipt')} />
      )}
      {tab === 'preview' && entry && (
        <CitationScope projectId={project.id} receipt={receipt.data}>
          <FilePreview file={file} note={output?.unchanged ?? output?.note} />
        </CitationScope>
      )}
      {tab === 'preview' && !entry && (
        <Empty icon={FileX} title="This file is no longer in the project's folder">
          {versions.length > 0 && 'You can restore it under Versions.'}
        </Empty>
      )}
      {tab === 'receipt' && (
        <Loaded query={receipt}>{(data) => <ReceiptView receipt={data} project={project} />}</Loaded>
      )}
      {tab === 'versions' && <Versions file={file} versions={versions} missing={!entry} readOnly={project.trashed} />}

      {detaching && <DetachDialog projectId={project.id} {...detaching} onClose={() => setDetaching(undefined)} />}
      {asking && (
        <AskForChanges
          file={file}
          onClose={() => setAsking(false)}
          onAsked={() => {
            setAsking(false)
            setAskedAt(newest)
            openProject(project.id, { tab: 'outputs', at: path })
          }}
        />
      )}
    </section>
  )
}
