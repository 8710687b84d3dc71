/* oxlint-disable jsx-a11y/no-autofocus -- The focus only follows the user's press on Edit, Save or Cancel. */
import { type ReactNode, useState } from 'react'
import { onSubmitKey } from '../../app/commands.ts'
import { useStored } from '../../app/stored.ts'
import { Button } from '../../ui/button.tsx'
import { Textarea } from '../../ui/field.tsx'
import { excerpt } from '../../ui/format.ts'
import { Markdown } from '../../ui/markdown.tsx'
import { edit } from '../project/edits.ts'
import { useScope } from '../project/scope.tsx'
import { Part } from './pane.tsx'

/** Shows the first `limit` characters, and ten times as many at each request. */
export function LongText({ text, limit }: { text: string; limit: number }): ReactNode {
  const [shown, setShown] = useState(limit)
  const start = excerpt(text, shown)
  return (
    <>
      <Markdown compact text={start} />
      {start !== text && (
        <Button size="sm" className="self-start" onClick={() => setShown(shown * 10)}>
          Show more
        </Button>
      )}
    </>
  )
}

interface EditableTextProps {
  title: string
  text: string
  limit: number
  /** Keeps what is typed across a restart. */
  draftKey: string
  /** Without it, the text cannot be edited. */
  save?: (text: string) => Promise<unknown>
  /** Shown above the text. */
  children?: ReactNode
}

export function EditableText({ title, text, limit, draftKey, save, children }: EditableTextProps): ReactNode {
  const { projectId, readOnly } = useScope()
  const [draft, setDraft] = useStored<{ text: string } | null>(`draft:${projectId}:${draftKey}`, null)
  const [asked, setAsked] = useState(false)
  const name = title.toLowerCase()

  if (!draft || readOnly || !save) {
    const begin = (): void => {
      setAsked(true)
      setDraft({ text })
    }
    const action = !readOnly && save && (
      <Button size="sm" variant="ghost" aria-label={`Edit the ${name}`} autoFocus={asked} onClick={begin}>
        Edit
      </Button>
    )
    return (
      <Part title={title} action={action}>
        {children}
        <LongText text={text} limit={limit} />
      </Part>
    )
  }

  const discard = (): void => setDraft(undefined)
  const submit = (): void => (draft.text === text ? discard() : edit(projectId, () => save(draft.text).then(discard)))
  return (
    <Part title={title}>
      <Textarea
        aria-label={title}
        autoFocus={asked}
        className="max-h-[50vh]"
        value={draft.text}
        onChange={(event) => setDraft({ text: event.target.value })}
        onKeyDown={onSubmitKey(submit)}
      />
      <div className="flex justify-end gap-2">
        <Button size="sm" onClick={discard}>
          Cancel
        </Button>
        <Button size="sm" variant="primary" disabled={draft.text.trim() === ''} onClick={submit}>
          Save
        </Button>
      </div>
    </Part>
  )
}
