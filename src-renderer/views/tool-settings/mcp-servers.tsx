import { Plus } from 'lucide-react'
import { type DragEvent, type ReactNode, useState } from 'react'
import { toErrorShape } from '../../../src-main/contract/errors.ts'
import { call } from '../../app/client.ts'
import { useQuery } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Field, Textarea } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Rows, Section } from '../../ui/page.tsx'
import { Loaded } from '../../ui/states.tsx'
import { McpServerRow } from './mcp-server-row.tsx'

const EXAMPLE = `{
  "mcpServers": {
    "notes": { "command": "/path/to/server", "args": ["--stdio"] }
  }
}`
/** Just past what the engine takes, so that a huge file is refused without being read. */
const MOST_BYTES = 200_001

export function McpServers(): ReactNode {
  const servers = useQuery('mcp.list', {}, ['tools'])
  // Not kept as a draft, because it can hold keys.
  const [json, setJson] = useState<string>()

  // The text about which the user has been told that it replaces a server.
  const [warned, setWarned] = useState<string>()

  async function add(json: string): Promise<void> {
    try {
      await call('mcp.add', { json, replace: warned === json })
    } catch (error) {
      if (toErrorShape(error).code === 'conflict') setWarned(json)
      throw error
    }
  }

  /** A dropped file is only shown: nothing in it runs until the user adds it. */
  function onDrop(event: DragEvent): void {
    const [file] = event.dataTransfer.files
    if (!file) return
    event.preventDefault()
    attempt(async () => setJson(await file.slice(0, MOST_BYTES).text()))
  }

  return (
    <div onDragOver={(event) => event.dataTransfer.types.includes('Files') && event.preventDefault()} onDrop={onDrop}>
      <Section
        title="MCP servers"
        hint="Each becomes a skill. Calls ask first, unless you trust the tool."
        actions={
          <Button icon={Plus} onClick={() => setJson('')}>
            Add servers
          </Button>
        }
      >
        <Loaded query={servers}>
          {(servers) => (
            <Rows>
              {servers.map((server) => (
                <McpServerRow key={server.name} server={server} />
              ))}
              {servers.length === 0 && (
                <p className="text-muted">None yet. Paste a server's mcpServers JSON, or drop its file here.</p>
              )}
            </Rows>
          )}
        </Loaded>
      </Section>
      {json !== undefined && (
        <FormDialog
          title="Add MCP servers"
          description="A server's program runs on this computer with your rights, outside the sandbox. Add only those you trust."
          action={warned === json ? 'Replace and connect' : 'Add and connect'}
          danger={warned === json}
          save={() => add(json)}
          onClose={() => {
            setJson(undefined)
            setWarned(undefined)
          }}
        >
          <Field
            label="Configuration"
            hint="Paste it from the server's instructions or from another app. It is kept with your model keys."
          >
            <Textarea
              required
              rows={9}
              spellCheck={false}
              className="max-h-80 font-mono text-sm"
              placeholder={EXAMPLE}
              value={json}
              onChange={({ target }) => setJson(target.value)}
            />
          </Field>
        </FormDialog>
      )}
    </div>
  )
}
