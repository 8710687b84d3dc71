import { MusterError } from '../contract/errors.ts'
import type { fileMethods, Preview } from '../contract/files.ts'
import type { lookMethods } from '../contract/look.ts'
import type { Handlers } from '../contract/method.ts'
import { previewDocument, previewSource, readWorkbookBase64, renderPages } from '../documents/documents.ts'
import { formatOf, kindOf } from '../documents/formats.ts'
import { liveProjectRow, projectRow } from '../projects/projects.ts'
import type { Core, Feature } from '../store/core.ts'
import { existingFile, type Place, place } from './folder.ts'
import { compareTexts } from './history/compare.ts'
import { applyPatiently, catchUp } from './history/history.ts'
import { listVersions, pathsWithVersions, versionContent, versionsOf } from './history/versions.ts'
import { detach } from './inputs/detach.ts'
import { previewLook, readLook, updateLook } from './look.ts'
import { assertWritable } from './paths.ts'
import { withFile } from './staging.ts'
import { exactText, keptSource, versionText } from './text.ts'
import type { Workspace } from './types.ts'
import { createWatchers } from './watcher.ts'

const isProse = (path: string): boolean => kindOf(path) === 'prose' && formatOf(path) !== 'html'

/** Sharp on a dense screen, at the width of the preview. */
const PAGE_PIXELS = 1500

const dataUrl = (png: Uint8Array = new Uint8Array()): string =>
  `data:image/png;base64,${Buffer.from(png).toString('base64')}`

const EDITABLE_BYTES = 5_000_000

export function workspaceFeature(
  services: Core & { workspace: Workspace },
): Feature<Handlers<typeof fileMethods & typeof lookMethods>> {
  const { store, home, workspace } = services
  const watchers = createWatchers(services)
  const placeOf = (file: { projectId: string; path: string }): Place =>
    place(home, projectRow(store, file.projectId).id, file.path)

  const comparable = async (at: Place, id: number): Promise<string> =>
    versionContent(store, at, id).source ?? versionText(services, at, id)

  async function preview(at: Place, versionId?: number): Promise<Preview> {
    const prose = isProse(at.path)
    if (versionId === undefined) {
      existingFile(at)
      const source = prose ? keptSource(store, at) : undefined
      return source === undefined ? previewDocument(at.file, at.path) : previewSource(source)
    }
    const { content, source } = versionContent(store, at, versionId)
    if (prose && source !== null) return previewSource(source)
    return withFile(home, content, (file) => previewDocument(file, at.path))
  }

  /** Lends the file as it is now, or as it was in a version. */
  function withVersion<Result>(
    { versionId, ...file }: { projectId: string; path: string; versionId?: number },
    work: (file: string, name: string) => Promise<Result>,
  ): Promise<Result> {
    const at = placeOf(file)
    if (versionId === undefined) return work(at.file, at.path)
    return withFile(home, versionContent(store, at, versionId).content, (copy) => work(copy, at.path))
  }

  return {
    handlers: {
      'files.list': ({ projectId }) => workspace.list(projectRow(store, projectId).id),
      async 'files.attach'({ projectId, paths }) {
        const attached = await workspace.attach(liveProjectRow(store, projectId).id, paths)
        store.write(() => workspace.recordAttached(projectId, attached))
        return attached.map(({ path }) => path)
      },
      'files.detach': ({ projectId, path, replacement }) =>
        detach(services, placeOf({ projectId: liveProjectRow(store, projectId).id, path }), replacement),
      'files.deleted': ({ projectId }) =>
        pathsWithVersions(store, projectRow(store, projectId).id).filter((path) => !workspace.stamp(projectId, path)),
      'files.replaced': ({ projectId }) => pathsWithVersions(store, projectRow(store, projectId).id, 2),
      'files.preview': (file) =>
        preview(placeOf(file), file.versionId).catch((error: unknown) => {
          if (error instanceof MusterError && error.code === 'limit') return { kind: 'none', cause: error.message }
          throw error
        }),
      async 'files.pages'({ from, count, runs, ...version }) {
        const request = { pages: Array.from({ length: count }, (_, index) => from + index), width: PAGE_PIXELS, runs }
        const drawn = await withVersion(version, (file, name) => renderPages(file, name, request))
        const pictures = drawn.pictures.map(({ png }) => dataUrl(png))
        return { total: drawn.count, pictures, ...(runs && { runs: drawn.pictures.map((page) => page.runs ?? []) }) }
      },
      'files.workbook': async (version) => withVersion(version, readWorkbookBase64),
      async 'files.text'(file) {
        const at = placeOf(file)
        try {
          return existingFile(at).size > EDITABLE_BYTES ? null : (await exactText(store, at)).text
        } catch (error) {
          if (error instanceof MusterError) return null
          throw error
        }
      },
      'files.versions'(file) {
        const at = placeOf(file)
        if (versionsOf(store, at).length > 0) store.write(() => catchUp(services, at))
        return listVersions(store, at)
      },
      async 'files.compare'({ from, to, ...file }) {
        const at = placeOf(file)
        return compareTexts(await comparable(at, from), await comparable(at, to), isProse(at.path))
      },
      'files.restore'({ versionId, ...file }) {
        const at = placeOf(file)
        assertWritable(at.path)
        return applyPatiently(services, at, { ...versionContent(store, at, versionId), author: null })
      },
      'look.get': ({ projectId }) => readLook(home, projectId && projectRow(store, projectId).id),
      async 'look.update'({ projectId, ...change }) {
        const look = await updateLook(home, projectId && liveProjectRow(store, projectId).id, change)
        store.write(() => store.changed('settings'))
        return look
      },
      'look.preview': async ({ projectId, format }) =>
        dataUrl(await previewLook(home, projectId && projectRow(store, projectId).id, format)),
      'files.locate': (file) => placeOf(file).file,
      async 'files.watch'({ projectId, on }) {
        if (!on) await watchers.unwatch(projectId)
        else if (projectRow(store, projectId).trashedAt === null) await watchers.watch(projectId)
      },
    },
    on: { delete: (projectId) => void watchers.drop(projectId) },
    close: watchers.close,
  }
}
