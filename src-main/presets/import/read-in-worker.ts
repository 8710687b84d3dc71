import { once } from 'node:events'
import { extname } from 'node:path'
import { Worker } from 'node:worker_threads'
import { type Reply, unwrap } from '../../contract/errors.ts'
import type { Reading } from '../../contract/presets.ts'

/** Parsing a large drop takes seconds, in which the main thread could serve no run and no window. */
export async function readInWorker(paths: string[]): Promise<Reading> {
  const script = new URL(`./read-drop.worker${extname(import.meta.url)}`, import.meta.url)
  const [reply] = (await once(new Worker(script, { workerData: paths }), 'message')) as [Reply<Reading>]
  return unwrap(reply)
}
