import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DEFAULT_SETTINGS } from '../../src-main/contract/settings.ts'
import { insertProject } from '../../src-main/projects/projects.ts'
import { createLifecycle } from '../../src-main/store/core.ts'
import { openStore } from '../../src-main/store/open.ts'
import { filesSearch } from '../../src-main/tools/files-search.ts'
import type { ToolContext, ToolReply } from '../../src-main/tools/tool.ts'
import { createToolbox } from '../../src-main/tools/toolbox.ts'
import { createWorkspace } from '../../src-main/workspace/workspace.ts'
import { commitAll } from '../../tests/support/repo.ts'
import { writeFiles } from '../../tests/support/team-files.ts'
import { type Figure, timed } from '../figure.ts'

const FILES = 10_000
const CHANGED = 50
const pathOf = (n: number) => `src/part-${n % 200}/module-${n}.js`
/** About 4 kB. */
const codeOf = (n: number) =>
  Array.from({ length: 80 }, (_, line) => `export const value${line} = compute(${n}, ${line}) // a note\n`).join('')
const modules = (amount: number, extra = '') =>
  Object.fromEntries(Array.from({ length: amount }, (_, n) => [pathOf(n), codeOf(n) + extra]))

export async function measure(): Promise<Figure[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'muster-bench-'))
  const home = join(scratch, 'home')
  const store = await openStore(join(home, 'muster.db'))
  try {
    const core = { store, home, env: { PATH: process.env.PATH }, lifecycle: createLifecycle(), live: () => {} }
    const workspace = createWorkspace(core)
    const toolbox = createToolbox({ ...core, workspace })
    const projectId = insertProject(store, DEFAULT_SETTINGS, { title: 'Large', mode: 'agents' })
    store.write(await toolbox.cloneRepo(projectId, commitAll(writeFiles(join(scratch, 'origin'), modules(FILES)))))
    writeFiles(await workspace.locate(projectId, 'repo'), modules(CHANGED, '// a needle\n'))

    async function search(): Promise<void> {
      const context = { projectId, pageChars: 20_000, abort: new AbortController().signal } as ToolContext
      const { text } = (await filesSearch(workspace).run({ query: 'needle' } as never, context)) as ToolReply
      if (text.split('\n').length !== CHANGED) throw new Error(`The search gave: ${text}`)
    }
    async function diff(): Promise<void> {
      const { handlers } = toolbox.feature
      const { tree, files } = (await handlers['repo.get']({ projectId }))!
      const { patch } = await handlers['repo.diff']({ projectId, tree, path: pathOf(0) })
      if (files.length !== CHANGED || !patch.includes('+// a needle')) throw new Error('The diff is wrong.')
    }
    return [
      { name: 'files_search in a repository of 10,000 files', value: await timed(search), unit: 'ms', atMost: 1000 },
      { name: 'The diff of a repository of 10,000 files', value: await timed(diff), unit: 'ms', atMost: 1000 },
    ]
  } finally {
    store.sqlite.close()
    rmSync(scratch, { recursive: true })
  }
}
