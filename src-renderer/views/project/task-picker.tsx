import { Autocomplete } from '@base-ui/react/autocomplete'
import { type ReactElement, type ReactNode, useState } from 'react'
import { includesFolded } from '../../../src-main/contract/search.ts'
import { Popover } from '../../ui/popover.tsx'
import { SearchList } from '../../ui/search-list.tsx'
import { WithStatus } from '../../ui/status.tsx'
import { useScope, useTasks } from './scope.tsx'
import { taskState } from './task-parts.tsx'

const SHOWN = 50

interface ChoiceProps {
  /** The keys of the tasks to leave out. */
  except?: () => ReadonlySet<string>
  onPick: (key: string) => void
}

export function TaskPicker({ trigger, except, onPick }: ChoiceProps & { trigger: ReactElement }): ReactNode {
  const [open, setOpen] = useState(false)
  function pick(key: string): void {
    setOpen(false)
    onPick(key)
  }
  return (
    <Popover label="Choose a task" trigger={trigger} open={open} onOpenChange={setOpen} className="w-80">
      <Choices except={except} onPick={pick} />
    </Popover>
  )
}

function Choices({ except, onPick }: ChoiceProps): ReactNode {
  const { signals } = useScope()
  const [search, setSearch] = useState('')
  const [excluded] = useState(() => except?.())
  const found = [...useTasks(({ byKey }) => byKey).values()].filter(
    ({ key, title }) => !excluded?.has(key) && includesFolded(title, search.trim()),
  )
  return (
    <>
      <SearchList label="Tasks" search={search} onSearch={setSearch}>
        {found.slice(0, SHOWN).map((task) => (
          <Autocomplete.Item key={task.key} value={task.title} onClick={() => onPick(task.key)} className="popup-item">
            <WithStatus state={taskState(task, signals)}>{task.title}</WithStatus>
          </Autocomplete.Item>
        ))}
      </SearchList>
      {found.length === 0 && <p className="p-3 text-muted">There is no such task to choose.</p>}
      {found.length > SHOWN && <p className="border-t px-3 py-2 text-sm text-muted">Search to see more.</p>}
    </>
  )
}
