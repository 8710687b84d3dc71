import { createHash } from 'node:crypto'
import { createReadStream, createWriteStream, statSync } from 'node:fs'
import { mkdir, rename, rm, statfs } from 'node:fs/promises'
import type { IncomingMessage } from 'node:http'
import { dirname } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { isDiskFull, MusterError } from '../../contract/errors.ts'
import { type Http, parseJson, readText } from '../../net/http.ts'
import { networkCause } from '../failures.ts'
import { QUANTIZED_FILE } from './recommended.ts'

export interface Download {
  http: Http
  /** The hub's address. */
  hub: string
  repo: string
  target: string
  signal: AbortSignal
  backoffMs: number
  onProgress: (label: string, done: number, total: number) => void
}

/** A download gives up after this many tries in a row that gain no byte. */
const TRIES = 4
const REDIRECTS = 5

const tree = z.array(z.object({ path: z.string(), lfs: z.object({ oid: z.string(), size: z.int() }).optional() }))

export const partOf = (target: string): string => `${target}.part`
export const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0

/** Picks up where an earlier download ended. `target` appears only once it is whole and its checksum is the hub's. */
export async function download(job: Download): Promise<void> {
  const { hub, repo, target, signal } = job
  const part = partOf(target)
  try {
    const listing = await readText(await get(job, `${hub}/api/models/${repo}/tree/main`), 5_000_000)
    const { path, lfs } = tree.safeParse(parseJson(listing)).data?.find((file) => QUANTIZED_FILE.test(file.path)) ?? {}
    if (!path || !lfs) {
      throw new MusterError(
        'not_found',
        `${repo} no longer offers this model.`,
        'Choose another, or a file of your own.',
      )
    }
    await assertRoom(part, lfs.size)
    await fetchRest(job, `${hub}/${repo}/resolve/main/${encodeURIComponent(path)}`, lfs.size)
    if ((await checksum(job, lfs.size)) !== lfs.oid) {
      await rm(part)
      throw new MusterError(
        'invalid',
        'The download does not match its checksum, so it was deleted.',
        'Download it again.',
      )
    }
    await rename(part, target)
  } catch (error) {
    if (error instanceof MusterError || signal.aborted || isDiskFull(error)) throw error
    const message = `The download from ${new URL(hub).host} failed: ${networkCause(error)}.`
    throw new MusterError('unavailable', message, 'Try again: it goes on where it stopped.')
  }
}

async function assertRoom(part: string, total: number): Promise<void> {
  await mkdir(dirname(part), { recursive: true })
  const { bavail, bsize } = await statfs(dirname(part))
  const lacking = total - sizeOf(part) - bavail * bsize
  if (lacking <= 0) return
  throw new MusterError('limit', 'The disk has no room for this model.', `Free ${Math.ceil(lacking / 1e9)} GB.`)
}

async function fetchRest(job: Download, url: string, total: number): Promise<void> {
  const part = partOf(job.target)
  for (let tries = 1, furthest = sizeOf(part); sizeOf(part) < total; tries++) {
    try {
      const response = await get(job, url, { range: `bytes=${sizeOf(part)}-` })
      // A server that ignores the range sends it all again.
      let done = response.statusCode === 206 ? sizeOf(part) : 0
      const file = createWriteStream(part, { flags: done > 0 ? 'a' : 'w' })
      const written = pipeline(response, file)
      response.on('data', (piece: Buffer) => {
        job.onProgress('Downloading', (done += piece.length), total)
        if (done > total) response.destroy(new MusterError('invalid', 'The download is larger than the hub announced.'))
      })
      await written.finally(() => file.closed || new Promise<void>((resolve) => file.once('close', resolve)))
      if (done < total) throw new Error('it ended early')
    } catch (error) {
      if (sizeOf(part) > furthest) [tries, furthest] = [0, sizeOf(part)]
      if (tries >= TRIES || error instanceof MusterError || isDiskFull(error)) throw error
      await sleep(job.backoffMs * 2 ** tries, undefined, { signal: job.signal })
    }
  }
}

/** Of the file as it lies on the disk, whoever wrote which part of it. */
async function checksum({ target, signal, onProgress }: Download, total: number): Promise<string> {
  const hash = createHash('sha256')
  const file = createReadStream(partOf(target), { signal, highWaterMark: 2 ** 20 })
  for await (const piece of file) {
    hash.update(piece as Buffer)
    onProgress('Checking', file.bytesRead, total)
  }
  return hash.digest('hex')
}

/** The hub hands its files over to other hosts. No key goes along, so following it is safe. */
async function get({ http, signal }: Download, url: string, headers = {}): Promise<IncomingMessage> {
  for (let redirects = 0; ; redirects++) {
    const response = await http.send({ url, headers, signal, silenceMs: 60_000 })
    const { statusCode = 0, headers: answer } = response
    if (statusCode < 300) return response
    response.destroy()
    if (!answer.location || redirects === REDIRECTS) throw new Error(`it answered with status ${statusCode}`)
    url = new URL(answer.location, url).href
  }
}
