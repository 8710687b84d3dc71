import { extname } from 'node:path'
import { MessageChannel, Worker } from 'node:worker_threads'
import { explain } from '../../contract/errors.ts'
import type { ToolContext, ToolReply } from '../tool.ts'
import type { Question, Setup, WorkerMessage } from './script.worker.ts'

export interface Limits {
  ms: number
  megabytes: number
}

/** Runs code in a thread of its own. `answer` is its only way to the project. */
export function runInSandbox(
  script: Pick<Setup, 'code' | 'mayWrite'>,
  answer: (question: Question) => Promise<string | Uint8Array>,
  limits: Limits,
  context: ToolContext,
): Promise<ToolReply> {
  context.abort.throwIfAborted()
  const { port1: answers, port2 } = new MessageChannel()
  const answered = new Int32Array(new SharedArrayBuffer(4))
  const setup: Setup = {
    ...script,
    megabytes: limits.megabytes,
    mostChars: context.pageChars,
    answers: port2,
    answered,
  }
  const worker = new Worker(new URL(`./script.worker${extname(import.meta.url)}`, import.meta.url), {
    workerData: setup,
    transferList: [port2],
    env: {},
    resourceLimits: { stackSizeMb: 16 },
  })
  let reply: ToolReply = { text: 'The code was stopped.', failed: true }
  const end = (text: string, failed: boolean): void => {
    reply = { text, failed }
    stop()
  }
  const stop = (): void => void worker.terminate()

  // The clock runs only while the code does, not while a file is parsed for it.
  let [left, since, timer] = [limits.ms, 0, undefined as NodeJS.Timeout | undefined]
  const timeUp = (): void =>
    end(`The code was stopped after ${limits.ms / 1000} seconds. Look for an endless loop.`, true)
  const startClock = (): void => {
    since = performance.now()
    timer = setTimeout(timeUp, left)
  }

  async function onMessage(message: WorkerMessage): Promise<void> {
    if (message.type === 'started') return startClock()
    clearTimeout(timer)
    if (message.type === 'ended') return end(message.text, message.failed)
    left -= performance.now() - since
    // A loop that keeps asking would clear each timer before it fires.
    if (left <= 0) return timeUp()
    answers.postMessage(
      await answer(message).then(
        (value) => ({ value }),
        (error: unknown) => ({ error: explain(error) }),
      ),
    )
    Atomics.store(answered, 0, 1)
    Atomics.notify(answered, 0)
    if (worker.threadId !== -1) startClock()
  }

  let answering = Promise.resolve()
  context.abort.addEventListener('abort', stop)
  return new Promise((resolve) => {
    worker.on('message', (message: WorkerMessage) => void (answering = onMessage(message)))
    worker.on('error', (error) => end(`The code crashed (${explain(error)}). It may need too much memory.`, true))
    worker.on('exit', () => {
      clearTimeout(timer)
      answers.close()
      context.abort.removeEventListener('abort', stop)
      // A write that has begun must end before the job does.
      resolve(answering.then(() => reply))
    })
  })
}
