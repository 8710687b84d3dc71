import { constants, existsSync, renameSync } from 'node:fs'
import { copyFile, mkdir, realpath, rename, rm, stat } from 'node:fs/promises'
import { basename, dirname, join, parse, relative } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import { count } from '../../contract/format.ts'
import { unpackArchive } from '../../documents/documents.ts'
import { formatOf } from '../../documents/formats.ts'
import { projectFolder } from '../../projects/projects.ts'
import type { Core } from '../../store/core.ts'
import { userPath } from '../../store/user-path.ts'
import { FILE_LIMIT, tooLarge, walk } from '../folder.ts'
import { contains } from '../paths.ts'
import { withScratch } from '../staging.ts'
import type { Attached, LeftOut } from '../types.ts'
import { localAmong } from './local-only.ts'

const MOST_FILES = 10_000
const MOST_BYTES = 5 * 1024 ** 3
/** The paths in the data folder of the database, its backups, the keys and what else Muster keeps for itself. */
const OWN_DATA = /^(muster\.db|(keys|logs|run-notes|window)([\\/]|$))/
/** Agents could not name a file that has these in its name. */
const ODD_SIGNS = /[\\\p{Cc}]/gu
const ODD_NAME = 'It was left out, because its name has characters that cannot be used. Rename it.'
const NO_FILE = 'It was left out, because it is a link or a device. Attach the file itself.'

interface Original {
  original: string
  /** Paths below `original`. A lone file has one, which is empty. */
  files: { path: string; bytes: number }[]
  leftOut: LeftOut[]
  /** Where the files are whose paths are in a legacy encoding. */
  legacy: Map<string, Buffer>
}

/** Copies to `inputs/`. Nothing arrives there unless all of it could be copied. */
export async function attach(core: Core, projectId: string, paths: string[], localOnly?: boolean): Promise<Attached[]> {
  const inputs = join(projectFolder(core.home, projectId), 'inputs')
  const given = [...new Set(paths.map(userPath))]
  const { own = [], others = [] } = Object.groupBy(given, (path) =>
    dirname(path) === inputs && existsSync(path) ? 'own' : 'others',
  )
  const kept = own.map((original) => ({ original, path: `inputs/${basename(original)}`, isOwn: true }))
  const local = localAmong(core, projectId, others, localOnly)
  const copies = await copyIn(core, projectId, others)
  return [...kept, ...copies.map((copy) => (local.has(copy.original) ? { ...copy, isLocal: true } : copy))]
}

async function copyIn({ home, live }: Core, projectId: string, paths: string[]): Promise<Attached[]> {
  const originals: Original[] = []
  for (const original of paths) originals.push(await survey(home, original).catch(unreadable))
  const all = originals.flatMap(({ files }) => files)
  const total = all.reduce((sum, { bytes }) => sum + bytes, 0)
  if (all.length > MOST_FILES || total > MOST_BYTES) {
    const message = `More than ${count(MOST_FILES, 'file')} or 5 GB cannot be attached at once.`
    throw new MusterError('limit', message, 'Attach only what the work needs.')
  }

  const root = projectFolder(home, projectId)
  if (originals.length === 0) return mkdir(root, { recursive: true }).then(() => [])
  const report = (label: string, done: number): void =>
    live({ type: 'progress', ref: `attach:${projectId}`, label, done, total })
  return withScratch(home, async (staging) => {
    let done = 0
    const room = { files: MOST_FILES - all.length, bytes: MOST_BYTES - total }
    for (const [index, { original, files, legacy }] of originals.entries()) {
      for (const { path, bytes } of files) {
        const [from, to] = [join(original, path), join(staging, String(index), path)]
        report(`Copying ${basename(from)}`, done)
        await mkdir(dirname(to), { recursive: true })
        await copyFile(legacy.get(path) ?? from, to, constants.COPYFILE_FICLONE).catch(unreadable)
        await unpack(to, basename(from), join(staging, 'unpacked'), room)
        done += bytes
      }
    }
    await mkdir(join(root, 'inputs'), { recursive: true })
    return originals.map(({ original, leftOut }, index) => {
      const path = `inputs/${freeName(join(root, 'inputs'), basename(original))}`
      renameSync(join(staging, String(index)), join(root, path))
      const missing = leftOut.map((entry) => ({ ...entry, path: `${path}/${entry.path.replaceAll(ODD_SIGNS, '?')}` }))
      return { original, path, ...(missing.length > 0 && { leftOut: missing }) }
    })
  }).finally(() => report('Copied', total))
}

/**
 * Puts a folder of the same name in an archive's place, so that every tool can use the files in it. An archive that
 * cannot be unpacked stays a file, and reading it names the cause. `room` is what the limits on attaching still allow.
 */
async function unpack(
  file: string,
  name: string,
  scratch: string,
  room: { files: number; bytes: number },
): Promise<void> {
  if (formatOf(name) !== 'zip' || room.files <= 0 || room.bytes <= 0) return
  const entries = await unpackArchive(file, name, scratch).catch(() => [])
  room.files -= entries.length
  room.bytes -= entries.reduce((sum, { bytes }) => sum + bytes, 0)
  if (entries.length === 0) return rm(scratch, { recursive: true, force: true })
  await rm(file)
  await rename(scratch, file)
}

/** Another agent can name attachments through `muster mcp`, and the database holds the local-only projects too. */
function holdsOwnData(home: string, path: string): boolean {
  return contains(path, home) || OWN_DATA.test(relative(home, path))
}

async function survey(home: string, original: string): Promise<Original> {
  const stats = await stat(original).catch(() => undefined)
  if (!stats?.isFile() && !stats?.isDirectory()) {
    throw new MusterError('not_found', `There is no file or folder ${original}.`, 'Check the path.')
  }
  if (holdsOwnData(await realpath(home), await realpath(original))) {
    throw new MusterError(
      'forbidden',
      `${original} holds Muster's own data or keys.`,
      'Attach only what the work needs.',
    )
  }
  const leftOut: LeftOut[] = []
  const legacy = new Map<string, Buffer>()
  const found = stats.isFile()
    ? [{ path: '', bytes: stats.size }]
    : await walk(original, '', {
        limit: MOST_FILES,
        onLegacy: (path, file) => legacy.set(path, file),
        onOther: (path, other) => leftOut.push({ path, cause: other ? NO_FILE : ODD_NAME }),
      })
  const { files = [], odd = [] } = Object.groupBy(found, ({ path }) => (path.match(ODD_SIGNS) ? 'odd' : 'files'))
  for (const { path } of odd) leftOut.push({ path, cause: ODD_NAME })
  if (files.length === 0) throw new MusterError('invalid', `The folder ${original} holds no files.`, 'Check the path.')
  const large = files.find(({ bytes }) => bytes > FILE_LIMIT)
  if (large) throw tooLarge(join(original, large.path))
  return { original, files, leftOut, legacy }
}

function unreadable(error: NodeJS.ErrnoException): never {
  if (!['EACCES', 'EPERM', 'EBUSY'].includes(error.code ?? '')) throw error
  throw new MusterError(
    'invalid',
    `Muster is not allowed to read ${error.path}.`,
    'Check its permissions, and close any program that has it open.',
  )
}

function freeName(folder: string, wanted: string): string {
  const { base, name, ext } = parse(wanted.replaceAll(ODD_SIGNS, '_'))
  let free = base
  for (let number = 2; existsSync(join(folder, free)); number++) free = `${name} (${number})${ext}`
  return free
}
