import { parentPort, workerData } from 'node:worker_threads'
import { type Reply, toErrorShape } from '../../contract/errors.ts'
import type { Reading } from '../../contract/presets.ts'
import { readDrop } from './read-drop.ts'

const reply: Reply<Reading> = await readDrop(workerData as string[]).then(
  (value) => ({ ok: true, value }),
  (error: unknown) => ({ ok: false, error: toErrorShape(error) }),
)
parentPort?.postMessage(reply)
