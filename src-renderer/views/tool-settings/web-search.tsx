import { type ReactNode, useState } from 'react'
import type { SearchService, WebSettings } from '../../../src-main/contract/tools.ts'
import { call } from '../../app/client.ts'
import { attempt } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Field, Input } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Labelled } from '../../ui/page.tsx'
import { type Option, Select } from '../../ui/select.tsx'

const SERVICES: Option<SearchService>[] = [
  { value: 'brave', label: 'Brave Search', hint: 'Needs a key' },
  { value: 'tavily', label: 'Tavily', hint: 'Needs a key' },
  { value: 'searxng', label: 'SearXNG', hint: 'On a server of your own' },
]

type Props = Pick<WebSettings, 'search'>

export function WebSearch({ search }: Props): ReactNode {
  const [editing, setEditing] = useState(false)
  const name = SERVICES.find(({ value }) => value === search?.service)?.label
  return (
    <div className="flex items-center gap-2">
      <Labelled
        label="Web search"
        hint={
          search
            ? `${name}, at ${new URL(search.url).host}`
            : 'Models from OpenAI and Anthropic search by themselves, within the budget. Others need a service.'
        }
      />
      {search && (
        <Button variant="ghost" onClick={() => attempt(() => call('web.setSearch', { service: null }))}>
          Remove
        </Button>
      )}
      <Button onClick={() => setEditing(true)}>{search ? 'Change search' : 'Set up search'}</Button>
      {editing && <SearchDialog search={search} onClose={() => setEditing(false)} />}
    </div>
  )
}

function SearchDialog({ search, onClose }: Props & { onClose: () => void }): ReactNode {
  const [service, setService] = useState(search?.service ?? 'brave')
  const [url, setUrl] = useState(search?.service === 'searxng' ? search.url : '')
  const [apiKey, setApiKey] = useState('')
  const saved = service === search?.service
  return (
    <FormDialog
      title="Web search"
      description="Muster runs one search to check it."
      action="Check and save"
      save={() => call('web.setSearch', service === 'searxng' ? { service, url } : { service, apiKey })}
      onClose={onClose}
    >
      <Field label="Service">
        <Select value={service} onChange={setService} options={SERVICES} />
      </Field>
      {service === 'searxng' ? (
        <Field label="Address" hint="The server must have json among its search formats.">
          <Input
            required
            value={url}
            placeholder="https://search.example.com"
            onChange={({ target }) => setUrl(target.value)}
          />
        </Field>
      ) : (
        <Field label="Key" hint="It is kept with your model keys.">
          <Input
            type="password"
            autoComplete="off"
            required={!saved}
            placeholder={saved ? 'Saved' : undefined}
            value={apiKey}
            onChange={({ target }) => setApiKey(target.value)}
          />
        </Field>
      )}
    </FormDialog>
  )
}
