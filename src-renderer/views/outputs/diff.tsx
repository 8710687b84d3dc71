import { UnfoldVertical } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { DiffPart } from '../../../src-main/contract/files.ts'
import { count } from '../../../src-main/contract/format.ts'
import { inPhrases } from './phrases.ts'

/** Lines kept on each side of a change. With Markdown's empty lines, that is a paragraph or a heading. */
const CONTEXT = 3

export function Diff({ parts }: { parts: DiffPart[] }): ReactNode {
  if (parts.every(({ change }) => change === 'same'))
    return <p className="text-muted">The text is the same as in the version before.</p>
  return (
    <div className="leading-6 wrap-break-word whitespace-pre-wrap">
      {inPhrases(parts).map(({ change, text }, index, { length }) => {
        if (change === 'same')
          return <Unchanged key={index} text={text} first={index === 0} last={index === length - 1} />
        return change === 'added' ? (
          <ins
            key={index}
            className="rounded-xs bg-done-soft py-0.5 text-done underline decoration-1 underline-offset-3"
          >
            {text}
          </ins>
        ) : (
          <del key={index} className="rounded-xs bg-fail-soft py-0.5 text-fail">
            {text}
          </del>
        )
      })}
    </div>
  )
}

/** Headings tell the reader where a change is. */
function withHeadings(text: string): ReactNode {
  return text.split(/^(#{1,6} .+)$/m).map((piece, index) =>
    index % 2 ? (
      <b key={index} className="font-semibold">
        {piece}
      </b>
    ) : (
      piece
    ),
  )
}

function Unchanged({ text, first, last }: { text: string; first: boolean; last: boolean }): ReactNode {
  const [open, setOpen] = useState(false)
  const lines = text.split('\n')
  const [from, to] = [first ? 0 : CONTEXT, lines.length - (last ? 0 : CONTEXT)]
  if (open || to - from <= CONTEXT) return withHeadings(text)
  return (
    <>
      {withHeadings(lines.slice(0, from).join('\n').trimEnd())}
      <button
        type="button"
        onClick={() => setOpen(true)}
        className="my-3 flex h-7 w-full items-center justify-center gap-1.5 rounded-md bg-hover text-sm text-muted hover:bg-selected"
      >
        <UnfoldVertical className="size-3.5" />
        {count(to - from, 'unchanged line')}
      </button>
      {withHeadings(lines.slice(to).join('\n'))}
    </>
  )
}
