import type { ReactNode } from 'react'
import { type Command, COMMANDS } from '../../../src-main/contract/commands.ts'
import { isGeneral, useCommands } from '../../app/commands.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { Keys } from '../../ui/keys.tsx'

const EVERYWHERE = [
  { label: 'Submit or send', keys: 'Mod+Enter' },
  { label: 'Move in a list or graph', keys: '↑+↓' },
  { label: 'Go to the side pane', keys: 'Enter' },
  { label: 'Close the top layer', keys: 'Esc' },
  { label: 'Rename in the sidebar', keys: 'F2' },
  { label: 'Delete a project or task', keys: 'Delete' },
  { label: 'Go to the latest Undo', keys: 'F6' },
]

export function Shortcuts({ onClose }: { onClose: () => void }): ReactNode {
  const active = useCommands((commands) => commands.active)
  const ofThisView = active.filter((command) => !isGeneral(command))
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <div className="grid grid-cols-2 items-start gap-8">
        <List commands={COMMANDS} />
        <List commands={[...EVERYWHERE, ...ofThisView]} />
      </div>
    </Dialog>
  )
}

function List({ commands }: { commands: readonly Pick<Command, 'label' | 'keys'>[] }): ReactNode {
  return (
    <dl>
      {commands.map(
        ({ label, keys }) =>
          keys && (
            <div key={label} className="flex min-h-7 items-center justify-between gap-2">
              <dt>{label}</dt>
              <dd className="flex">
                <Keys keys={keys} />
              </dd>
            </div>
          ),
      )}
    </dl>
  )
}
