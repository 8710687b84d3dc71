import { Plus } from 'lucide-react'
import { type ComponentProps, type KeyboardEvent, type ReactNode, useState } from 'react'
import type { TaskSummary } from '../../../src-main/contract/plans.ts'
import { call } from '../../app/client.ts'
import { attempt } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { changeTask } from '../project/edits.ts'
import { useScope } from '../project/scope.tsx'

/** A control that reads as plain text until it is pointed at. */
export const QUIET = 'h-7 min-w-0 rounded-md px-2 -outline-offset-1 enabled:hover:bg-hover'

const takeFocus = (input: HTMLElement | null): void => input?.focus()

/** Saves on Enter or on leaving the field, and shows the stored question until the change has been accepted. */
export function GateField({ task: { key, gate } }: { task: TaskSummary }): ReactNode {
  const { projectId, readOnly } = useScope()
  const [typed, setTyped] = useState<string>()
  function commit(): void {
    const next = typed?.trim() || null
    const undo = next === null ? { told: 'Removed the gate.', change: { gate } } : undefined
    if (typed !== undefined && next !== gate) changeTask(projectId, key, { gate: next }, undo)
    setTyped(undefined)
  }
  function onKeyDown(event: KeyboardEvent): void {
    const takesBack = event.key === 'Escape' && typed !== undefined
    if ((event.key !== 'Enter' && !takesBack) || event.nativeEvent.isComposing) return
    event.preventDefault()
    if (takesBack) setTyped(undefined)
    else commit()
  }
  return (
    <textarea
      rows={1}
      aria-label="Gate"
      placeholder={readOnly ? 'None' : 'Add a question to stop at'}
      maxLength={2000}
      disabled={readOnly}
      title="When this task is done, the run stops and asks you this."
      value={typed ?? gate ?? ''}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={commit}
      onKeyDown={onKeyDown}
      className={cx(QUIET, 'field-sizing-content h-auto max-h-32 w-full resize-none py-1')}
    />
  )
}

export function DueField({ task: { key, due } }: { task: TaskSummary }): ReactNode {
  const { projectId, readOnly } = useScope()
  const [typed, setTyped] = useState<string>()
  if (due === null && typed === undefined) {
    return readOnly ? <None /> : <AddButton aria-label="Add a due date" onClick={() => setTyped('')} />
  }
  return (
    <input
      ref={due === null ? takeFocus : undefined}
      type="date"
      aria-label="Due date"
      // A year passes through 2, 20 and 203 as it is typed.
      min="2000-01-01"
      max="9999-12-31"
      disabled={readOnly}
      value={typed ?? due ?? ''}
      onChange={({ target: { value, validity } }) => {
        setTyped(value)
        if (validity.valid) attempt(() => call('tasks.setDue', { projectId, key, due: value || null }))
      }}
      onBlur={() => setTyped(undefined)}
      className={QUIET}
    />
  )
}

export function AddButton(props: ComponentProps<'button'>): ReactNode {
  return (
    <Button {...props} variant="ghost" icon={Plus} className="px-2! font-normal">
      Add
    </Button>
  )
}

export function None(): ReactNode {
  return <span className="px-2 leading-7 text-muted">None</span>
}
