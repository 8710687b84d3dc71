import { useMemo } from 'react'
import { create } from 'zustand'
import { type ErrorShape, toErrorShape } from '../../src-main/contract/errors.ts'
import type { ProjectSummary } from '../../src-main/contract/projects.ts'
import { call, subscribe, type WindowEvent } from './client.ts'
import { navigate, projectOf, useNavigation } from './navigation.ts'
import { attempt } from './toast.ts'

interface Projects {
  byId: ReadonlyMap<string, ProjectSummary>
  /** Outside the trash, newest first. It changes only when a project comes or goes. */
  ids: string[] | undefined
  error: ErrorShape | undefined
}

export const useProjects = create<Projects>(() => ({ byId: new Map(), ids: undefined, error: undefined }))

export function useProjectSummary(projectId: string): ProjectSummary | undefined {
  return useProjects(({ byId }) => byId.get(projectId))
}

/** The projects with the runs of each series together, newest first. A project joins a series only as another comes. */
export function useSeries(): string[][] | undefined {
  const ids = useProjects((projects) => projects.ids)
  return useMemo(() => {
    const { byId } = useProjects.getState()
    const series = new Map<string, string[]>()
    for (const id of ids ?? []) {
      const key = byId.get(id)?.seriesId ?? id
      series.set(key, [...(series.get(key) ?? []), id])
    }
    return ids && [...series.values()]
  }, [ids])
}

function liveIds(byId: Projects['byId']): string[] {
  const live = [...byId.values()].filter((project) => !project.trashed)
  return live.sort((a, b) => b.createdAt - a.createdAt).map((project) => project.id)
}

export async function loadProjects(): Promise<void> {
  try {
    const listed = await call('projects.list', {})
    // What events brought meanwhile wins: if the list is newer, another event is on its way.
    const byId = new Map([...listed.map((project) => [project.id, project] as const), ...useProjects.getState().byId])
    useProjects.setState({ byId, ids: liveIds(byId), error: undefined })
  } catch (error) {
    useProjects.setState({ error: toErrorShape(error) })
  }
}

const STANDING = ['title', 'status', 'hold', 'problem', 'outcome', 'due', 'tasksTotal', 'trashed'] as const
const milestones = new WeakSet<ProjectSummary>()

/** Whether an event tells more about a project than its running figures, which change all the time. */
export function isMilestone(event: WindowEvent): boolean {
  return event.type === 'project.updated' && milestones.has(event.project)
}

/** A project that another process has deleted for good may never have been seen in the trash. */
async function forgetErased(): Promise<void> {
  const known = [...useProjects.getState().byId.keys(), projectOf(useNavigation.getState().route)]
  const lists = await Promise.all([false, true].map((trashed) => call('projects.list', { trashed })))
  const left = new Set(lists.flat().map(({ id }) => id))
  const gone = new Set(known.filter((id) => id !== undefined && !left.has(id)))
  const byId = new Map([...useProjects.getState().byId].filter(([id]) => !gone.has(id)))
  useProjects.setState({ byId, ids: liveIds(byId) })
  if (gone.has(projectOf(useNavigation.getState().route))) navigate({ view: 'new' })
}

subscribe((events) => {
  if (events.some((event) => event.type === 'changed' && event.topic === 'trash')) attempt(forgetErased)
  const updated = events.flatMap((event) => (event.type === 'project.updated' ? event.project : []))
  if (updated.length === 0) return
  const { byId: before, ids } = useProjects.getState()
  const byId = new Map(before)
  for (const project of updated) {
    byId.set(project.id, project)
    if (STANDING.some((field) => before.get(project.id)?.[field] !== project[field])) milestones.add(project)
  }
  const moved = updated.some((project) => before.get(project.id)?.trashed !== project.trashed)
  useProjects.setState({ byId, ids: ids && moved ? liveIds(byId) : ids })
})
