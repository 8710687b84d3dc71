import { Check, CircleX } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { MethodResult } from '../../../src-main/contract/methods.ts'
import type { ModelChoice, Probe } from '../../../src-main/contract/models.ts'
import { call } from '../../app/client.ts'
import { useSubmit } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { ErrorNotice } from '../../ui/states.tsx'
import { Status } from '../../ui/status.tsx'

/** `children` stand to the left of the Test button, and its findings below. */
export function ModelTest({ model, children }: { model: ModelChoice; children: ReactNode }): ReactNode {
  const [result, setResult] = useState<MethodResult<'models.test'>>()
  const { submit, busy, error } = useSubmit()
  async function test(): Promise<void> {
    setResult(undefined)
    setResult(await call('models.test', { model }))
  }
  return (
    <div>
      <div className="flex items-center justify-between gap-6">
        {children}
        <Button busy={busy} onClick={() => submit(test)}>
          Test
        </Button>
      </div>
      <output className="mt-3 flex flex-col gap-1 empty:hidden">
        {error && <ErrorNotice error={error} />}
        {result && <Finding probe={result.toolCall} skill="use tools" />}
        {result && <Finding probe={result.json} skill="write plans" />}
        {result && !result.context.ok && <Finding probe={result.context} skill="fit a task" />}
      </output>
    </div>
  )
}

function Finding({ probe: { ok, detail }, skill }: { probe: Probe; skill: string }): ReactNode {
  return (
    <div className="flex items-start gap-2">
      <Status
        className="w-40 shrink-0 font-medium"
        state={
          ok
            ? { word: `Can ${skill}`, tone: 'done', icon: Check }
            : { word: `Failed to ${skill}`, tone: 'fail', icon: CircleX }
        }
      />
      <span className="min-w-0 wrap-break-word text-muted">{detail}</span>
    </div>
  )
}
