import { Quote } from 'lucide-react'
import { createContext, type ReactNode, use, useMemo, useState } from 'react'
import type { TextRun } from '../../../../src-main/contract/files.ts'
import { findQuote } from '../../../../src-main/contract/find-quote.ts'
import { count } from '../../../../src-main/contract/format.ts'
import type { Citation, Receipt } from '../../../../src-main/contract/outputs.ts'
import { Button } from '../../../ui/button.tsx'
import { FootnoteOpeners } from '../../../ui/markdown.tsx'
import { Popover } from '../../../ui/popover.tsx'
import { locateCitations, placeOf } from './locate.ts'
import { SourceDialog } from './source-dialog.tsx'

const NONE: Citation[] = []
const Cited = createContext({ citations: NONE, open: (_: Citation) => {} })

/** Lets the previews inside it open the sources of an output's citations. */
export function CitationScope(props: { projectId: string; receipt?: Receipt; children: ReactNode }): ReactNode {
  const { projectId, receipt, children } = props
  const [opened, open] = useState<Citation>()
  const citations = receipt?.citations ?? NONE
  const cited = useMemo(() => ({ citations, open }), [citations])
  const calculations = receipt?.calculations.filter(({ number }) => opened?.calculations.includes(number)) ?? []
  return (
    <Cited value={cited}>
      {children}
      {opened && (
        <SourceDialog
          projectId={projectId}
          citation={opened}
          calculations={calculations}
          onClose={() => open(undefined)}
        />
      )}
    </Cited>
  )
}

/** A Word file numbers its footnotes anew, so a footnote is known by its words and not by its label. */
export function CitedFootnotes({ text, children }: { text: string; children: ReactNode }): ReactNode {
  const { citations, open } = use(Cited)
  const openers = useMemo(() => {
    const letters = (some: string): string => some.replaceAll(/[^\p{L}\p{N}]/gu, '')
    const byWords = new Map(citations.map((citation) => [letters(citation.text), citation]))
    const found = Array.from(text.matchAll(/^\s*\[\^([^\]]+)\]:(.*)/gm)).flatMap(([, label = '', note = '']) => {
      const citation = byWords.get(letters(note)) ?? citations.find((one) => findQuote(note, one.text))
      return citation ? [[label.toLowerCase(), () => open(citation)] as const] : []
    })
    return new Map(found)
  }, [text, citations, open])
  return <FootnoteOpeners value={openers}>{children}</FootnoteOpeners>
}

/** Lies over the picture of a page. The keyboard reaches the same citations through `CitationList`. */
export function CitationSpots({ runs }: { runs: TextRun[] }): ReactNode {
  const { citations, open } = use(Cited)
  const spots = useMemo(() => locateCitations(runs, citations), [runs, citations])
  return spots.map(({ citation, boxes }, index) => (
    <div key={index} aria-hidden className="group" title={citation.text} onClick={() => open(citation)}>
      {boxes.map((box, at) => (
        <span
          key={at}
          style={placeOf(box)}
          className="absolute cursor-pointer group-hover:bg-accent/20 after:absolute after:-inset-0.5"
        />
      ))}
    </div>
  ))
}

export function CitationList(): ReactNode {
  const { citations, open } = use(Cited)
  if (citations.length === 0) return null
  const trigger = (
    <Button variant="ghost" size="sm" icon={Quote}>
      {count(citations.length, 'citation')}
    </Button>
  )
  return (
    <Popover label="Citations" trigger={trigger} align="end" className="w-120 max-w-[calc(100vw-2rem)] p-1">
      {citations.map((citation, index) => (
        <button
          key={index}
          type="button"
          onClick={() => open(citation)}
          className="block w-full truncate rounded-md px-2 py-1.5 text-left -outline-offset-2 hover:bg-hover"
        >
          {citation.text}
        </button>
      ))}
    </Popover>
  )
}
