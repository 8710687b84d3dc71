import { type FormEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import type { Connection, ConnectionKind } from '../../../src-main/contract/models.ts'
import { call } from '../../app/client.ts'
import { useQuery } from '../../app/query.ts'
import { attempt, useSubmit } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { Field, Input } from '../../ui/field.tsx'
import { takeFocus } from '../../ui/focus.ts'
import { Select } from '../../ui/select.tsx'
import { ErrorNotice } from '../../ui/states.tsx'
import { Checkbox } from '../../ui/switch.tsx'

const PROVIDERS = [
  { value: 'openai', label: 'OpenAI', prefix: /^sk-(proj|svcacct)-/, keys: 'https://platform.openai.com/api-keys' },
  { value: 'anthropic', label: 'Anthropic', prefix: /^sk-ant-/, keys: 'https://platform.claude.com/settings/keys' },
  { value: 'google', label: 'Google', prefix: /^AIza/, keys: 'https://aistudio.google.com/apikey' },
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

  const form = useRef<HTMLFormElement>(null)
  const stopWaiting = useRef(() => {})
  useEffect(() => () => stopWaiting.current(), [])

  async function connect({ list }: { list: boolean }): Promise<void> {
    setUnlisted(false)
    const fields = { kind, name, free, apiKey: apiKey || undefined, baseUrl: isServer ? baseUrl : undefined }
    const saved = call('connections.save', { id: before?.id, ...fields })
    const listed = saved.then(({ id }) => (list ? call('models.list', { connectionId: id }) : []))
    const cancelled = new Promise<void>((resolve) => (stopWaiting.current = resolve))
    /** A new connection that failed or was cancelled leaves neither its name nor its key behind. */
    async function forget(): Promise<void> {
      const { id } = await saved
      if (!before) await call('connections.remove', { id })
    }

    const models = await Promise.race([listed, cancelled]).catch(async (failure: unknown) => {
      await forget()
      setUnlisted(true)
      throw failure
    })
    if (models) onDone(await saved)
    else attempt(forget)
  }
  function cancel(): void {
    stopWaiting.current()
    takeFocus(form.current)
  }
  function onSubmit(event: FormEvent): void {
    event.preventDefault()
    event.stopPropagation()
    submit(() => connect({ list: true }))
  }
  /** The focus starts in the key's field, and a key pasted there must not go to another provider. */
  function typeKey(key: string): void {
    setApiKey(key)
    const owner = PROVIDERS.find(({ prefix }) => prefix.test(key.trim()))
    if (owner && !isServer && !before) setKind(owner.value)
  }

  return (
    <form ref={form} onSubmit={onSubmit} className="flex flex-col gap-3">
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
          <div className="flex items-center gap-3">
            <Select value={kind} onChange={setKind} options={PROVIDERS} className="w-44" />
            <a
              href={PROVIDERS.find(({ value }) => value === kind)?.keys}
              target="_blank"
              rel="noreferrer"
              className="link"
            >
              Get a key
            </a>
          </div>
        </Field>
      )}
      <Field label={isServer ? 'API key, if it needs one' : 'API key'} hint={storage && KEY_STORAGE[storage]}>
        <Input
          type="password"
          autoComplete="off"
          required={!isServer && !before}
          placeholder={before?.hasKey ? 'Leave empty to keep the saved key' : undefined}
          value={apiKey}
          onChange={(event) => typeKey(event.target.value)}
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
        {busy && <Button onClick={cancel}>{before ? 'Stop checking' : 'Cancel'}</Button>}
        {unlisted && !before && (
          <Button onClick={() => submit(() => connect({ list: false }))}>Type a model's name instead</Button>
        )}
      </div>
    </form>
  )
}
