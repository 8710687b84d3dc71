import { ArrowDown } from 'lucide-react'
import { memo, type ReactNode, useCallback, useEffect, useState } from 'react'
import { Virtuoso } from 'react-virtuoso'
import mark from '../../app/mark.svg'
import { selectTask, useNavigation } from '../../app/navigation.ts'
import { Avatar } from '../../ui/avatar.tsx'
import { Button } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { asCentre } from '../../ui/focus.ts'
import { formatClock, formatDay } from '../../ui/format.ts'
import { useScope, useTasks } from '../project/scope.tsx'
import type { Row } from './rows.ts'
import { TraceLine } from './trace-line.tsx'
import { useFollowing } from './use-following.ts'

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
  const [scroller, setScroller] = useState<HTMLElement | null>(null)
  const [following, setFollowing] = useFollowing(scroller)
  const [atEnd, setAtEnd] = useState(true)
  const [opened, setOpened] = useState<Record<number, boolean>>({})
  const toggle = useCallback(
    (seq: number, open: boolean) => {
      // Following would carry away a line that the user has just opened.
      if (open) setFollowing(false)
      setOpened((before) => ({ ...before, [seq]: open }))
    },
    [setFollowing],
  )
  const scrollerRef = useCallback((box: HTMLElement | Window | null) => {
    asCentre(box)
    setScroller(box as HTMLElement | null)
  }, [])
  const overgrown = following && rows.length > LONGEST
  useEffect(() => {
    if (overgrown) reload()
  }, [overgrown, reload])
  return (
    <div className="relative min-h-0 grow">
      <Virtuoso
        scrollerRef={scrollerRef}
        role="log"
        aria-live="off"
        aria-label="Trace"
        className="contain-strict -outline-offset-1 focus-visible:outline-1"
        data={rows}
        defaultItemHeight={28}
        firstItemIndex={FIRST_INDEX - prepended}
        initialTopMostItemIndex={{ index: 'LAST', align: 'end' }}
        atBottomStateChange={setAtEnd}
        startReached={loadEarlier}
        computeItemKey={(_, { event }) => event.seq}
        itemContent={(_, row) => <TraceRow row={row} open={opened[row.event.seq]} onToggle={toggle} />}
      />
      {!following && !atEnd && (
        <Button
          icon={ArrowDown}
          className="absolute right-5 bottom-4 animate-late shadow-pop hover:bg-sunken"
          onClick={() => setFollowing(true)}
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
    <div
      className={cx(
        'flex items-start gap-3 px-5 @max-md:gap-2 @max-md:px-3',
        selected ? 'bg-accent-soft' : 'hover:bg-hover',
      )}
    >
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
          className="h-7 max-w-[25%] @max-sm:hidden shrink-0 truncate rounded-md text-sm text-muted -outline-offset-2 hover:text-ink hover:underline"
        >
          {title}
        </button>
      )}
    </div>
  )
})
