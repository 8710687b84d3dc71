import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { call } from '../../app/client.ts'
import { attempt } from '../../app/toast.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Field, Input } from '../../ui/field.tsx'

const save = (hosts: string[]): Promise<unknown> => call('web.setAllowedHosts', { hosts })

export function AllowedHosts({ hosts }: { hosts: string[] }): ReactNode {
  const [typed, setTyped] = useState('')
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault()
        attempt(() => save([...hosts, typed]).then(() => setTyped('')))
      }}
    >
      <Field inline label="Allowed private hosts" hint="Other hosts on this computer or its network are refused.">
        <div className="flex shrink-0 gap-2">
          <Input
            required
            className="w-40"
            placeholder="wiki.internal"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
          <Button type="submit">Allow</Button>
        </div>
      </Field>
      {hosts.length > 0 && (
        <ul className="mt-2 flex flex-wrap gap-1.5">
          {hosts.map((host) => (
            <li key={host} className="flex items-center gap-1 rounded-md bg-hover pl-2 text-sm">
              {host}
              <IconButton
                size="sm"
                icon={X}
                label={`Remove ${host}`}
                onClick={() => attempt(() => save(hosts.filter((other) => other !== host)))}
              />
            </li>
          ))}
        </ul>
      )}
    </form>
  )
}
