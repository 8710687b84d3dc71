import { Pencil, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { BUILT_IN, type Connection, type ModelChoice } from '../../../src-main/contract/models.ts'
import { call } from '../../app/client.ts'
import { useQuery } from '../../app/query.ts'
import { Badge } from '../../ui/badge.tsx'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Menu } from '../../ui/menu.tsx'
import { Labelled, Rows, Section } from '../../ui/page.tsx'
import { Loaded } from '../../ui/states.tsx'
import { BuiltInModel } from '../built-in-model/built-in-model.tsx'
import { ConnectionForm, KEY_STORAGE } from '../setup/connection-form.tsx'
import { Setup } from '../setup/setup.tsx'
import { updateSettings } from './update.ts'

export function Connections({ hasDefault }: { hasDefault: boolean }): ReactNode {
  const query = useQuery('connections.list', {}, ['connections'])
  const [adding, setAdding] = useState(false)
  const close = (): void => setAdding(false)
  function choose(model: ModelChoice): void {
    updateSettings({ model })
    close()
  }
  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      Add a connection
    </Button>
  )
  return (
    <>
      <Section title="Connections" hint={query.data && KEY_STORAGE[query.data.keyStorage]} actions={add}>
        <Loaded query={query}>
          {({ connections }) => {
            const added = connections.filter(({ id }) => id !== BUILT_IN)
            return (
              <Rows>
                {added.map((connection) => (
                  <Row key={connection.id} connection={connection} />
                ))}
                {added.length === 0 && <p className="text-muted">None yet. Muster contacts only what you add here.</p>}
              </Rows>
            )
          }}
        </Loaded>
      </Section>
      <Section title="Built-in model" hint="Runs on this computer, with no account.">
        <div className="card p-4">
          <BuiltInModel onReady={choose} />
        </div>
      </Section>
      {adding && (
        <Dialog title="Add a connection" onClose={close}>
          <Setup onChosen={choose} onConnected={hasDefault ? close : undefined} />
        </Dialog>
      )}
    </>
  )
}

function Row({ connection }: { connection: Connection }): ReactNode {
  const { id, name, baseUrl, hasKey, free, local, fromEnvironment } = connection
  const [dialog, open] = useState<'edit' | 'remove'>()
  const close = (): void => open(undefined)
  return (
    <div className="flex items-center gap-2">
      <Labelled label={name} hint={`${baseUrl} · ${hasKey ? 'has a key' : 'no key'}`} />
      {local && <Badge>On this computer</Badge>}
      {free && <Badge>Free</Badge>}
      {fromEnvironment ? (
        <Badge>From the environment</Badge>
      ) : (
        <Menu
          label={`Actions for ${name}`}
          items={[
            { label: 'Edit…', icon: Pencil, run: () => open('edit') },
            { label: 'Remove…', icon: Trash2, danger: true, run: () => open('remove') },
          ]}
        />
      )}
      {dialog === 'edit' && (
        <Dialog title={`Edit ${name}`} size="sm" onClose={close}>
          <ConnectionForm from={connection} onDone={close} />
        </Dialog>
      )}
      {/* The window never sees a key, so it could not undo this. */}
      {dialog === 'remove' && (
        <FormDialog
          title={`Remove ${name}?`}
          description="Its key is deleted, and projects that use it will need another model."
          size="sm"
          onClose={close}
          danger
          action="Remove"
          save={() => call('connections.remove', { id })}
        />
      )}
    </div>
  )
}
