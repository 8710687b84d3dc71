import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react'
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso'
import { projectOf, useNavigation } from '../../app/navigation.ts'
import { loadProjects, useProjects, useSeries } from '../../app/projects.ts'
import { ErrorState } from '../../ui/states.tsx'
import { ProjectRow } from './project-row.tsx'

const ROW_HEIGHT = 29

/** One stop for Tab, however many projects there are. The arrows move within it. */
export function ProjectList(): ReactNode {
  const rows = useSeries()
  const error = useProjects((projects) => projects.error)
  const openId = useNavigation(({ route }) => projectOf(route))
  const list = useRef<VirtuosoHandle>(null)
  const openIndex = rows?.findIndex((runs) => runs.includes(openId ?? '')) ?? -1

  useEffect(() => {
    if (openIndex >= 0) list.current?.scrollIntoView({ index: openIndex })
  }, [openIndex])

  if (error) return <ErrorState error={error} retry={() => void loadProjects()} />
  if (!rows?.length) return <p className="grow px-4 py-1 text-muted">{rows && 'None yet'}</p>
  const last = rows.length - 1

  function move({ key, target, currentTarget }: KeyboardEvent<HTMLElement>): boolean {
    const row = target instanceof HTMLAnchorElement ? target.closest<HTMLElement>('[data-index]') : null
    if (!row && target !== currentTarget) return false
    const step = (by: number): number => (row ? Number(row.dataset.index) + by : openIndex)
    const wanted = { ArrowDown: step(1), ArrowUp: step(-1), Home: 0, End: last }[key]
    if (wanted === undefined) return false
    const index = Math.min(Math.max(wanted, 0), last)
    const link = (): HTMLElement | null => currentTarget.querySelector(`[data-index="${index}"] a`)
    if (link()) link()?.focus()
    else list.current?.scrollIntoView({ index, done: () => link()?.focus() })
    return true
  }

  return (
    <section aria-label="Projects" className="grow">
      <Virtuoso
        ref={list}
        className="-outline-offset-2"
        data={rows}
        fixedItemHeight={ROW_HEIGHT}
        increaseViewportBy={4 * ROW_HEIGHT}
        computeItemKey={(_, [id = '']) => id}
        itemContent={(index, runs) => <ProjectRow runs={runs} current={index === openIndex} />}
        onKeyDown={(event) => move(event) && event.preventDefault()}
      />
    </section>
  )
}
