import { Hand, MessageSquare, PanelRight } from 'lucide-react'
import { memo, type ReactNode, Suspense, useMemo, useState } from 'react'
import { type Project, UNDER_WAY } from '../../../src-main/contract/projects.ts'
import { useProject } from '../../app/data.ts'
import { openProject, type ProjectTab, useNavigation } from '../../app/navigation.ts'
import { preloaded } from '../../app/preloaded.tsx'
import { useQuery } from '../../app/query.ts'
import { Badge } from '../../ui/badge.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { ErrorBoundary } from '../../ui/error-boundary.tsx'
import { Loaded, Loading } from '../../ui/states.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { GraphView } from '../graph/graph-view.tsx'
import { Overview } from '../inspector/overview.tsx'
import { TaskInspector } from '../inspector/task-inspector.tsx'
import { useOverview } from '../inspector/use-overview.ts'
import { NoteOffer } from '../memory/note-offer.tsx'
import { TraceView } from '../trace/trace-view.tsx'
import { Header } from './header.tsx'
import { OutcomeBanner } from './outcome-banner.tsx'
import { ScanProgress } from './scan-progress.tsx'
import { ProjectScope, useScope, useSelection } from './scope.tsx'
import { SplitPane } from './split-pane.tsx'

const OutputsView = preloaded(async () => (await import('../outputs/outputs-view.tsx')).OutputsView)
const TeamView = preloaded(async () => (await import('../team/team-view.tsx')).TeamView)

export function ProjectView({ projectId }: { projectId: string }): ReactNode {
  const query = useProject(projectId)
  return (
    <ProjectScope projectId={projectId} readOnly={query.data?.trashed ?? false}>
      {(query.error ?? !query.data) && <h1 className="sr-only">Project</h1>}
      <Loaded query={query}>
        {(project) => (
          <div className="flex h-full flex-col">
            <Header project={project} />
            <Body project={project} />
          </div>
        )}
      </Loaded>
    </ProjectScope>
  )
}

function Body({ project }: { project: Project }): ReactNode {
  const { brief } = project
  const { projectId, signals } = useScope()
  const outputs = useQuery('outputs.list', { projectId }, ['outputs']).data?.length ?? 0
  const tabs = useMemo(() => tabsOf(project.mode, outputs), [project.mode, outputs])
  const [firstTab] = useState<ProjectTab>(brief === '' && project.tasksTotal === 0 ? 'team' : 'graph')
  const route = useNavigation((navigation) => navigation.route)
  const tab = tabs.find(({ value }) => route.view === 'project' && value === route.tab)?.value ?? firstTab

  const inspected = useSelection()
  const overview = useOverview(project, tab === 'graph' || tab === 'trace', inspected !== null)
  const allInSight = signals.every(({ taskKey }) => taskKey !== null && taskKey === inspected)

  return (
    <SplitPane
      needsWidth={tab === 'team'}
      side={
        inspected === null ? (
          overview.open && <Overview soughtSignal={overview.sought} onClose={() => overview.show(false)} />
        ) : (
          <TaskInspector key={inspected} taskKey={inspected} />
        )
      }
    >
      <div className="@container flex h-10 shrink-0 items-center gap-1 border-b px-2.5">
        <Tabs
          className="@max-sm:[&_button]:px-1.5"
          label="Project views"
          tabs={tabs}
          value={tab}
          onChange={(next) => openProject(projectId, { tab: next })}
        />
        <span className="grow" />
        {!overview.open && UNDER_WAY.includes(project.status) && !project.trashed && (
          <Button size="sm" variant="ghost" icon={MessageSquare} onClick={() => overview.show(true)}>
            <span className="@max-2xl:sr-only">Send a note</span>
          </Button>
        )}
        {!overview.open && !allInSight && (
          <button
            type="button"
            title={signals[0]?.question}
            className="flex rounded-full"
            onClick={() => overview.show(true)}
          >
            <Badge tone="need" icon={Hand} className="h-6! text-sm!">
              {signals.length} <span className="@max-md:sr-only">{signals.length === 1 ? 'needs' : 'need'} you</span>
            </Badge>
          </button>
        )}
        {!overview.open && inspected === null && project.mode === 'agents' && (
          <IconButton icon={PanelRight} label="Show the overview" onClick={() => overview.show(true)} />
        )}
      </div>
      <div className="shrink-0 border-b px-2.5 py-2 empty:hidden">
        <OutcomeBanner project={project} tab={tab} outputs={outputs} />
        <ScanProgress projectId={project.id} />
        {!project.trashed && <NoteOffer projectId={projectId} />}
      </div>
      <div className="min-h-0 grow">
        <ErrorBoundary key={tab}>
          <Suspense fallback={<Loading />}>
            <Centre tab={tab} brief={brief} />
          </Suspense>
        </ErrorBoundary>
      </div>
    </SplitPane>
  )
}

function tabsOf(mode: Project['mode'], outputs: number): { value: ProjectTab; label: string; count?: number }[] {
  if (mode === 'chat') {
    return [
      { value: 'team', label: 'Chats' },
      { value: 'outputs', label: 'Files' },
    ]
  }
  return [
    { value: 'graph', label: 'Graph' },
    { value: 'trace', label: 'Trace' },
    { value: 'outputs', label: 'Outputs', count: outputs },
    { value: 'team', label: 'Team' },
  ]
}

const Centre = memo(function Centre({ tab, brief }: { tab: ProjectTab; brief: string }): ReactNode {
  const { projectId } = useScope()
  if (tab === 'graph') return <GraphView brief={brief} />
  if (tab === 'trace') return <TraceView />
  return tab === 'outputs' ? <OutputsView projectId={projectId} /> : <TeamView projectId={projectId} />
})
