import { useCallback, useEffect, useRef, useState } from 'react'
import { type ErrorShape, toErrorShape } from '../../../src-main/contract/errors.ts'
import type { TraceEvent } from '../../../src-main/contract/projects.ts'
import { call, subscribe } from '../../app/client.ts'
import { joinRows, matches, type Row, toRows, type TraceFilter } from './rows.ts'

interface Loaded {
  rows: Row[]
  /** Where the earlier events begin, if there are any. */
  cursor: number | null
  /** How many rows have been put in front of the first page. */
  prepended: number
  /** Tells one load from the next. */
  source: string
}

interface Trace {
  /** While another filter loads, this is still the last one's. */
  data: Loaded | undefined
  error: ErrorShape | undefined
  loadEarlier: () => void
  reload: () => void
}

/** The end of a project's trace, kept current, with earlier pages on request. `filter` must keep its identity. */
export function useTrace(projectId: string, filter: TraceFilter, limit: number): Trace {
  const [data, setData] = useState<Loaded>()
  const [error, setError] = useState<ErrorShape>()
  const [round, setRound] = useState(0)
  const reload = useCallback(() => setRound((before) => before + 1), [])
  const source = JSON.stringify([filter, round])
  const asked = useRef('')

  useEffect(() => {
    let wanted = true
    /** Events that arrive before the first page. Some of them may be in it. */
    let early: TraceEvent[] | undefined = []
    let lastSeq = 0
    const unseen = (events: TraceEvent[]): Row[] => toRows(events.filter(({ seq }) => seq > lastSeq))

    call('trace.list', { projectId, ...filter, last: true, limit }).then(
      ({ events, cursor }) => {
        if (!wanted) return
        lastSeq = events.at(-1)?.seq ?? 0
        setData({ rows: joinRows(toRows(events), unseen(early ?? [])), cursor, prepended: 0, source })
        setError(undefined)
        early = undefined
      },
      (cause: unknown) => wanted && setError(toErrorShape(cause)),
    )
    const stop = subscribe((batch) => {
      const events = batch.flatMap((item) =>
        item.type === 'trace' && item.projectId === projectId && matches(item.event, filter) ? item.event : [],
      )
      if (early) early = early.concat(events)
      else if (events.length > 0)
        setData((before) => before && { ...before, rows: joinRows(before.rows, unseen(events)) })
    })
    return () => {
      wanted = false
      stop()
    }
  }, [projectId, filter, limit, source])

  function loadEarlier(): void {
    const before = data?.source === source ? data.cursor : null
    if (before === null || asked.current === `${source}${before}`) return
    asked.current = `${source}${before}`
    call('trace.list', { projectId, ...filter, before, limit }).then(
      ({ events, cursor }) =>
        setData((now) => {
          if (now?.source !== source) return now
          const rows = joinRows(toRows(events), now.rows)
          return { rows, cursor, prepended: now.prepended + rows.length - now.rows.length, source }
        }),
      (cause: unknown) => setError(toErrorShape(cause)),
    )
  }

  return { data, error, loadEarlier, reload }
}
