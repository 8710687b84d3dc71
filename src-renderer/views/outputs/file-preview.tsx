import { EyeOff, MessageSquare, ScanText } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import type { Preview } from '../../../src-main/contract/files.ts'
import { baseName } from '../../app/files.ts'
import { useQuery } from '../../app/query.ts'
import { Markdown } from '../../ui/markdown.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import type { ProjectFile } from './file-actions.ts'
import { Paper } from './paper.tsx'
import { TablesPreview } from './tables-preview.tsx'

const NO_NETWORK = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"

interface PreviewProps {
  file: ProjectFile & { versionId?: number }
  /** What its author said about it. */
  note?: string | null
  /** Interface size and no sheet of paper, for a card. */
  compact?: boolean
}

export function FilePreview({ file, note, compact }: PreviewProps): ReactNode {
  const preview = useQuery('files.preview', file, ['files'])
  return (
    <>
      {note && (
        <details className="shrink-0 border-b px-5">
          <summary className="flex h-8 cursor-pointer items-center gap-1.5 text-muted">
            <MessageSquare className="size-3.5" />
            <span className="truncate">Note from its author: {note.slice(0, 200).replaceAll(/[#*`]/g, '')}</span>
          </summary>
          <Markdown text={note} compact className="max-h-48 overflow-y-auto pb-3" />
        </details>
      )}
      <Loaded query={preview}>{(data) => <Content preview={data} path={file.path} compact={compact} />}</Loaded>
    </>
  )
}

function Content({ preview, path, compact }: { preview: Preview; path: string; compact?: boolean }): ReactNode {
  const cut = 'cut' in preview && preview.cut && (
    <Notice className="mt-6">This is only the start. Open the file to read the rest.</Notice>
  )
  switch (preview.kind) {
    case 'markdown':
      return (
        <Paper label="Preview" compact={compact}>
          <Markdown text={preview.text} compact={compact} />
          {cut}
        </Paper>
      )
    case 'text':
      return (
        <Paper label="Preview" compact={compact}>
          {/\.pdf$/i.test(path) && (
            <Notice className="mb-4" icon={ScanText}>
              This is the text that agents read. Open the file to see its pages.
            </Notice>
          )}
          <pre
            className={`text-sm leading-5 wrap-break-word whitespace-pre-wrap ${/\.(pdf|txt)$/i.test(path) ? 'font-sans' : ''}`}
          >
            {preview.text || <span className="text-muted">This file is empty.</span>}
          </pre>
          {cut}
        </Paper>
      )
    case 'html':
      return (
        <>
          <HtmlFrame html={preview.text} title={baseName(path)} />
          {cut}
        </>
      )
    case 'tables':
      return <TablesPreview tables={preview.tables} />
    case 'image':
      return (
        <div className="flex min-h-0 grow items-center justify-center bg-sunken p-6">
          <img src={preview.dataUrl} alt={baseName(path)} className="max-h-full max-w-full rounded-md" />
        </div>
      )
    case 'none':
      return (
        <Empty icon={EyeOff} title="No preview">
          {preview.cause}
        </Empty>
      )
  }
}

/** No scripts run in the frame and it loads nothing. */
function HtmlFrame({ html, title }: { html: string; title: string }): ReactNode {
  const page = useMemo(() => {
    const parsed = new DOMParser().parseFromString(html, 'text/html')
    // A policy does not stop these from looking a host up, or from navigating the frame to an error page.
    for (const element of parsed.querySelectorAll('link, meta, base, iframe, frame, template, noscript'))
      element.remove()
    for (const link of parsed.querySelectorAll('a, area')) {
      link.removeAttribute('href')
      link.removeAttribute('xlink:href')
    }
    return `<!doctype html><meta http-equiv="Content-Security-Policy" content="${NO_NETWORK}">${parsed.documentElement.outerHTML}`
  }, [html])
  return <iframe title={title} sandbox="" srcDoc={page} className="min-h-0 w-full grow bg-[white] scheme-light" />
}
