import { Pencil, Play } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Repo } from '../../../src-main/contract/tools.ts'
import { call } from '../../app/client.ts'
import { attempt, useAction } from '../../app/toast.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Field, Input } from '../../ui/field.tsx'
import { type State, STATES, Status } from '../../ui/status.tsx'
import { Ago } from '../../ui/time.tsx'

interface Props {
  projectId: string
  repo: Repo
  disabled: boolean
}

function stateOf(test: Repo['test']): State {
  if (!test) return { ...STATES.pending, word: 'Tests not run yet' }
  if (test.outcome === 'unsandboxed') return { ...STATES.signal, word: 'Tests not run' }
  if (test.stale) return { ...STATES.pending, word: `Tests ${test.outcome} before the last change` }
  return test.outcome === 'passed'
    ? { ...STATES.done, word: 'Tests passed' }
    : { ...STATES.failed, word: 'Tests failed' }
}

export function TestResult({ projectId, repo, disabled }: Props): ReactNode {
  const { testCommand } = repo
  const test = repo.test?.command === testCommand ? repo.test : null
  const [typed, setTyped] = useState<string>()
  const [run, running] = useAction((withoutSandbox: boolean) => call('repo.test', { projectId, withoutSandbox }))

  if (testCommand === null || typed !== undefined) {
    const command = typed ?? repo.suggestedTestCommand ?? ''
    const approve = async (): Promise<void> => {
      await call('repo.setTest', { projectId, command })
      setTyped(undefined)
      run(false)
    }
    return (
      <form
        className="card px-4 py-3"
        onSubmit={(event) => {
          event.preventDefault()
          attempt(approve)
        }}
      >
        <Field
          label="Test command"
          hint="Muster runs it in the sandbox when an agent has finished changing the code, and shows the real result here."
        >
          <div className="flex flex-wrap gap-2">
            <Input
              required
              spellCheck={false}
              className="grow basis-40 font-mono text-sm"
              value={command}
              onChange={({ target }) => setTyped(target.value)}
            />
            {testCommand !== null && <Button onClick={() => setTyped(undefined)}>Cancel</Button>}
            <Button type="submit" icon={Play} disabled={disabled}>
              Approve and run
            </Button>
          </div>
        </Field>
      </form>
    )
  }

  const unsandboxed = test?.outcome === 'unsandboxed'
  return (
    <div className="card divide-y">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 py-2 pr-2 pl-4">
        <Status
          state={running ? { ...STATES.running, word: 'Tests running' } : stateOf(test)}
          className="font-medium"
        />
        <code className="min-w-0 grow basis-24 truncate font-mono text-sm text-muted">{testCommand}</code>
        {test && <Ago at={test.at} className="shrink-0 text-sm text-muted" />}
        <IconButton
          icon={Pencil}
          label="Change the test command"
          disabled={disabled}
          onClick={() => setTyped(testCommand)}
        />
        <Button icon={Play} disabled={disabled || running} onClick={() => run(unsandboxed)}>
          {unsandboxed ? 'Run without a sandbox' : 'Run tests'}
        </Button>
      </div>
      {unsandboxed && (
        <p className="px-4 py-2 text-muted">
          {test.summary} Without it, the code that the agents wrote could read, change or send any of your files.
        </p>
      )}
      {test && !unsandboxed && (
        <details open={test.outcome === 'failed'} className="px-4 py-2">
          <summary className="text-sm text-muted">Output</summary>
          <pre className="mt-2 font-mono text-sm wrap-anywhere whitespace-pre-wrap">
            {`${test.output}\n\n${test.summary}`.trim()}
          </pre>
        </details>
      )}
    </div>
  )
}
