import { ArrowDown, ChevronDown, ListTree, SearchX } from 'lucide-react'
import { memo, type ReactNode, useCallback, useDeferredValue, useEffect, useMemo, useRef, useState } from 'react'
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso'
import type { TraceType } from '../../../src-main/contract/projects.ts'
import mark from '../../app/mark.svg'
import { openProject, selectTask, useNavigation } from '../../app/navigation.ts'
import { Avatar } from '../../ui/avatar.tsx'
import { Button } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { SearchInput } from '../../ui/field.tsx'
import { formatClock, formatDay } from '../../ui/format.ts'
import { Select, triggerClass } from '../../ui/select.tsx'
import { Empty, ErrorState, Loading } from '../../ui/states.tsx'
import { useScope, useTasks } from '../project/scope.tsx'
import { agentRole } from '../project/task-parts.tsx'
import { TaskPicker } from '../project/task-picker.tsx'
import type { Row } from './rows.ts'
import { TraceLine } from './trace-line.tsx'
import { useTrace } from './use-trace.ts'

const PAGE = 300
/** While the end is followed, a list that has grown this long starts again from its last page. */
const LONGEST = 5000
/** Virtuoso numbers prepended rows downwards from here. */
const FIRST_INDEX = 100_000_000
const ALL = 'all'

const KINDS: { value: string; label: string; types?: TraceType[] }[] = [
  { value: ALL, label: 'All types' },
  { value: 'tools', label: 'Tool calls', types: ['tool.call', 'tool.result'] },
  { value: 'messages', label: 'Messages', types: ['message'] },
  { value: 'thinking', label: 'Thinking', types: ['think'] },
  { value: 'outputs', label: 'Outputs', types: ['output'] },
  { value: 'errors', label: 'Errors', types: ['error'] },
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
      search: search || undefined,
    }),
    [taskKey, agentId, kind, search],
  )
  const filtered = Object.values(filter).some((part) => part !== undefined)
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

interface TraceListProps {
  rows: Row[]
  prepended: number
  loadEarlier: () => void
  reload: () => void
}

function TraceList({ rows, prepended, loadEarlier, reload }: TraceListProps): ReactNode {
  const list = useRef<VirtuosoHandle>(null)
  const [atEnd, setAtEnd] = useState(true)
  // Following would carry away a line that the user has just opened.
  const [reading, setReading] = useState(false)
  const following = atEnd && !reading
  const [opened, setOpened] = useState<Record<number, boolean>>({})
  const toggle = useCallback((seq: number, open: boolean) => {
    setReading(open)
    setOpened((before) => ({ ...before, [seq]: open }))
  }, [])
  const overgrown = following && rows.length > LONGEST
  useEffect(() => {
    if (overgrown) reload()
  }, [overgrown, reload])
  return (
    <div className="relative min-h-0 grow">
      <Virtuoso
        ref={list}
        role="log"
        aria-live="off"
        aria-label="Trace"
        className="-outline-offset-1 focus-visible:outline-1"
        data={rows}
        defaultItemHeight={28}
        firstItemIndex={FIRST_INDEX - prepended}
        initialTopMostItemIndex={{ index: 'LAST', align: 'end' }}
        followOutput={!reading}
        atBottomThreshold={40}
        atBottomStateChange={(reached) => {
          setAtEnd(reached)
          if (reached) setReading(false)
        }}
        startReached={loadEarlier}
        computeItemKey={(_, { event }) => event.seq}
        itemContent={(_, row) => <TraceRow row={row} open={opened[row.event.seq]} onToggle={toggle} />}
      />
      {!atEnd && (
        <Button
          icon={ArrowDown}
          className="absolute right-5 bottom-4 animate-late shadow-pop hover:bg-sunken"
          onClick={() => list.current?.scrollToIndex({ index: 'LAST', align: 'end' })}
        >
          Latest
        </Button>
      )}
    </div>
  )
}

interface TraceRowProps {
  row: Row
  open: boolean | undefined
  onToggle: (seq: number, open: boolean) => void
}

const TraceRow = memo(function TraceRow({ row, open, onToggle }: TraceRowProps): ReactNode {
  const { seq, at, agentId, taskKey } = row.event
  const agent = useScope().agents.get(agentId ?? '')
  const title = useTasks(({ byKey }) => byKey.get(taskKey ?? '')?.title)
  const selected = useNavigation((navigation) => taskKey !== null && navigation.taskKey === taskKey)
  return (
    <div className={cx('flex items-start gap-3 px-5', selected ? 'bg-accent-soft' : 'hover:bg-hover')}>
      <time
        title={formatDay(at)}
        className="w-14 shrink-0 text-sm leading-7 whitespace-nowrap text-muted tabular-nums @max-lg:hidden"
      >
        {formatClock(at)}
      </time>
      <span className="flex h-7 w-5 shrink-0 items-center gap-1.5 text-sm @3xl:w-28">
        {agent ? (
          <Avatar size="sm" name={agent.name} color={agent.color} />
        ) : (
          <img src={mark} alt="" className="size-5" />
        )}
        <span className="truncate text-muted @max-3xl:sr-only">{agent?.name ?? 'Muster'}</span>
      </span>
      <TraceLine row={row} open={open} onToggle={(next) => onToggle(seq, next)} />
      {title && (
        <button
          type="button"
          onClick={() => selectTask(taskKey)}
          className="h-7 max-w-[25%] shrink-0 truncate rounded-md text-sm text-muted -outline-offset-2 hover:text-ink hover:underline"
        >
          {title}
        </button>
      )}
    </div>
  )
})
