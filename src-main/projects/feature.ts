import { existsSync, mkdirSync, renameSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Handlers } from '../contract/method.ts'
import type { projectMethods } from '../contract/projects.ts'
import type { Settings, settingsMethods } from '../contract/settings.ts'
import type { Core, Feature } from '../store/core.ts'
import { writeSettings } from '../store/settings.ts'
import { listDirections, removeDirection } from './directions.ts'
import {
  cancelProject,
  getProject,
  listProjects,
  liveProjectRow,
  projectFolder,
  projectRow,
  setOptions,
  updateProject,
} from './projects.ts'
import { tracePage } from './trace.ts'

interface ProjectServices extends Core {
  /** The settings in force. */
  settings: () => Settings
}

export function projectsFeature(
  services: ProjectServices,
): Feature<Handlers<typeof projectMethods & typeof settingsMethods>> {
  const { store, lifecycle, home, settings } = services

  /** The folder moves last in its transaction, so a move that fails leaves the project where it was. */
  function setTrashed(projectId: string, trashed: boolean): void {
    updateProject(store, projectId, { trashedAt: trashed ? Date.now() : null })
    lifecycle.emit(trashed ? 'delete' : 'restore', projectId)
    const [from, to] = [projectFolder(home, projectId, !trashed), projectFolder(home, projectId, trashed)]
    if (!existsSync(from)) return
    mkdirSync(dirname(to), { recursive: true })
    renameSync(from, to)
  }

  return {
    handlers: {
      'settings.get': settings,
      'settings.update'(patch) {
        writeSettings(store, patch)
        return settings()
      },
      'projects.list'({ trashed }) {
        const { seq } = store
        const projects = listProjects(store, trashed)
        // A pass must not outlive an edit that was made while no Muster was watching.
        for (const { id, verdict } of projects) if (verdict === 'passed') lifecycle.emit('files', id)
        return store.seq === seq ? projects : listProjects(store, trashed)
      },
      'projects.get'({ projectId }) {
        lifecycle.emit('files', projectId)
        return getProject(services, projectId)
      },
      'projects.update': ({ projectId, ...options }) =>
        store.write(() => {
          liveProjectRow(store, projectId)
          setOptions(store, projectId, options)
          lifecycle.emit('options', projectId, options)
          return getProject(services, projectId)
        }),
      'projects.cancel'({ projectId }) {
        store.write(() => cancelProject(services, projectId))
        return getProject(services, projectId)
      },
      'projects.delete': ({ projectId }) =>
        store.write(() => {
          cancelProject(services, projectId, { keepDraft: true })
          setTrashed(projectId, true)
        }),
      'projects.restore': ({ projectId }) =>
        store.write(() => {
          if (projectRow(store, projectId).trashedAt !== null) setTrashed(projectId, false)
        }),
      'directions.list': ({ projectId }) => listDirections(store, projectRow(store, projectId).id),
      'directions.remove': ({ projectId, id }) =>
        store.write(() => removeDirection(store, liveProjectRow(store, projectId).id, id)),
      'trace.list'(request) {
        projectRow(store, request.projectId)
        return tracePage(store, request)
      },
    },
  }
}
