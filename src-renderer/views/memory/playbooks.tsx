import { FolderPlus, Pencil, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Playbook } from '../../../src-main/contract/memory.ts'
import { call } from '../../app/client.ts'
import { pickPaths } from '../../app/files.ts'
import { useQuery } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { DropZone } from '../../ui/drop-zone.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Labelled, Rows, Section } from '../../ui/page.tsx'
import { Loaded } from '../../ui/states.tsx'
import { reviewPlaybooks, useDropped } from './dropped.ts'
import { EditDialog, ReviewDialog } from './playbook-dialogs.tsx'

export function Playbooks(): ReactNode {
  const query = useQuery('playbooks.list', {}, ['memory'])
  const { dropped } = useDropped()
  const [editing, setEditing] = useState<Playbook>()
  const [removing, setRemoving] = useState<string>()
  const edit = (name: string): void => attempt(async () => setEditing(await call('playbooks.get', { name })))
  const add = (
    <Button icon={FolderPlus} onClick={() => attempt(async () => reviewPlaybooks(await pickPaths('folder')))}>
      Add a folder
    </Button>
  )
  return (
    <>
      <DropZone label="Add as playbooks" className="rounded-lg" onPaths={reviewPlaybooks}>
        <Section title="Playbooks" hint="Guides to a kind of work. An agent reads one when it fits." actions={add}>
          <Loaded query={query}>
            {(playbooks) => (
              <Rows>
                {playbooks.map(({ name, description }) => (
                  <div key={name} className="flex items-start gap-1">
                    <Labelled label={name} hint={description} />
                    <IconButton icon={Pencil} label={`Edit ${name}`} onClick={() => edit(name)} />
                    <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => setRemoving(name)} />
                  </div>
                ))}
                <p className="text-muted">Drop a folder in the Agent Skills format here: one with a SKILL.md file.</p>
              </Rows>
            )}
          </Loaded>
        </Section>
      </DropZone>
      {dropped && <ReviewDialog dropped={dropped} />}
      {editing && <EditDialog playbook={editing} onClose={() => setEditing(undefined)} />}
      {removing && (
        <FormDialog
          danger
          size="sm"
          title={`Delete ${removing}?`}
          description="Muster's copy goes, with your edits to it. The folder that it came from stays."
          action="Delete"
          save={() => call('playbooks.remove', { name: removing })}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </>
  )
}
