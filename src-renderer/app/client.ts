import type { z } from 'zod'
import { unwrap } from '../../src-main/contract/errors.ts'
import type { EngineEvent } from '../../src-main/contract/events.ts'
import type { Bridge, HostEvent, hostMethods } from '../../src-main/contract/host.ts'
import type { ResultOf } from '../../src-main/contract/method.ts'
import type { Methods } from '../../src-main/contract/methods.ts'
import { webBridge } from './web-bridge.ts'

declare global {
  interface Window {
    muster?: Bridge<File>
  }
}

type Table = Methods & typeof hostMethods
export type WindowEvent = EngineEvent | HostEvent

/** False in a browser, where the `host.*` methods do not exist. */
export const isDesktop = window.muster !== undefined
const bridge = window.muster ?? webBridge()

/** Rejects with a `MusterError`. */
export async function call<Name extends keyof Table>(
  name: Name,
  input: z.input<Table[Name]['input']>,
): Promise<ResultOf<Table[Name]>> {
  return unwrap(await bridge.call(name, input)) as ResultOf<Table[Name]>
}

const listeners = new Set<(events: WindowEvent[]) => void>()
bridge.subscribe((events) => {
  for (const listener of listeners) listener(events)
})

/** Gives each batch of events to `listener` until the returned function is called. */
export function subscribe(listener: (events: WindowEvent[]) => void): () => void {
  listeners.add(listener)
  return () => void listeners.delete(listener)
}
