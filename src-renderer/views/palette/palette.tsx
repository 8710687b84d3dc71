import { Autocomplete } from '@base-ui/react/autocomplete'
import { Dialog } from '@base-ui/react/dialog'
import { ArrowRight, FileText, type LucideIcon, Search } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { folded } from '../../../src-main/contract/search.ts'
import { type ActiveCommand, isGeneral, useCommands } from '../../app/commands.ts'
import { openProject } from '../../app/navigation.ts'
import { useProjects } from '../../app/projects.ts'
import { useQuery } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { Keys } from '../../ui/keys.tsx'
import { projectState, WithStatus } from '../../ui/status.tsx'

interface Result {
  id: string
  content: ReactNode
  run: () => unknown
}

interface Group {
  name: string
  items: Result[]
}

interface LineProps {
  icon: LucideIcon
  label: string
  excerpt?: string
  detail: ReactNode
}

function Line({ icon: Icon, label, excerpt, detail }: LineProps): ReactNode {
  return (
    <>
      <Icon className="mx-px size-3.5 text-faint" />
      <span className="grow truncate">
        {label}
        {excerpt && <span className="ml-2 text-sm text-muted">{excerpt}</span>}
      </span>
      <span className="max-w-48 shrink-0 truncate text-xs text-muted">{detail}</span>
    </>
  )
}

/** What the open view can do, then the command table, then the rest. */
function rank(command: ActiveCommand): number {
  if (command.id.includes('.')) return 0
  return isGeneral(command) ? 1 : 2
}

function useResults(search: string): Group[] {
  const commands = useCommands(({ active }) => active)
  const { ids = [], byId } = useProjects()
  const outputs = useQuery('outputs.search', search ? { query: search } : null).data ?? []
  const words = folded(search).split(/\s+/)
  const matches = (text: string): boolean => words.every((word) => folded(text).includes(word))

  return [
    {
      name: 'Commands',
      items: commands
        .filter(({ id, label }) => id !== 'palette' && matches(label))
        .sort((a, b) => rank(a) - rank(b))
        .map(({ id, label, keys, run }) => ({
          id,
          content: <Line icon={ArrowRight} label={label} detail={keys && <Keys keys={keys} />} />,
          run,
        })),
    },
    {
      name: 'Projects',
      items: ids
        .flatMap((id) => byId.get(id) ?? [])
        .filter(({ title }) => matches(title))
        .slice(0, search ? 20 : 5)
        .map((project) => ({
          id: project.id,
          content: <WithStatus state={projectState(project)}>{project.title}</WithStatus>,
          run: () => openProject(project.id),
        })),
    },
    {
      name: 'Outputs',
      items: outputs.map(({ projectId, projectTitle, path, excerpt }) => ({
        id: `${projectId}/${path}`,
        content: <Line icon={FileText} label={path} excerpt={excerpt} detail={projectTitle} />,
        run: () => openProject(projectId, { tab: 'outputs', at: path }),
      })),
    },
  ].filter(({ items }) => items.length > 0)
}

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const [search, setSearch] = useState('')
  const groups = useResults(search.trim())
  function choose({ run }: Result): void {
    onClose()
    attempt(run)
  }
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="fixed inset-0 bg-scrim" />
        <Dialog.Popup
          aria-label="Search and commands"
          className="popup fixed inset-x-0 top-[14vh] mx-auto w-150 rounded-xl"
        >
          <Autocomplete.Root
            inline
            open
            mode="none"
            autoHighlight="always"
            keepHighlight
            items={groups}
            value={search}
            onValueChange={setSearch}
          >
            <div className="flex items-center gap-2.5 border-b px-4">
              <Search className="text-faint" />
              <Autocomplete.Input
                aria-label="Search and commands"
                placeholder="Search projects, outputs and commands"
                maxLength={200}
                className="h-12 grow text-prose outline-none"
              />
            </div>
            <Autocomplete.List
              aria-label="Results"
              className="max-h-[56vh] scroll-py-2 overflow-y-auto p-2 pt-0 empty:hidden"
            >
              {groups.map(({ name, items }) => (
                <Autocomplete.Group key={name} items={items}>
                  <Autocomplete.GroupLabel className="px-2 pt-3 pb-1 text-xs font-medium text-muted">
                    {name}
                  </Autocomplete.GroupLabel>
                  {items.map((item) => (
                    <Autocomplete.Item
                      key={item.id}
                      value={item}
                      onClick={() => choose(item)}
                      className="popup-item h-8 gap-2.5"
                    >
                      {item.content}
                    </Autocomplete.Item>
                  ))}
                </Autocomplete.Group>
              ))}
            </Autocomplete.List>
            {groups.length === 0 && <p className="p-8 text-center text-muted">Nothing matches.</p>}
          </Autocomplete.Root>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
