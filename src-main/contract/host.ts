import { z } from 'zod'
import type { Reply } from './errors.ts'
import type { EngineEvent } from './events.ts'
import { id, method } from './method.ts'

const file = { projectId: id, path: z.string() }

/**
 * What only the desktop can do; they travel through the same `call`. In a browser the page has no `window.muster`
 * and uses the web host instead, with the token from its URL as `Authorization: Bearer` (`?token=` for the stream):
 * `POST /api/call/<method>`, `GET /api/events` (server-sent batches), `POST /api/upload` (multipart, gives
 * `Reply<string[]>` of paths), and the downloads `GET /api/file?projectId=&path=` and `GET /api/archive?projectId=`.
 */
export const hostMethods = {
  /** The commands that work just now, for the native menu. */
  'host.offer': method({
    commands: z.array(z.object({ id, label: z.string().max(200), keys: z.string().max(50).optional() })).max(200),
  }).returns(),
  'host.pick': method({ kind: z.enum(['files', 'folder']) }).returns<string[]>(),
  /** Saves what was pasted until the app's next start, and gives its path. */
  'host.stash': method({ name: z.string().min(1).max(200), bytes: z.instanceof(Uint8Array) }).returns<string>(),
  /** A file that the system would execute is revealed instead. */
  'host.open': method(file).returns(),
  'host.reveal': method(file).returns(),
  'host.export': method(file).returns(),
  'host.exportProject': method({ projectId: id }).returns(),
  'host.dragOut': method(file).returns(),
  'host.saveText': method({ name: z.string(), text: z.string() }).returns(),
  'host.dragText': method({ name: z.string(), text: z.string() }).returns(),
}

export type HostEvent =
  | { type: 'command'; id: string }
  | { type: 'open.signal'; projectId: string; signalId: string }
  | { type: 'open.project'; projectId: string }
  | { type: 'open.files'; paths: string[] }

/** What the preload exposes as `window.muster`. `Dropped` is the DOM's `File`. */
export interface Bridge<Dropped> {
  call: (name: string, input: unknown) => Promise<Reply>
  subscribe: (listener: (events: (EngineEvent | HostEvent)[]) => void) => () => void
  pathForFile: (file: Dropped) => string
}
