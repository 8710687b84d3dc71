import { type FormEvent, type ReactNode, useState } from 'react'
import type { Connection, ConnectionKind } from '../../../src-main/contract/models.ts'
import { call } from '../../app/client.ts'
import { useQuery } from '../../app/query.ts'
import { useSubmit } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { Field, Input } from '../../ui/field.tsx'
import { Select } from '../../ui/select.tsx'
import { ErrorNotice } from '../../ui/states.tsx'
import { Checkbox } from '../../ui/switch.tsx'

const PROVIDERS = [
  { value: 'openai', label: 'OpenAI' },
  { value: 'anthropic', label: 'Anthropic' },
  { value: 'google', label: 'Google' },
] as const

export const KEY_STORAGE = {
  keychain: "Keys are kept in this computer's keychain.",
  file: 'Keys are kept in a file that only your account can read.',
}

interface ConnectionFormProps {
  /** A saved connection to change, never the built-in one, or the kind of a new one. */
  from: Connection | { kind: ConnectionKind }
  onDone: (connection: Connection) => void
}

/** Saves a connection and asks it for its models, so that a wrong key or address shows here and not in a run. */
export function ConnectionForm({ from, onDone }: ConnectionFormProps): ReactNode {
  const before = 'id' in from ? from : undefined
  const [unlisted, setUnlisted] = useState(false)
  const [kind, setKind] = useState(from.kind as ConnectionKind)
  const [name, setName] = useState(before?.name ?? '')
  const [baseUrl, setBaseUrl] = useState(before?.baseUrl ?? '')
  const [apiKey, setApiKey] = useState('')
  const [free, setFree] = useState<boolean>()
  const storage = useQuery('connections.list', {}).data?.keyStorage
  const { submit, busy, error } = useSubmit()
  const isServer = kind === 'compatible'

  function save(): Promise<Connection> {
    const fields = { kind, name, free, apiKey: apiKey || undefined, baseUrl: isServer ? baseUrl : undefined }
    return call('connections.save', { id: before?.id, ...fields })
  }
  async function connect(): Promise<void> {
    setUnlisted(false)
    const connection = await save()
    try {
      await call('models.list', { connectionId: connection.id })
    } catch (failure) {
      // A new connection that failed leaves neither its name nor its key behind.
      if (!before) await call('connections.remove', { id: connection.id })
      setUnlisted(true)
      throw failure
    }
    onDone(connection)
  }
  function onSubmit(event: FormEvent): void {
    event.preventDefault()
    event.stopPropagation()
    submit(connect)
  }

  return (
    <form onSubmit={onSubmit} className="flex flex-col gap-3">
      {before && (
        <Field label="Name">
          <Input value={name} maxLength={120} onChange={(event) => setName(event.target.value)} />
        </Field>
      )}
      {isServer && (
        <Field label="Address">
          <Input
            required
            placeholder="https://example.com/v1"
            spellCheck={false}
            value={baseUrl}
            onChange={(event) => setBaseUrl(event.target.value)}
          />
        </Field>
      )}
      {!isServer && !before && (
        <Field label="Provider">
          <Select value={kind} onChange={setKind} options={PROVIDERS} className="w-44" />
        </Field>
      )}
      <Field label={isServer ? 'API key, if it needs one' : 'API key'} hint={storage && KEY_STORAGE[storage]}>
        <Input
          type="password"
          autoComplete="off"
          required={!isServer && !before}
          placeholder={before?.hasKey ? 'Leave empty to keep the saved key' : undefined}
          value={apiKey}
          onChange={(event) => setApiKey(event.target.value)}
        />
      </Field>
      {isServer && (
        <Checkbox checked={free ?? before?.free ?? false} onChange={setFree}>
          This server is free to use, so count its calls as $0
        </Checkbox>
      )}
      {error && <ErrorNotice error={error} />}
      {unlisted && before && <p className="text-sm text-muted">Your changes are saved all the same.</p>}
      <div className={cx('flex gap-2', before && 'justify-end')}>
        <Button type="submit" variant="primary" busy={busy}>
          {before ? 'Save' : 'Connect'}
        </Button>
        {unlisted && !before && (
          <Button onClick={() => submit(() => save().then(onDone))}>Type a model's name instead</Button>
        )}
      </div>
    </form>
  )
}
