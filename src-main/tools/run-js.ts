import { extname } from 'node:path'
import { MessageChannel, Worker } from 'node:worker_threads'
import { z } from 'zod'
import { explain, MusterError } from '../contract/errors.ts'
import { clip } from '../contract/format.ts'
import { readTablesJson } from '../documents/documents.ts'
import { formatOf } from '../documents/formats.ts'
import { findTable, tablesIn } from '../documents/tables/packed.ts'
import { cleanPath } from '../workspace/paths.ts'
import type { Workspace } from '../workspace/types.ts'
import type { Question, Setup, WorkerMessage } from './run-js.worker.ts'
import { authorOf, defineTool, type Tool, type ToolContext, type ToolReply } from './tool.ts'

const DESCRIPTION = `Run JavaScript for arithmetic and data work. The result is what it logs and its last expression. No network, imports, Intl or writing.
readTable(path, sheet?) gives the rows of a CSV or XLSX file as objects keyed by column, with real numbers and ISO dates.
readTables(path) gives every sheet as {name, columns, rows, notes}, listSheets(path) their names, readFile(path) a file's text, listFiles(folder?) the paths.`

/** The rows of a larger file would not fit in the sandbox's memory, which takes long to find out. */
const LARGEST_CSV = 40e6

export function runJs(workspace: Workspace, limits = { ms: 20_000, megabytes: 512 }): Tool {
  async function answer({ ask, path, sheet }: Question, context: ToolContext): Promise<string | Uint8Array> {
    const { projectId } = context
    if (ask === 'list') return JSON.stringify((await workspace.list(projectId, path)).map((file) => file.path))
    const [file] = formatOf(path) === 'csv' ? await workspace.list(projectId, path) : []
    if (file && file.bytes > LARGEST_CSV)
      throw new MusterError('limit', `${file.path} is too large for JavaScript.`, 'Query it with run_sql.')
    const { text } = await workspace.read(projectId, path, authorOf(context))
    if (ask === 'text') return text
    const tables = tablesIn(await readTablesJson(await workspace.locate(projectId, path), cleanPath(path)))
    return ask === 'sheets' ? JSON.stringify(tables.map(({ name }) => name)) : findTable(tables, path, sheet).json
  }

  function run(code: string, context: ToolContext): Promise<ToolReply> {
    const { port1: answers, port2 } = new MessageChannel()
    const answered = new Int32Array(new SharedArrayBuffer(4))
    const setup: Setup = { code, megabytes: limits.megabytes, mostChars: context.pageChars, answers: port2, answered }
    const worker = new Worker(new URL(`./run-js.worker${extname(import.meta.url)}`, import.meta.url), {
      workerData: setup,
      transferList: [port2],
      env: {},
      resourceLimits: { stackSizeMb: 16 },
    })
    const inputs = new Set<string>()
    let reply: ToolReply = { text: 'The code was stopped.', failed: true }
    const end = (text: string, failed: boolean): void => {
      reply = { text: fit(text, context.pageChars), failed, calculation: { language: 'js', code, inputs: [...inputs] } }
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
        await answer(message, context).then(
          (value) => {
            if (message.ask !== 'list') inputs.add(cleanPath(message.path))
            return { value }
          },
          (error: unknown) => ({ error: explain(error) }),
        ),
      )
      Atomics.store(answered, 0, 1)
      Atomics.notify(answered, 0)
      if (worker.threadId !== -1) startClock()
    }

    context.abort.addEventListener('abort', stop)
    return new Promise((resolve) => {
      worker.on('message', (message: WorkerMessage) => void onMessage(message))
      worker.on('error', (error) => end(`The code crashed (${explain(error)}). It may need too much memory.`, true))
      worker.on('exit', () => {
        clearTimeout(timer)
        answers.close()
        context.abort.removeEventListener('abort', stop)
        resolve(reply)
      })
    })
  }

  return defineTool({
    name: 'run_js',
    description: DESCRIPTION,
    input: z.object({ code: z.string().min(1).max(200_000) }),
    effect: 'read',
    describe: () => 'Ran a calculation',
    run({ code }, context) {
      context.abort.throwIfAborted()
      return run(code, context)
    },
  })
}

function fit(text: string, pageChars: number): string {
  const note = '\n[The output was cut. Log a summary or a slice of it.]'
  return text.length <= pageChars ? text : clip(text, pageChars - note.length) + note
}
