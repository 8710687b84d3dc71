import { ChevronDown, ListTree, SearchX } from 'lucide-react'
import { type ReactNode, useDeferredValue, useMemo, useState } from 'react'
import type { TraceType } from '../../../src-main/contract/projects.ts'
import { openProject, useNavigation } from '../../app/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { SearchInput } from '../../ui/field.tsx'
import { agentRole } from '../../ui/format.ts'
import { Select, triggerClass } from '../../ui/select.tsx'
import { Empty, ErrorState, Loading } from '../../ui/states.tsx'
import { useScope, useTasks } from '../project/scope.tsx'
import { TaskPicker } from '../project/task-picker.tsx'
import { TraceList } from './trace-list.tsx'
import { useTrace } from './use-trace.ts'

const PAGE = 300
const ALL = 'all'

const KINDS: { value: string; label: string; types?: TraceType[] }[] = [
  { value: ALL, label: 'All types' },
  { value: 'tools', label: 'Tool calls', types: ['tool.call', 'tool.result'] },
  { value: 'messages', label: 'Messages', types: ['message'] },
  { value: 'thinking', label: 'Thinking', types: ['think'] },
  { value: 'outputs', label: 'Outputs', types: ['output'] },
  { value: 'errors', label: 'Errors' },
  { value: 'plan', label: 'Plan and totals', types: ['plan', 'done'] },
]

export function TraceView(): ReactNode {
  const { projectId, agents } = useScope()
  const taskKey = useNavigation(({ route }) => route.at)
  const taskTitle = useTasks(({ byKey }) => byKey.get(taskKey ?? '')?.title)
  const [agentId, setAgentId] = useState(ALL)
  const [kind, setKind] = useState(ALL)
  const [typed, setTyped] = useState('')
  const search = useDeferredValue(typed.trim())
  const filter = useMemo(
    () => ({
      taskKey,
      agentId: agentId === ALL ? undefined : agentId,
      types: KINDS.find(({ value }) => value === kind)?.types,
      problems: kind === 'errors',
      search: search || undefined,
    }),
    [taskKey, agentId, kind, search],
  )
  const filtered = Object.values(filter).some(Boolean)
  const trace = useTrace(projectId, filter, PAGE)
  const { data, error } = trace

  function clear(): void {
    setAgentId(ALL)
    setKind(ALL)
    setTyped('')
    openProject(projectId, { tab: 'trace' })
  }

  const agentOptions = [...agents.values()].map(({ id, name, role }) => ({
    value: id,
    label: name,
    hint: agentRole({ name, role }),
  }))
  const taskTrigger = (
    <button
      type="button"
      aria-label={`Task: ${taskTitle ?? 'All tasks'}`}
      className={cx(triggerClass(true), 'max-w-48')}
    >
      <span className="truncate">{taskTitle ?? 'All tasks'}</span>
      <ChevronDown className="size-3.5 text-faint" />
    </button>
  )
  return (
    <div className="@container flex h-full flex-col">
      <div className="flex shrink-0 flex-wrap items-center gap-1 border-b px-3 py-1.5">
        <Select
          quiet
          label="Agent"
          value={agentId}
          onChange={setAgentId}
          options={[{ value: ALL, label: 'All agents' }, ...agentOptions]}
        />
        <TaskPicker trigger={taskTrigger} onPick={(at) => openProject(projectId, { tab: 'trace', at })} />
        <Select quiet label="Type" value={kind} onChange={setKind} options={KINDS} />
        {filtered && (
          <Button variant="ghost" onClick={clear}>
            Clear
          </Button>
        )}
        <SearchInput
          label="Search the trace"
          maxLength={200}
          className="ml-auto w-48 @max-lg:grow"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </div>
      {error && <ErrorState error={error} retry={trace.reload} />}
      {!error && !data && <Loading />}
      {!error && data?.rows.length === 0 && (
        <Empty icon={filtered ? SearchX : ListTree} title={filtered ? 'Nothing matches' : 'Nothing has happened yet'}>
          {filtered ? 'Try other words, or clear the filters.' : 'What each agent does appears here as it happens.'}
        </Empty>
      )}
      {!error && data && data.rows.length > 0 && (
        <TraceList
          key={data.source}
          rows={data.rows}
          prepended={data.prepended}
          loadEarlier={trace.loadEarlier}
          reload={trace.reload}
        />
      )}
    </div>
  )
}
