import { type ReactNode, useEffect, useRef } from 'react'
import { MusterError } from '../../../src-main/contract/errors.ts'
import { count } from '../../../src-main/contract/format.ts'
import { BRIEF_LIMIT } from '../../../src-main/contract/projects.ts'
import type { Settings } from '../../../src-main/contract/settings.ts'
import { call } from '../../app/client.ts'
import { onSubmitKey, useCommand } from '../../app/commands.ts'
import { assertUploaded } from '../../app/files.ts'
import { openProject } from '../../app/navigation.ts'
import { useProjects } from '../../app/projects.ts'
import { useDraft } from '../../app/stored.ts'
import { attempt, useSubmit } from '../../app/toast.ts'
import { Attachments, withPaths } from '../../ui/attachments.tsx'
import { Button } from '../../ui/button.tsx'
import { Textarea } from '../../ui/field.tsx'
import { takeFocus } from '../../ui/focus.ts'
import { ErrorNotice } from '../../ui/states.tsx'
import { Tooltip } from '../../ui/tooltip.tsx'
import { AgainOffer } from '../again/again-offer.tsx'
import type { Choosing } from './choices.ts'
import { Controls } from './controls.tsx'

/** It needs no files, no web and no large model. */
const EXAMPLE =
  'Write a one-page plan for a two-day offsite of a team of twelve, on a budget of $8,000. Work out the agenda, the budget and a checklist separately, then combine them in one document.'

const SAMPLE_BRIEF =
  'Compare these three printer offers over 36 months, using the pages that we printed last year. Let me approve the costs first. Then recommend one offer in a one-page Word memo with a chart.'

export function BriefBox({ choosing, settings }: { choosing: Choosing; settings: Settings }): ReactNode {
  const { choices, choose, input, reset } = choosing
  const [brief, setBrief] = useDraft('brief')
  const isFirst = useProjects(({ ids }) => ids?.length === 0)
  const { submit, busy, error } = useSubmit()
  const box = useRef<HTMLDivElement>(null)
  const focus = (): void => takeFocus(box.current)
  useEffect(focus, [])

  function clear(): void {
    setBrief('')
    reset()
  }

  function fillIn(example: string): void {
    // The palette offers the samples at any time, so a brief that the user has begun is kept.
    if (!brief.trim()) setBrief(example)
    focus()
  }

  async function trySamples(): Promise<void> {
    choose({ attachments: withPaths(choices.attachments, await call('samples.copy', {})) })
    fillIn(SAMPLE_BRIEF)
  }
  useCommand({ id: 'new.samples', label: 'Try the sample files', run: trySamples })

  async function create(): Promise<void> {
    if (brief.length > BRIEF_LIMIT) {
      const cause = `A brief has at most ${count(BRIEF_LIMIT, 'character')}.`
      throw new MusterError('limit', cause, 'Attach the long part as a file.')
    }
    if (!brief.trim()) return focus()
    assertUploaded()
    const project = await call('projects.create', { ...input, brief })
    clear()
    openProject(project.id)
  }

  return (
    <div className="flex flex-col gap-3">
      <div
        ref={box}
        className="card rounded-xl border-line-strong transition-colors has-[textarea:focus]:border-accent"
      >
        <Textarea
          bare
          rows={5}
          aria-label="Brief"
          placeholder="Describe the result you want, and drop in any files to work from."
          className="max-h-[45vh] px-4 pt-3.5 pb-2 text-prose"
          value={brief}
          onChange={(event) => setBrief(event.target.value)}
          onKeyDown={(event) => onSubmitKey(() => submit(create))(event)}
        />
        <div className="px-4 pb-1 empty:hidden">
          <Attachments paths={choices.attachments} onChange={(attachments) => choose({ attachments })} />
        </div>
        <div className="flex items-end gap-2 p-2.5">
          <Controls choosing={choosing} settings={settings} />
          <Tooltip
            label={settings.autoStart ? 'Plans, then runs at once' : 'You see the plan before it runs'}
            keys="Mod+Enter"
          >
            <Button variant="primary" busy={busy} onClick={() => submit(create)}>
              {settings.autoStart ? 'Plan and run' : 'Make a plan'}
            </Button>
          </Tooltip>
        </div>
      </div>
      {error && <ErrorNotice error={error} />}
      {brief && <AgainOffer brief={brief} attachments={choices.attachments} onStarted={clear} />}
      {isFirst && !brief && (
        <div className="grid grid-cols-2 gap-2">
          <Example title="Try the sample files" onClick={() => attempt(trySamples)}>
            Compare three printer offers in a memo
          </Example>
          <Example title="Try an example" onClick={() => fillIn(EXAMPLE)}>
            Plan a team offsite, with agenda and budget
          </Example>
        </div>
      )}
    </div>
  )
}

function Example({ title, onClick, children }: { title: string; onClick: () => void; children: string }): ReactNode {
  return (
    <button
      type="button"
      className="rounded-lg bg-accent-soft px-4 py-2.5 text-left transition hover:brightness-98"
      onClick={onClick}
    >
      <span className="block font-medium text-accent-ink">{title}</span>
      {children}
    </button>
  )
}
