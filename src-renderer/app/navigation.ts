import { create } from 'zustand'

const PROJECT_TABS = ['graph', 'trace', 'outputs', 'team'] as const
const PAGES = ['new', 'work', 'routines', 'crews', 'presets', 'settings', 'trash'] as const

export type ProjectTab = (typeof PROJECT_TABS)[number]
export type Page = (typeof PAGES)[number]

/** `at` is the thing to show within the view: an output's path, an agent, a Signal, a crew or a part of Settings. */
export type Route = { at?: string } & ({ view: Page } | { view: 'project'; projectId: string; tab?: ProjectTab })

interface Navigation {
  route: Route
  /** The selected task of the open project, shared by all its tabs. */
  taskKey: string | null
}

export function hrefOf(route: Route): string {
  const path = route.view === 'project' ? ['project', route.projectId, route.tab ?? ''] : [route.view]
  return `#/${[...path, route.at ?? ''].map(encodeURIComponent).join('/')}`.replace(/\/+$/, '')
}

function routeOf(hash: string): Route {
  const [view, ...rest] = hash.split('/').slice(1).map(decodeURIComponent)
  const [projectId, tab, at] = rest
  if (view === 'project' && projectId) {
    return { view, projectId, tab: PROJECT_TABS.find((known) => known === tab), at }
  }
  return { view: PAGES.find((page) => page === view) ?? 'new', at: rest[0] }
}

export const useNavigation = create<Navigation>(() => ({ route: routeOf(location.hash), taskKey: null }))

export function projectOf(route: Route): string | undefined {
  return route.view === 'project' ? route.projectId : undefined
}

function follow(): void {
  const route = routeOf(location.hash)
  useNavigation.setState((before) => ({
    route,
    taskKey: projectOf(route) === projectOf(before.route) ? before.taskKey : null,
  }))
}
addEventListener('popstate', follow)

export function navigate(route: Route): void {
  if (hrefOf(route) !== location.hash) history.pushState(null, '', hrefOf(route))
  follow()
}

export function selectTask(taskKey: string | null): void {
  useNavigation.setState({ taskKey })
}

export function openProject(projectId: string, place: { tab?: ProjectTab; at?: string; taskKey?: string } = {}): void {
  navigate({ view: 'project', projectId, tab: place.tab, at: place.at })
  if (place.taskKey !== undefined) selectTask(place.taskKey)
}
