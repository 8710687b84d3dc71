import { existsSync, readFileSync, statSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { toErrorShape } from '../contract/errors.ts'
import { hasSource, renderDocument } from '../documents/documents.ts'
import type { DocumentText, WriteReport } from '../documents/types.ts'
import { projectFolder } from '../projects/projects.ts'
import type { Core } from '../store/core.ts'
import { prepare, queryBuilder } from '../store/query.ts'
import { attach } from './attach.ts'
import {
  existingFile,
  FILE_LIMIT,
  type Place,
  place,
  privateFolder,
  rootOf,
  stampOf,
  statFile,
  walk,
} from './folder.ts'
import { applyChange, catchUp, hashOf } from './history.ts'
import { assertWritable, cleanPath, isUnder } from './paths.ts'
import { listReads, noteRead, recordRead } from './reads.ts'
import type { WorkspaceTables } from './tables.ts'
import { exactText, textOf } from './text.ts'
import type { Author, FileWrite, Workspace } from './types.ts'
import { pathsWrittenBy, pathsWrittenByJobs, versionsOf } from './versions.ts'

const MOST_ADOPTED = 200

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

  async function write(request: FileWrite): Promise<WriteReport> {
    const path = cleanPath(request.path)
    // Code and its fixtures are stored byte for byte.
    const { bytes, ...report } =
      isUnder(path, 'repo') && !hasSource(path)
        ? { bytes: Buffer.from(request.content), remarks: [] }
        : await renderDocument(path, request.content)
    const content = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    applyChange(core, writable(request), { ...request, content, source: hasSource(path) ? request.content : null })
    return report
  }

  async function read(projectId: string, path: string, reader: Author): Promise<DocumentText> {
    const at = place(home, projectId, path)
    const note = (stamp: string | null, cause: string | null): void => {
      if (reader) recordRead(store, { projectId, source: at.path, ...reader, stamp, cause })
    }
    try {
      // Stamped first, so that a change during the read counts as unseen.
      const stamp = stampOf(existingFile(at))
      const document = await textOf(store, at)
      note(stamp, null)
      return document
    } catch (error) {
      const stats = statSync(at.file, { throwIfNoEntry: false })
      if (stats?.isFile()) note(stampOf(stats), toErrorShape(error).message)
      throw error
    }
  }

  return {
    attach: (projectId, paths) => attach(core, projectId, paths),
    recordAttached(projectId, attached) {
      for (const copy of attached) store.run(db.replaceInto('attachments').values({ projectId, ...copy }))
      if (attached.length > 0) store.changed('files', projectId)
    },
    attached: (projectId) => store.all(attachments({ projectId })),
    async discard(projectId) {
      for (const folder of [projectFolder(home, projectId), privateFolder(home, projectId)])
        await rm(folder, { recursive: true, force: true })
    },
    folder: (projectId) => rootOf(home, projectId),
    async list(projectId, under = '') {
      if (/^\.?\/?$/.test(posix.normalize(under))) return walk(rootOf(home, projectId), '')
      const { path, file } = place(home, projectId, under)
      const stats = statSync(file, { throwIfNoEntry: false })
      if (stats?.isDirectory()) return walk(file, `${path}/`)
      return stats?.isFile() ? [{ path, bytes: stats.size, modifiedAt: Math.round(stats.mtimeMs) }] : []
    },
    locate: async (projectId, path) => place(home, projectId, path).file,
    readText: async (projectId, path) => (await read(projectId, path, null)).text,
    read,
    noteRead: (projectId, source, reader, cause) =>
      noteRead(store, { projectId, source, ...reader, cause: cause ?? null }),
    write,
    async edit(request, change) {
      const at = writable(request)
      const versions = store.write(() => catchUp(core, at))
      if (request.once !== undefined && versions.some(({ once }) => once === request.once)) return { remarks: [] }
      existingFile(at)
      return write({ ...request, content: change(exactText(store, at)) })
    },
    async remove(projectId, path) {
      applyChange(core, writable({ projectId, path }), { content: null, author: null })
    },
    writtenBy: (projectId, taskKey) => pathsWrittenBy(store, projectId, taskKey),
    async editedByUser(projectId, path) {
      const at = place(home, projectId, path)
      if (!statFile(at)) return false
      return hashOf(readFileSync(at.file)) !== versionsOf(store, at).find(({ jobId }) => jobId !== null)?.hash
    },
    async adopt(projectId, author, since) {
      const files = await walk(rootOf(home, projectId), '', { skip: ['inputs', 'work', 'repo'] })
      const changed = files.filter(({ modifiedAt, bytes }) => modifiedAt >= since && bytes <= FILE_LIMIT)
      for (const { path } of changed.slice(0, MOST_ADOPTED))
        store.write(() => catchUp(core, place(home, projectId, path), author))
    },
    async holdsUserFiles(projectId) {
      const root = rootOf(home, projectId)
      if (existsSync(join(root, 'repo', '.git')) || (await walk(join(root, 'inputs'), '', { limit: 0 })).length > 0)
        return true
      const written = pathsWrittenByJobs(store, projectId)
      return (await walk(root, '')).some(({ path }) => !written.has(path))
    },
    sources: (projectId) => listReads(store, projectId),
  }
}
