import { type ReactNode, useEffect, useRef, useState } from 'react'
import { useQuery } from '../../app/query.ts'
import { cx } from '../../ui/cx.ts'
import { ErrorNotice } from '../../ui/states.tsx'
import { CitationSpots } from './citations/citations.tsx'
import type { FileAt } from './file-actions.ts'
import { Scroll } from './paper.tsx'

/** Each request lays the file out anew, so pages are asked for a few at a time. */
export const BATCH = 4

interface PagesProps {
  file: FileAt
  /** "Page" or "Slide". */
  noun: string
  total: number
  compact?: boolean
}

/** The real pages. Those further down are drawn when the reader comes near them. */
export function PagesPreview({ compact, ...props }: PagesProps): ReactNode {
  const starts = Array.from({ length: Math.ceil(props.total / BATCH) }, (_, index) => 1 + index * BATCH)
  return (
    <Scroll label="Preview" className={cx('bg-sunken', compact ? 'px-3 pt-3' : 'px-3 pt-3 @4xl:px-6 @4xl:pt-6')}>
      {starts.map((from) => (
        <Batch key={from} from={from} compact={compact} {...props} />
      ))}
    </Scroll>
  )
}

function Batch({ file, noun, total, from, compact }: PagesProps & { from: number }): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const [near, setNear] = useState(from === 1)
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => setNear((was) => was || entries.some((one) => one.isIntersecting)),
      {
        root: element.current?.parentElement,
        rootMargin: '100% 0px',
      },
    )
    if (element.current) observer.observe(element.current)
    return () => observer.disconnect()
  }, [])
  const { data, error, reload } = useQuery('files.pages', near ? { ...file, from, count: BATCH, runs: true } : null, [
    'files',
  ])
  const pages = Array.from({ length: Math.min(BATCH, total - from + 1) }, (_, index) => from + index)
  return (
    <div ref={element} className={cx('mx-auto', compact ? 'max-w-96' : 'max-w-208')}>
      {error && <ErrorNotice error={error} retry={reload} />}
      {pages.map((page, index) => (
        <figure key={page} className="pb-3">
          {data?.pictures[index] ? (
            <div className="relative">
              <img src={data.pictures[index]} alt={`${noun} ${page}`} className="card w-full rounded-sm" />
              {data.runs?.[index] && <CitationSpots runs={data.runs[index]} />}
            </div>
          ) : (
            <div className={cx('card rounded-sm', noun === 'Slide' ? 'aspect-video' : 'aspect-[1/1.414]')} />
          )}
          <figcaption className="pt-1.5 text-center text-sm text-muted tabular-nums">
            {page} of {total}
          </figcaption>
        </figure>
      ))}
    </div>
  )
}
