import { on } from 'node:events'
import { extname } from 'node:path'
import { Worker } from 'node:worker_threads'
import { MusterError, type Reply, unwrap } from '../contract/errors.ts'
import type { Operations } from './documents.worker.ts'
import type { Progress } from './types.ts'

const TIME_LIMIT_MINUTES = 3
const HEAP_LIMIT_MB = 2048
/** Laying out pages makes many short-lived objects, which a small young heap would copy again and again. */
const YOUNG_HEAP_MB = 192
/** The parsers hold on to a lot of memory, which only ending their thread gives back. */
const IDLE_MS = 30_000

type Result<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>

type Ask = <Name extends keyof Operations>(
  operation: Name,
  input: Parameters<Operations[Name]>,
  onProgress?: (progress: Progress) => void,
) => Promise<Result<Name>>

const usual = createThread()

export function inWorker<Name extends keyof Operations>(
  operation: Name,
  ...input: Parameters<Operations[Name]>
): Promise<Result<Name>> {
  return usual(operation, input)
}

/** A long scan takes minutes, so it has a thread of its own and holds up no other file. */
export const inScanWorker: Ask = createThread()

/** Runs one operation at a time, so a file that exhausts the worker takes no other file with it. */
function createThread(): Ask {
  let worker: Worker | undefined
  let idle: NodeJS.Timeout | undefined
  let queue: Promise<unknown> = Promise.resolve()

  async function ask<Value>(
    request: object,
    name: string,
    onProgress?: (progress: Progress) => void,
  ): Promise<Reply<Value>> {
    clearTimeout(idle)
    const thread = (worker ??= start())
    const limit = new AbortController()
    const timer = setTimeout(() => limit.abort(), TIME_LIMIT_MINUTES * 60_000)
    thread.ref()
    thread.postMessage(request)
    try {
      for await (const [message] of on(thread, 'message', { signal: limit.signal })) {
        if ('ok' in message) {
          thread.unref()
          idle = setTimeout(stop, IDLE_MS).unref()
          return message
        }
        // The limit is for each page of a scan.
        timer.refresh()
        onProgress?.(message)
      }
      throw new Error('The worker gave no answer.')
    } catch (error) {
      stop()
      const next = 'Split it into smaller files.'
      if (limit.signal.aborted)
        throw new MusterError('unavailable', `${name} took more than ${TIME_LIMIT_MINUTES} minutes.`, next)
      if (error instanceof Error && 'code' in error && error.code === 'ERR_WORKER_OUT_OF_MEMORY') {
        throw new MusterError('limit', `${name} needs more than ${HEAP_LIMIT_MB / 1024} GB of memory.`, next)
      }
      throw error
    } finally {
      clearTimeout(timer)
    }
  }

  function start(): Worker {
    const thread = new Worker(new URL(`./documents.worker${extname(import.meta.url)}`, import.meta.url), {
      resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MB, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    })
    // A parser can throw after it has answered. That ends its thread and must not end the app.
    return thread.on('error', () => {
      if (worker === thread) worker = undefined
    })
  }

  function stop(): void {
    void worker?.terminate()
    worker = undefined
  }

  return async <Name extends keyof Operations>(
    operation: Name,
    input: Parameters<Operations[Name]>,
    onProgress?: (progress: Progress) => void,
  ): Promise<Result<Name>> => {
    const asked = queue.then(() => ask<Result<Name>>({ operation, input }, input[0], onProgress))
    queue = asked.catch(() => {})
    return unwrap(await asked)
  }
}
