import { type ComponentType, type ReactNode, Suspense } from 'react'
import { ErrorBoundary } from '../ui/error-boundary.tsx'
import { takeIdleFocus } from '../ui/focus.ts'
import { Loading } from '../ui/states.tsx'
import { NewProjectView } from '../views/new-project/new-project-view.tsx'
import { TrashView } from '../views/trash/trash-view.tsx'
import { WorkView } from '../views/work/work-view.tsx'
import { type Page, projectOf, useNavigation } from './navigation.ts'
import { preloaded } from './preloaded.tsx'

const ProjectView = preloaded(async () => (await import('../views/project/project-view.tsx')).ProjectView)

const PAGES: Record<Page, ComponentType> = {
  new: NewProjectView,
  work: WorkView,
  trash: TrashView,
  routines: preloaded(async () => (await import('../views/routines/routines-view.tsx')).RoutinesView),
  crews: preloaded(async () => (await import('../views/crews/crews-view.tsx')).CrewsView),
  presets: preloaded(async () => (await import('../views/presets/presets-view.tsx')).PresetsView),
  settings: preloaded(async () => (await import('../views/settings/settings-view.tsx')).SettingsView),
}

export function CurrentView(): ReactNode {
  const view = useNavigation(({ route }) => route.view)
  const projectId = useNavigation(({ route }) => projectOf(route))
  const View = view === 'project' ? undefined : PAGES[view]
  return (
    <ErrorBoundary key={projectId ?? view}>
      {/* After a shortcut or the palette, Tab goes on from here and not from the top of the sidebar. */}
      <span data-view-start tabIndex={-1} ref={takeIdleFocus} className="sr-only" />
      <Suspense fallback={<Loading />}>{View ? <View /> : projectId && <ProjectView projectId={projectId} />}</Suspense>
    </ErrorBoundary>
  )
}
