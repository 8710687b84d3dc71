import { Hand, PanelRight } from 'lucide-react'
import { lazy, memo, type ReactNode, Suspense, useEffect, useMemo, useState } from 'react'
import { Group, Panel, Separator } from 'react-resizable-panels'
import type { Project } from '../../../src-main/contract/projects.ts'
import { useEscape } from '../../app/commands.ts'
import { useProject } from '../../app/data.ts'
import { openProject, type ProjectTab, selectTask, useNavigation } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { useStored } from '../../app/stored.ts'
import { IconButton } from '../../ui/button.tsx'
import { ErrorBoundary } from '../../ui/error-boundary.tsx'
import { Loaded, Loading } from '../../ui/states.tsx'
import { Badge } from '../../ui/status.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { GraphView } from '../graph/graph-view.tsx'
import { Overview } from '../inspector/overview.tsx'
import { TaskInspector } from '../inspector/task-inspector.tsx'
import { TraceView } from '../trace/trace-view.tsx'
import { Header } from './header.tsx'
import { OutcomeBanner } from './outcome-banner.tsx'
import { ProjectScope, useScope, useSelection } from './scope.tsx'

const OutputsView = lazy(async () => ({ default: (await import('../outputs/outputs-view.tsx')).OutputsView }))
const TeamView = lazy(async () => ({ default: (await import('../team/team-view.tsx')).TeamView }))

export function ProjectView({ projectId }: { projectId: string }): ReactNode {
  return (
    <Loaded query={useProject(projectId)}>
      {(project) => (
        <ProjectScope projectId={projectId} readOnly={project.trashed}>
          <div className="flex h-full flex-col">
            <Header project={project} />
            <Body project={project} />
          </div>
        </ProjectScope>
      )}
    </Loaded>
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

  const showsTasks = tab === 'graph' || tab === 'trace'
  const selection = useSelection()
  const inspected = showsTasks ? selection : null
  const sought = signals.find(({ id }) => id === route.at)?.id
  useEffect(() => {
    if (sought) selectTask(null)
  }, [sought])
  // The user's choice lasts until there is something new to show.
  const occasion = [signals.at(-1)?.id, project.status === 'draft', showsTasks, route.at].join()
  const [choice, setChoice] = useState({ occasion: '', open: false })
  const awaitsStart = project.status === 'draft' && project.tasksTotal > 0 && !project.trashed
  const offered = sought !== undefined || (showsTasks && (awaitsStart || signals.length > 0))
  const overview = inspected === null && (choice.occasion === occasion ? choice.open : offered)
  const unseen = signals.filter(({ taskKey }) => taskKey === null || taskKey !== inspected)
  function showOverview(open: boolean): void {
    selectTask(null)
    setChoice({ occasion, open })
  }
  useEscape(() => (overview ? showOverview(false) : selectTask(null)), overview || inspected !== null)

  return (
    <SplitPane
      side={
        inspected === null ? (
          overview && <Overview soughtSignal={sought} onClose={() => showOverview(false)} />
        ) : (
          <TaskInspector key={inspected} taskKey={inspected} />
        )
      }
    >
      <div className="@container flex h-10 shrink-0 items-center gap-1 border-b px-2.5">
        <Tabs
          label="Project views"
          tabs={tabs}
          value={tab}
          onChange={(next) => openProject(projectId, { tab: next })}
        />
        <span className="grow" />
        {!overview && unseen.length > 0 && (
          <button
            type="button"
            title={unseen[0]?.question}
            className="flex rounded-full"
            onClick={() => showOverview(true)}
          >
            <Badge tone="need" icon={Hand} className="h-6! text-sm!">
              {unseen.length} <span className="@max-md:sr-only">{unseen.length === 1 ? 'needs' : 'need'} you</span>
            </Badge>
          </button>
        )}
        {!overview && inspected === null && (
          <IconButton icon={PanelRight} label="Show the overview" onClick={() => showOverview(true)} />
        )}
      </div>
      <div className="shrink-0 border-b p-2 empty:hidden">
        <OutcomeBanner project={project} tab={tab} outputs={outputs} />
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

function SplitPane({ side, children }: { side: ReactNode; children: ReactNode }): ReactNode {
  const [width, setWidth] = useStored('inspector-width', innerWidth < 1200 ? 320 : 400)
  return (
    <Group className="min-h-0 grow">
      <Panel id="centre" minSize={300} className="flex flex-col">
        {children}
      </Panel>
      {side && (
        <>
          <Separator
            aria-label="Resize the inspector"
            className="w-px bg-line outline-none focus-visible:bg-accent data-[separator=active]:bg-accent data-[separator=hover]:bg-accent"
          />
          <Panel
            id="side"
            minSize={300}
            defaultSize={width}
            groupResizeBehavior="preserve-pixel-size"
            onResize={({ inPixels }) => setWidth(inPixels)}
          >
            {side}
          </Panel>
        </>
      )}
    </Group>
  )
}
