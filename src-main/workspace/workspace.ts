import { existsSync, readFileSync, type Stats, statSync } from 'node:fs'
import { join, posix } from 'node:path'
import { toErrorShape } from '../contract/errors.ts'
import { encodeLikeFile, hasSource, renderData, renderDocument } from '../documents/documents.ts'
import type { DocumentText, WriteReport, Written } from '../documents/types.ts'
import { updateProject } from '../projects/projects.ts'
import type { Core } from '../store/core.ts'
import { fromJson, prepare, queryBuilder, toJson } from '../store/query.ts'
import { type Extent, extentOf } from './extent.ts'
import { existingFile, type Place, place, rootOf, stampOf, statFile, walk } from './folder.ts'
import { applyPatiently, catchUp, hashOf } from './history/history.ts'
import { filesHolding, lastUserEdit, moveFile } from './history/user-changes.ts'
import { changedSince, pathsWrittenBy, pathsWrittenByJobs, versionsOf } from './history/versions.ts'
import { attach } from './inputs/attach.ts'
import { materialsFor } from './look.ts'
import { assertWritable, cleanPath, isUnder } from './paths.ts'
import { listReads, recordRead } from './reads.ts'
import { assertReplaceable, revised } from './revise.ts'
import { dropUpload } from './staging.ts'
import type { WorkspaceTables } from './tables.ts'
import { exactText, keptScript, keptSource, originOf, textOf } from './text.ts'
import type { Author, FileWrite, ReadOptions, Workspace } from './types.ts'

const db = queryBuilder<WorkspaceTables>()
const attachments = prepare((p: { projectId: string }) =>
  db.selectFrom('attachments').select(['original', 'path']).where('projectId', '=', p.projectId),
)

export function createWorkspace(core: Core): Workspace {
  const { store, home } = core

  /** Checks the path as given and where it really leads: a link in `work/` may point into `inputs/`. */
  function writable({ projectId, path, scratch }: Pick<FileWrite, 'projectId' | 'path' | 'scratch'>): Place {
    assertWritable(cleanPath(path), scratch)
    const at = place(home, projectId, path)
    assertWritable(at.path, scratch)
    return at
  }

  async function render(projectId: string, path: string, text: string): Promise<Written> {
    return renderDocument(path, text, hasSource(path) ? await materialsFor(home, projectId, path, text) : undefined)
  }

  function hasWritten(request: Omit<FileWrite, 'content'>): boolean {
    const versions = store.write(() => catchUp(core, writable(request)))
    return request.once !== undefined && versions.some(({ once }) => once === request.once)
  }

  async function save(request: Omit<FileWrite, 'content'>, written: Written, source?: string): Promise<WriteReport> {
    const { bytes, ...report } = written
    const content = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    await applyPatiently(core, writable(request), { ...request, content, source })
    return report
  }

  /** Like `save`, for a file that owes nothing to the one that it replaces. */
  function replace(request: Omit<FileWrite, 'content'>, written: Written, source?: string): Promise<WriteReport> {
    if (request.author && !request.force && hasSource(request.path)) assertReplaceable(core, writable(request))
    return save(request, written, source)
  }

  /** `encode` turns the text that would be stored as UTF-8 into other bytes. */
  async function write(request: FileWrite, encode?: (text: string) => Promise<Uint8Array>): Promise<WriteReport> {
    const path = cleanPath(request.path)
    // Code and its fixtures are stored byte for byte.
    const written =
      isUnder(path, 'repo') && !hasSource(path)
        ? { bytes: Buffer.from(request.content), remarks: [] }
        : await render(request.projectId, path, request.content)
    const bytes = encode ? await encode(new TextDecoder().decode(written.bytes)) : written.bytes
    return replace(request, { ...written, bytes }, hasSource(path) ? request.content : undefined)
  }

  async function read(
    projectId: string,
    path: string,
    reader: Author,
    options: ReadOptions = {},
  ): Promise<DocumentText> {
    const at = place(home, projectId, path)
    const note = (stamp: string, cause: string | null, extent: Extent | null): void => {
      if (reader) recordRead(store, { projectId, source: at.path, ...reader, stamp, cause, extent })
    }
    try {
      // Stamped first, so that a change during the read counts as unseen.
      const stamp = stampOf(existingFile(at))
      const source = options.source ? (keptScript(store, at) ?? keptSource(store, at)) : undefined
      const document = source === undefined ? await textOf(core, at) : { text: source, parts: [] }
      note(stamp, null, reader && extentOf(document, options.shown?.(document)))
      return document
    } catch (error) {
      const stats = statSync(at.file, { throwIfNoEntry: false })
      if (stats?.isFile()) note(stampOf(stats), toErrorShape(error).message, null)
      throw error
    }
  }

  /** Whatever the user has put in a file's place, be it a folder or a link that leads outside, counts as no file. */
  function ifFile(projectId: string, path: string, describe: (stats: Stats) => string): string {
    try {
      return describe(existingFile({ path, file: join(rootOf(home, projectId), path) }))
    } catch {
      return ''
    }
  }

  return {
    attach: (projectId, paths, localOnly) => attach(core, projectId, paths, localOnly),
    recordAttached(projectId, attached) {
      for (const { leftOut, isOwn, isLocal, ...copy } of attached) {
        if (isOwn) continue
        if (isLocal) updateProject(store, projectId, { localOnly: 1, staysLocal: 1 })
        store.afterCommit(() => dropUpload(home, copy.original))
        store.run(
          db.replaceInto('attachments').values({ projectId, ...copy, leftOut: leftOut ? toJson(leftOut) : null }),
        )
      }
      if (attached.length > 0) store.changed('files', projectId)
    },
    attached: (projectId) => store.all(attachments({ projectId })),
    leftOut: (projectId) =>
      store
        .all(db.selectFrom('attachments').select('leftOut').where('projectId', '=', projectId))
        .flatMap(({ leftOut }) => fromJson(leftOut) ?? []),
    folder: (projectId) => rootOf(home, projectId),
    async list(projectId, under = '') {
      if (/^\.?\/?$/.test(posix.normalize(under))) return walk(rootOf(home, projectId), '', { mendNames: true })
      const { path, file } = place(home, projectId, under)
      const stats = statSync(file, { throwIfNoEntry: false })
      if (stats?.isDirectory()) return walk(file, `${path}/`, { mendNames: true })
      return stats?.isFile() ? [{ path, bytes: stats.size, modifiedAt: Math.round(stats.mtimeMs) }] : []
    },
    locate: async (projectId, path) => place(home, projectId, path).file,
    readText: async (projectId, path) => (await read(projectId, path, null)).text,
    read,
    render,
    keptSource: (projectId, path) => keptSource(store, place(home, projectId, path)),
    originOf(projectId, path) {
      const at = place(home, projectId, path)
      return statFile(at) ? originOf(store, at) : 'text'
    },
    hasWritten,
    noteRead: (projectId, source, reader, found) =>
      recordRead(store, { projectId, source, ...reader, cause: null, extent: null, ...found }),
    write: (request) => write(request),
    async exactText(projectId, path) {
      const at = place(home, projectId, path)
      existingFile(at)
      return (await exactText(store, at)).text
    },
    async edit(request, change) {
      const at = writable(request)
      if (hasWritten(request)) return { remarks: [] }
      existingFile(at)
      const { text, isUtf8 } = await exactText(store, at)
      return write(
        { ...request, content: change(text) },
        isUtf8 ? undefined : (edited) => encodeLikeFile(at.file, at.path, edited),
      )
    },
    async writeData(request, data) {
      const { projectId, path } = writable(request)
      return replace(request, await renderData(path, data, await materialsFor(home, projectId, path, '')))
    },
    async revise(request, revision, from = request.path) {
      if (hasWritten(request)) return { remarks: [] }
      const [original, at] = [place(home, request.projectId, from), writable(request)]
      return (original.path === at.path ? save : replace)(request, await revised(core, original, at, revision))
    },
    async copy(from, to) {
      const original = place(home, to.projectId, from)
      existingFile(original)
      await applyPatiently(core, writable(to), { ...to, content: readFileSync(original.file) })
    },
    move: (projectId, from, to) => moveFile(core, place(home, projectId, from), to),
    writtenBy: (projectId, taskKey) => pathsWrittenBy(store, projectId, taskKey),
    changedSince: (projectId, path, task) => changedSince(store, { projectId, path }, task),
    stamp: (projectId, path) => ifFile(projectId, path, stampOf),
    hash: (projectId, path) => ifFile(projectId, path, () => hashOf(readFileSync(place(home, projectId, path).file))),
    editedByUser(projectId, path) {
      const at = place(home, projectId, path)
      if (!statFile(at)) return false
      return hashOf(readFileSync(at.file)) !== versionsOf(store, at).find(({ jobId }) => jobId !== null)?.hash
    },
    keep: (projectId, path) => void store.write(() => catchUp(core, place(home, projectId, path))),
    lastUserEdit: (projectId, path) => lastUserEdit(core, place(home, projectId, path)),
    filesHolding: (projectId, path, hash) => filesHolding(core, { projectId, path }, hash),
    async holdsUserFiles(projectId) {
      const root = rootOf(home, projectId)
      if (existsSync(join(root, 'repo', '.git')) || (await walk(join(root, 'inputs'), '', { limit: 0 })).length > 0)
        return true
      const written = pathsWrittenByJobs(store, projectId)
      return (await walk(root, '')).some(({ path }) => !written.has(path))
    },
    sources: (projectId, taskKey) => listReads(store, projectId, taskKey),
  }
}
