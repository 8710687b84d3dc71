import { z } from 'zod'
import type { Workspace } from '../../workspace/types.ts'
import { defineTool, type Tool } from '../tool.ts'
import type { Limits } from './sandbox.ts'
import { runScript } from './script.ts'

const READING = `Run JavaScript for arithmetic and data work. The result is what it logs and its last expression. No network.
readTable(path, sheet?) gives the rows of a CSV or XLSX file as objects keyed by column, with real numbers and ISO dates.
readTables(path) gives every sheet as {name, columns, rows, notes}, listSheets(path) their names, readFile(path) a file's text, listFiles(folder?) the paths.`
const WRITING = `writeTable(path, rows) writes a .csv or .xlsx file, and writeFile(path, data) text or bytes. For a layout that Markdown cannot give, the guide "script" shows the libraries that it can load.`

export function runJs(workspace: Workspace, limits?: Limits): Tool {
  const input = z.object({ code: z.string().min(1).max(200_000) })
  const reader = defineTool({
    name: 'run_js',
    description: READING,
    input,
    effect: 'read',
    describe: () => 'Ran a calculation',
    run: ({ code }, context) => runScript(workspace, { code, mayWrite: false }, context, limits),
  })
  return defineTool({
    name: 'run_js',
    description: `${READING}\n${WRITING}`,
    input,
    effect: 'write',
    // Code that this takes for a reader gets no means to write, so a wrong guess is harmless.
    reading: { tool: reader, suffices: ({ code }) => !/write(?:File|Table)/.test(code) },
    describe: () => 'Ran a script that writes files',
    run: ({ code }, context) => runScript(workspace, { code, mayWrite: true }, context, limits),
  })
}
