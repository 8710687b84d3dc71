import { type ReactNode, useState } from 'react'
import { type ErrorShape, toErrorShape } from '../../../src-main/contract/errors.ts'
import type { Task } from '../../../src-main/contract/plans.ts'
import { call } from '../../app/client.ts'
import { selectTask } from '../../app/navigation.ts'
import { useDraft } from '../../app/stored.ts'
import { useAction } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Field, Input, Textarea } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'
import { ErrorNotice } from '../../ui/states.tsx'
import { Checkbox } from '../../ui/switch.tsx'
import { afterPause, needsPause } from './edits.ts'
import { useScope, useTask } from './scope.tsx'

/** `after` is the task that the new one would wait for. */
export function AddTaskDialog({ after, onClose }: { after: string | null; onClose: () => void }): ReactNode {
  const { projectId } = useScope()
  const earlier = useTask(after)
  const [title, setTitle] = useDraft(`task-title:${projectId}`)
  const [instructions, setInstructions] = useDraft(`task-instructions:${projectId}`)
  const [role, setRole] = useState('')
  const [waits, setWaits] = useState(true)
  const [refusal, setRefusal] = useState<ErrorShape | 'running'>()

  const [add, adding] = useAction(async () => {
    const task = {
      title,
      instructions,
      role: role.trim() || undefined,
      dependsOn: earlier && waits ? [earlier.key] : [],
    }
    try {
      const send = (): Promise<Task> => call('tasks.add', { projectId, task })
      selectTask((await (refusal === 'running' ? afterPause(projectId, send) : send())).key)
      setTitle('')
      setInstructions('')
      onClose()
    } catch (error) {
      setRefusal(needsPause(projectId, error) ? 'running' : toErrorShape(error))
    }
  })

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" busy={adding}>
        {refusal === 'running' ? 'Pause and add' : 'Add task'}
      </Button>
    </>
  )
  return (
    <Dialog title="Add a task" onClose={onClose} onSubmit={add} footer={footer}>
      <Field label="Title">
        <Input required maxLength={400} value={title} onChange={(event) => setTitle(event.target.value)} />
      </Field>
      <Field label="Instructions">
        <Textarea
          required
          rows={4}
          className="max-h-64"
          placeholder="What should be done, and what should come of it?"
          value={instructions}
          onChange={(event) => setInstructions(event.target.value)}
        />
      </Field>
      <Field label="Role" hint="Tasks with the same role go to the same agent.">
        <Input
          maxLength={120}
          placeholder="Generalist"
          value={role}
          onChange={(event) => setRole(event.target.value)}
        />
      </Field>
      {earlier && (
        <Checkbox checked={waits} onChange={setWaits}>
          Wait for “{earlier.title}”
        </Checkbox>
      )}
      {refusal === 'running' && <Notice tone="need">The plan cannot change while it runs.</Notice>}
      {typeof refusal === 'object' && <ErrorNotice error={refusal} />}
    </Dialog>
  )
}
