import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openEngine } from '../../src-main/engine.ts'
import { modelEnv, PASSED, startModelServer } from '../../tests/support/model-server.ts'
import type { Figure } from '../figure.ts'

export async function measure(): Promise<Figure[]> {
  // The first run loads and compiles the code.
  await cpuFor(100)
  const [few, many] = [await cpuFor(100), await cpuFor(1000)]
  return [
    { name: 'CPU for a reviewed output for each of 1,000 files', value: many, unit: 'ms' },
    { name: 'The same over 100 files', value: many / few, unit: '×', atMost: 12 },
  ]
}

/** Each output has all that is looked up among the inputs: a quote, a given and an invented address, and a file's name. */
async function cpuFor(files: number): Promise<number> {
  const scratch = mkdtempSync(join(tmpdir(), 'muster-bench-'))
  const folder = join(scratch, 'calls')
  mkdirSync(folder)
  for (let at = 0; at < files; at++)
    writeFileSync(join(folder, `call-${at}.txt`), `The caller was content. See example.org/call-${at} for more.`)
  const server = await startModelServer(({ kind, task = '' }) => {
    const name = /call-\d+/.exec(task)?.[0]
    if (kind === 'review') return PASSED
    return `All is well (${name}.txt: "was content"): https://example.org/${name}, https://example.org/no-${name}. I saved ${name}.txt.`
  })
  const env = { MUSTER_KEYS: 'file', MUSTER_LOCAL_SERVERS: '', ...modelEnv(server.url) }
  const engine = await openEngine({ runs: 'all', home: join(scratch, 'home'), env })
  try {
    const plan = { tasks: [{ key: 'sum', each: 'calls/*.txt', instructions: 'Sum up {file}.', output: '{file}.md' }] }
    const start = process.cpuUsage()
    const { id: projectId } = await engine.call('projects.create', {
      plan,
      attachments: [folder],
      start: true,
      budgetUsd: 100,
      tokenCap: 1e8,
    })
    await engine.idle(projectId)
    const { user, system } = process.cpuUsage(start)
    const outputs = await engine.call('outputs.list', { projectId })
    const checked = outputs.filter(
      ({ verdict, checks }) => verdict && checks.filter(({ passed }) => !passed).length === 1,
    )
    if (checked.length !== files)
      throw new Error(`Only ${checked.length} of ${files} outputs were checked as expected.`)
    return (user + system) / 1000
  } finally {
    await engine.close()
    await server.close()
    rmSync(scratch, { recursive: true, force: true })
  }
}
