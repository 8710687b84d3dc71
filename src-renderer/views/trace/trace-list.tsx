import { ArrowDown } from 'lucide-react'
import { memo, type ReactNode, useCallback, useEffect, useRef, useState } from 'react'
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso'
import mark from '../../app/mark.svg'
import { selectTask, useNavigation } from '../../app/navigation.ts'
import { Avatar } from '../../ui/avatar.tsx'
import { Button } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { formatClock, formatDay } from '../../ui/format.ts'
import { useScope, useTasks } from '../project/scope.tsx'
import type { Row } from './rows.ts'
import { TraceLine } from './trace-line.tsx'

/** While the end is followed, a list that has grown this long starts again from its last page. */
const LONGEST = 5000
/** Virtuoso numbers prepended rows downwards from here. */
const FIRST_INDEX = 100_000_000

interface TraceListProps {
  rows: Row[]
  prepended: number
  loadEarlier: () => void
  reload: () => void
}

export function TraceList({ rows, prepended, loadEarlier, reload }: TraceListProps): ReactNode {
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
