import { ChevronRight, RefreshCw, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import type { McpServer } from '../../../src-main/contract/tools.ts'
import { call } from '../../app/client.ts'
import { attempt, useAction } from '../../app/toast.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Switch } from '../../ui/switch.tsx'
import { SignInButton } from './sign-in-button.tsx'

export function McpServerRow({ server: { name, target, tools, problem, signIn } }: { server: McpServer }): ReactNode {
  const [open, setOpen] = useState(false)
  const [removing, setRemoving] = useState(false)
  const [refresh, refreshing] = useAction(() => call('mcp.refresh', { name }))
  const trusted = tools.filter((tool) => tool.trusted).length
  return (
    <div className="flex flex-col gap-2">
      <div className="flex items-center gap-1">
        <button
          type="button"
          aria-expanded={open}
          disabled={tools.length === 0}
          onClick={() => setOpen(!open)}
          className="flex min-w-0 grow items-center gap-2 rounded-md text-left"
        >
          <ChevronRight className={cx('size-3.5 text-faint', open && 'rotate-90', tools.length === 0 && 'invisible')} />
          <span className="min-w-0">
            <span className="block truncate font-medium">{name}</span>
            <span className="block truncate text-sm text-muted">
              {target} · {signIn === 'needed' ? 'Not signed in' : count(tools.length, 'tool')}
              {trusted > 0 && `, ${trusted} trusted`}
            </span>
          </span>
        </button>
        {signIn === 'needed' && <SignInButton name={name} />}
        {signIn === 'done' && (
          <Button variant="ghost" onClick={() => attempt(() => call('mcp.signOut', { name }))}>
            Sign out
          </Button>
        )}
        <IconButton icon={RefreshCw} label={`Check ${name} again`} busy={refreshing} onClick={() => refresh()} />
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setRemoving(true)} />
      </div>
      {problem && signIn !== 'needed' && <Notice tone="fail">{problem}</Notice>}
      {open && (
        <ul className="ml-5.5 divide-y border-t">
          {tools.map((tool) => (
            <li key={tool.name} className="flex items-center gap-2 py-2">
              <div className="min-w-0 grow pr-4">
                <p className="truncate">{tool.name}</p>
                <p title={tool.description} className="truncate text-sm text-muted">
                  {tool.description}
                </p>
              </div>
              <span className="shrink-0 text-sm text-muted">{tool.trusted ? 'Trusted' : 'Asks first'}</span>
              <Switch
                label={`Trust ${tool.name}`}
                checked={tool.trusted}
                onChange={(trusted) => attempt(() => call('mcp.trust', { name, tool: tool.name, trusted }))}
              />
            </li>
          ))}
        </ul>
      )}
      {removing && (
        <FormDialog
          title={`Remove ${name}?`}
          description="Its configuration and keys are deleted, and agents lose its tools."
          danger
          size="sm"
          action="Remove"
          save={() => call('mcp.remove', { name })}
          onClose={() => setRemoving(false)}
        />
      )}
    </div>
  )
}
