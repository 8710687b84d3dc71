import { CheckCheck } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Virtuoso } from 'react-virtuoso'
import type { Work } from '../../../src-main/contract/work.ts'
import { useWork } from '../../app/data.ts'
import { Page } from '../../ui/page.tsx'
import { Empty, ErrorState, Loading } from '../../ui/states.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { SignalCard } from '../signals/signal-card.tsx'
import { DueRow, ProjectRow } from './work-rows.tsx'

const PARTS = [
  { value: 'signals', label: 'To answer' },
  { value: 'toStart', label: 'To start' },
  { value: 'interrupted', label: 'Interrupted' },
  { value: 'due', label: 'Due' },
] as const

interface Item {
  key: string
  node: ReactNode
}

function itemsOf(work: Work, part: keyof Work): Item[] {
  if (part === 'signals') {
    return work.signals.map((signal) => ({ key: signal.id, node: <SignalCard signal={signal} showProject /> }))
  }
  if (part === 'due')
    return work.due.map((due) => ({ key: `${due.projectId}/${due.taskKey ?? ''}`, node: <DueRow item={due} /> }))
  return work[part].map((project) => ({ key: project.id, node: <ProjectRow project={project} /> }))
}

export function WorkView(): ReactNode {
  const { data, error, reload } = useWork()
  if (data && !error) return <WorkPage work={data} />
  return <Page title="Work">{error ? <ErrorState error={error} retry={reload} /> : <Loading />}</Page>
}

function WorkPage({ work }: { work: Work }): ReactNode {
  const [chosen, choose] = useState<keyof Work | 'all'>('all')
  const parts = PARTS.map((part) => ({ ...part, count: work[part.value].length })).filter(({ count }) => count > 0)
  const shown = parts.length > 1 && parts.some(({ value }) => value === chosen) ? chosen : 'all'

  const items = parts
    .filter(({ value }) => shown === 'all' || shown === value)
    .flatMap(({ value, label }) => [
      { key: value, node: <h2 className="pt-5 font-semibold">{label}</h2> },
      ...itemsOf(work, value),
    ])

  const tabs = parts.length > 1 && (
    <Tabs label="Kinds of work" value={shown} onChange={choose} tabs={[{ value: 'all', label: 'All' }, ...parts]} />
  )
  return (
    <Page title="Work" tabs={tabs}>
      {items.length === 0 ? (
        <Empty icon={CheckCheck} title="Nothing is waiting on you">
          Decisions, questions, plans to start and due tasks from all your projects gather here.
        </Empty>
      ) : (
        <Virtuoso
          key={shown}
          // The rows hold the stops for Tab, and the list scrolls to them.
          tabIndex={-1}
          className="outline-none"
          data={items}
          // Drawn in the first frame, before the list has measured itself.
          initialItemCount={Math.min(items.length, 4)}
          defaultItemHeight={240}
          increaseViewportBy={{ top: 0, bottom: 200 }}
          computeItemKey={(_, { key }) => key}
          itemContent={(index, { node }) => (
            <div className={`mx-auto max-w-190 px-8 ${index === items.length - 1 ? 'pb-8' : 'pb-2.5'}`}>{node}</div>
          )}
        />
      )}
    </Page>
  )
}
