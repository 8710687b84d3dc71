import { EyeOff, MessageSquare } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useMemo, useState } from 'react'
import type { Preview } from '../../../src-main/contract/files.ts'
import { count } from '../../../src-main/contract/format.ts'
import { baseName } from '../../app/files.ts'
import { useQuery } from '../../app/query.ts'
import { Markdown } from '../../ui/markdown.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Empty, Loaded, Loading } from '../../ui/states.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { CitationList, CitedFootnotes } from './citations/citations.tsx'
import type { FileAt } from './file-actions.ts'
import { BATCH, PagesPreview } from './pages-preview.tsx'
import { Paper } from './paper.tsx'
import { TablesPreview } from './tables-preview.tsx'

const WorkbookPreview = lazy(async () => ({ default: (await import('./workbook-preview.tsx')).WorkbookPreview }))

/** What the formats that are shown as they really look consist of. */
const PARTS: Record<string, string | undefined> = { pdf: 'Page', docx: 'Page', pptx: 'Slide', xlsx: 'Sheet' }
const NO_NETWORK = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"

interface PreviewProps {
  file: FileAt
  /** What its author said about it. */
  note?: string | null
  /** Interface size and no sheet of paper, for a card. */
  compact?: boolean
}

export function FilePreview({ file, note, compact }: PreviewProps): ReactNode {
  const noun = PARTS[/\.(\w+)$/.exec(file.path)?.[1]?.toLowerCase() ?? '']
  // A card is too small to read a page or a sheet in.
  const isDrawn = noun !== undefined && (!compact || noun === 'Slide')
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
      {isDrawn ? <RealFile file={file} noun={noun} compact={compact} /> : <Contents file={file} compact={compact} />}
    </>
  )
}

/** The file as it looks in its own program. Its text is a click away, to select or to hear, and stands in on a failure. */
function RealFile({ file, noun, compact }: PreviewProps & { noun: string }): ReactNode {
  const [view, setView] = useState<'real' | 'text'>('real')
  const isWorkbook = noun === 'Sheet'
  const pages = useQuery('files.pages', isWorkbook ? null : { ...file, from: 1, count: BATCH, runs: true }, ['files'])
  const workbook = useQuery('files.workbook', isWorkbook ? file : null, ['files'])
  const contents = <Contents file={file} compact={compact} />
  if (pages.error || workbook.error || workbook.data === null) return contents
  const real = workbook.data ? (
    <Suspense fallback={<Loading />}>
      <WorkbookPreview base64={workbook.data} fallback={contents} />
    </Suspense>
  ) : pages.data ? (
    <PagesPreview file={file} noun={noun} total={pages.data.total} compact={compact} />
  ) : (
    <Loading />
  )
  const views = [
    { value: 'real', label: `${noun}s` },
    { value: 'text', label: isWorkbook ? 'Values' : 'Text' },
  ] as const
  return (
    <>
      {view === 'real' ? real : contents}
      {!compact && (
        <div className="flex h-10 shrink-0 items-center justify-between border-t px-3">
          <Tabs label="Show as" value={view} onChange={setView} tabs={views} />
          <span className="ml-auto px-2">
            <CitationList />
          </span>
          {pages.data && (
            <p className="text-sm text-muted tabular-nums">{count(pages.data.total, noun.toLowerCase())}</p>
          )}
        </div>
      )}
    </>
  )
}

function Contents({ file, compact }: PreviewProps): ReactNode {
  const preview = useQuery('files.preview', file, ['files'])
  return <Loaded query={preview}>{(data) => <Content preview={data} path={file.path} compact={compact} />}</Loaded>
}

function Content({ preview, path, compact }: { preview: Preview; path: string; compact?: boolean }): ReactNode {
  const cut = 'cut' in preview && preview.cut && (
    <Notice className="mt-6">This is only the start. Open the file to read the rest.</Notice>
  )
  switch (preview.kind) {
    case 'markdown':
      return (
        <Paper label="Preview" compact={compact}>
          <CitedFootnotes text={preview.text}>
            <Markdown text={preview.text} compact={compact} />
          </CitedFootnotes>
          {cut}
        </Paper>
      )
    case 'text':
      return (
        <Paper label="Preview" compact={compact}>
          <pre
            className={`text-sm leading-5 wrap-break-word whitespace-pre-wrap ${/\.(pdf|pptx|txt)$/i.test(path) ? 'font-sans' : ''}`}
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
