import type { ReactNode } from 'react'
import type { Citation, CitedQuote, Passage } from '../../../../src-main/contract/outputs.ts'
import type { Calculation } from '../../../../src-main/contract/tools.ts'
import { baseName } from '../../../app/files.ts'
import { useQuery } from '../../../app/query.ts'
import { Dialog } from '../../../ui/dialog.tsx'
import { Notice } from '../../../ui/notice.tsx'
import { Loaded, Loading } from '../../../ui/states.tsx'
import { locate, placeOf } from './locate.ts'

const BOX = 'rounded-md border bg-sunken px-3 py-2 wrap-break-word whitespace-pre-wrap'

const showMark = (mark: HTMLElement | null): void => mark?.scrollIntoView({ block: 'center' })

interface SourceProps {
  projectId: string
  citation: Citation
  calculations: Calculation[]
  onClose: () => void
}

export function SourceDialog({ projectId, citation, calculations, onClose }: SourceProps): ReactNode {
  const { text, quotes } = citation
  const names = [
    ...quotes.map(({ path }) => baseName(path)),
    ...calculations.map(({ number }) => `Calculation ${number}`),
  ]
  return (
    <Dialog size="lg" title={[...new Set(names)].join(', ')} description={text} onClose={onClose}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the source scrolls, also by keyboard */}
      <section aria-label="Source" tabIndex={0} className="flex flex-col gap-4 outline-none">
        {quotes.map((quote, index) => (
          <QuotedSource key={index} projectId={projectId} cited={quote} />
        ))}
        {calculations.map((calculation) => (
          <CalculationView key={calculation.number} calculation={calculation} />
        ))}
      </section>
    </Dialog>
  )
}

/** The real page of a PDF with the quote marked. Other sources, and scans, show their text around the quote. */
function QuotedSource({ projectId, cited }: { projectId: string; cited: CitedQuote }): ReactNode {
  const { path, quote } = cited
  const passage = useQuery('outputs.passage', { projectId, ...cited }, ['files'])
  const page = /\.(?:pdf|pptx)$/i.test(path) ? passage.data?.page : null
  const drawn = useQuery('files.pages', page ? { projectId, path, from: page, runs: true } : null, ['files'])
  if (page && !drawn.data && !drawn.error) return <Loading />
  const [picture] = drawn.data?.pictures ?? []
  const boxes = locate(drawn.data?.runs?.[0] ?? [], quote)?.boxes
  return (
    <Loaded query={passage}>
      {(text) => (
        <>
          {quote && !text.marked && <Notice tone="need">These words were not found in the file's text.</Notice>}
          {!boxes && <MarkedText passage={text} />}
          {picture && (
            <div className="relative">
              <img
                src={picture}
                alt={`Page ${page} of ${baseName(path)}`}
                className="card w-full rounded-sm"
                onLoad={({ currentTarget }) => showMark(currentTarget.nextElementSibling as HTMLElement | null)}
              />
              {boxes?.map((box, index) => (
                <mark key={index} style={placeOf(box)} className="absolute bg-[#ffd84d] mix-blend-multiply" />
              ))}
            </div>
          )}
        </>
      )}
    </Loaded>
  )
}

function MarkedText({ passage: { before, marked, after } }: { passage: Passage }): ReactNode {
  return (
    <p className={BOX}>
      {before}
      {marked && (
        <mark ref={showMark} className="rounded-xs bg-[#ffd84d] text-[black]">
          {marked}
        </mark>
      )}
      {after}
    </p>
  )
}

export function CalculationView({
  calculation: { language, code, inputs, result },
}: {
  calculation: Calculation
}): ReactNode {
  const parts = [
    ['Result', result],
    ['Files read', inputs.join('\n') || 'None. Its inputs are the figures in its code.'],
    [language === 'sql' ? 'SQL' : 'JavaScript', code],
  ]
  return (
    <dl className="flex flex-col gap-1">
      {parts.map(([name, text]) => (
        <div key={name}>
          <dt className="py-1 text-sm text-muted">{name}</dt>
          <dd className={`${BOX} font-mono text-sm`}>{text}</dd>
        </div>
      ))}
    </dl>
  )
}
