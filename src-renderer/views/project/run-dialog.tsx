import { type ReactNode, useState } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import type { ModelChoice } from '../../../src-main/contract/models.ts'
import { call } from '../../app/client.ts'
import { useProject } from '../../app/data.ts'
import { useAction } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Field, NumberInput } from '../../ui/field.tsx'
import { ModelPicker } from '../../ui/model-picker.tsx'
import { Loaded } from '../../ui/states.tsx'
import { type State, STATES, StatusIcon } from '../../ui/status.tsx'
import { Forecast, useRunPreview } from './forecast.tsx'
import { useScope, useTasks } from './scope.tsx'

const NAMED = 8

/** Shows what Continue, or with `stale` "Rerun what changed", would do, and then does it. */
export function RunDialog({ stale, onClose }: { stale: boolean; onClose: () => void }): ReactNode {
  const { projectId, signals } = useScope()
  const preview = useRunPreview(stale)
  const project = useProject(projectId).data
  const suggested = signals.find(({ kind }) => kind === 'budget')?.detail
  const [budgetUsd, setBudgetUsd] = useState(suggested?.suggestedBudgetUsd)
  const [tokenCap, setTokenCap] = useState(suggested?.suggestedTokenCap)
  const [model, setModel] = useState<ModelChoice>()
  const [run, starting] = useAction(async () => {
    const options = { projectId, budgetUsd, model }
    if (tokenCap !== undefined) await call('projects.update', { ...options, tokenCap })
    // A new cap lifts its hold by itself.
    if (tokenCap === undefined || project?.hold !== 'budget') await call('projects.continue', { ...options, stale })
    onClose()
  })
  const footer = (
    <>
      <Button onClick={onClose}>Not now</Button>
      <Button type="submit" variant="primary" busy={starting}>
        {stale ? 'Rerun' : 'Continue'}
      </Button>
    </>
  )
  return (
    <Dialog
      title={stale ? 'Rerun what changed' : 'Continue this project'}
      description={
        stale ? 'Earlier outputs stay as versions to compare.' : 'Finished work is kept, and nothing is paid for twice.'
      }
      onClose={onClose}
      onSubmit={run}
      footer={footer}
    >
      <Loaded query={preview}>
        {(data) => (
          <>
            {data.run.length + data.held.length + data.keep.length === 0 && (
              <p>The planner works out a plan from your brief.</p>
            )}
            <TaskGroup title="Will run" state={STATES.ready} keys={data.run} />
            <TaskGroup title="Waits for a gate or a person" state={STATES.signal} keys={data.held} />
            <TaskGroup title="Kept" state={STATES.done} keys={data.keep} />
            {project && (
              <div className="flex flex-col gap-3 border-t pt-4">
                <Forecast
                  preview={data}
                  project={{
                    ...project,
                    budgetUsd: budgetUsd ?? project.budgetUsd,
                    tokenCap: tokenCap ?? project.tokenCap,
                  }}
                  otherModel={model !== undefined}
                />
                <div className="flex gap-3">
                  <Field label="Budget">
                    <NumberInput
                      unit="$"
                      value={budgetUsd ?? project.budgetUsd}
                      onChange={(usd) => setBudgetUsd(usd ?? undefined)}
                    />
                  </Field>
                  {tokenCap !== undefined && (
                    <Field label="Token cap">
                      <NumberInput
                        step={1}
                        min={1000}
                        value={tokenCap}
                        onChange={(cap) => setTokenCap(cap ?? project.tokenCap)}
                      />
                    </Field>
                  )}
                  <Field label="Model" className="grow">
                    <ModelPicker value={model ?? project.model} localOnly={project.localOnly} onChange={setModel} />
                  </Field>
                </div>
              </div>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  )
}

function TaskGroup({ title, state, keys }: { title: string; state: State; keys: string[] }): ReactNode {
  const byKey = useTasks((tasks) => tasks.byKey)
  if (keys.length === 0) return null
  return (
    <section aria-label={title}>
      <h3 className="mb-1 flex items-center gap-2 font-medium">
        <span aria-hidden className="flex">
          <StatusIcon state={state} />
        </span>
        {title}
        <span className="font-normal text-muted">{count(keys.length, 'task')}</span>
      </h3>
      <ul className="pl-5.5 text-muted">
        {keys.slice(0, NAMED).map((key) => (
          <li key={key} className="truncate">
            {byKey.get(key)?.title}
          </li>
        ))}
        {keys.length > NAMED && <li>and {count(keys.length - NAMED, 'other')}</li>}
      </ul>
    </section>
  )
}
