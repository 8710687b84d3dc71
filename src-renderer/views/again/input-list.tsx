import { FileText, Folder, Plus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AgainRequest, InputChange } from '../../../src-main/contract/again.ts'
import { baseName, pickPaths } from '../../app/files.ts'
import { attempt } from '../../app/toast.ts'
import { withPaths } from '../../ui/attachments.tsx'
import { Badge } from '../../ui/badge.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { DropZone } from '../../ui/drop-zone.tsx'
import { Menu } from '../../ui/menu.tsx'

export type InputEdits = Pick<AgainRequest, 'attachments' | 'add' | 'replace' | 'remove'>

interface EditProps {
  edits: InputEdits
  onChange: (edits: InputEdits) => void
}

const BADGES = { changed: 'Changed since', replaced: 'Replaced', added: 'New' } as const

export function InputList({ inputs, ...props }: EditProps & { inputs: InputChange[] }): ReactNode {
  const { edits, onChange } = props
  const add = async (): Promise<void> => onChange({ ...edits, add: withPaths(edits.add, await pickPaths('files')) })
  return (
    <DropZone
      label="Use for this run"
      className="shrink-0 rounded-lg"
      onPaths={(paths) => onChange({ ...edits, attachments: withPaths(edits.attachments, paths) })}
    >
      <div className="mb-1 flex items-center justify-between">
        <h3 className="font-medium">Inputs</h3>
        <Button variant="ghost" size="sm" icon={Plus} onClick={() => attempt(add)}>
          Add files
        </Button>
      </div>
      <ul aria-label="Inputs" className="max-h-56 divide-y overflow-y-auto rounded-lg border">
        {inputs.map((input) => (
          <InputRow key={`${input.path} ${input.from}`} input={input} {...props} />
        ))}
        {inputs.length === 0 && <li className="px-3 py-2 text-muted">None. Drop files here to add them.</li>}
      </ul>
    </DropZone>
  )
}

/** The edits without the one that changed this input. */
function without({ attachments, add, replace, remove }: InputEdits, { path, from }: InputChange): InputEdits {
  return {
    attachments: attachments.filter((file) => file !== from),
    add: add.filter((file) => file !== from),
    replace: Object.fromEntries(Object.entries(replace).filter(([other]) => other !== path)),
    remove: remove.filter((other) => other !== path),
  }
}

function InputRow({ input, edits, onChange }: EditProps & { input: InputChange }): ReactNode {
  const { path, change, from, isFolder, mayReplace } = input
  const name = path.slice('inputs/'.length)
  const others = without(edits, input)
  const replace = (old: string, file: string | null | undefined): void => {
    if (file) onChange({ ...others, replace: { ...others.replace, [old]: file } })
  }
  const pick = async (): Promise<void> => replace(path, (await pickPaths(isFolder ? 'folder' : 'files'))[0])
  const isKept = change === 'same' || change === 'changed'
  const newName = change === 'replaced' && baseName(from ?? '')
  const Icon = isFolder ? Folder : FileText
  return (
    <li title={from ?? undefined} className="flex h-9 items-center gap-2 pr-1.5 pl-3">
      <Icon className="size-3.5 text-faint" />
      <span className={cx('truncate', !isKept && change !== 'added' && 'text-muted line-through')}>{name}</span>
      {newName && <span className="truncate">{newName}</span>}
      {change !== 'same' && change !== 'removed' && <Badge tone="run">{BADGES[change]}</Badge>}
      <span className="grow" />
      {mayReplace && (
        <Menu
          trigger={<Button size="sm">In place of…</Button>}
          items={mayReplace.slice(0, 20).map((old) => ({ label: baseName(old), run: () => replace(old, from) }))}
        />
      )}
      {isKept && (
        <Button variant="ghost" size="sm" aria-label={`Replace ${name}`} onClick={() => attempt(pick)}>
          Replace…
        </Button>
      )}
      {isKept || change === 'added' ? (
        <IconButton
          icon={X}
          size="sm"
          label={`Remove ${name}`}
          onClick={() => onChange(isKept ? { ...others, remove: [...others.remove, path] } : others)}
        />
      ) : (
        <Button variant="ghost" size="sm" aria-label={`Keep ${name}`} onClick={() => onChange(others)}>
          Keep
        </Button>
      )}
    </li>
  )
}
