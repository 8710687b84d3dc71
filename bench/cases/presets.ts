import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { readDrop } from '../../src-main/presets/import/read-drop.ts'
import { subagent, writeFiles } from '../../tests/support/team-files.ts'
import { type Figure, timed } from '../figure.ts'

const BODY = 'Read the code around a change before you judge it, and say what you could not check.\n'.repeat(100)
/** Every other file has front matter that is not valid YAML. */
const MATTER = ['tools: [Read, Grep, Bash]\nmodel: large\n', 'tools: Read, WebFetch\nargument-hint: Try: this: way\n']

export async function measure(): Promise<Figure[]> {
  const files = Array.from({ length: 32 }, (_, n) => [`agent-${n}.md`, subagent(`agent-${n}`, MATTER[n % 2], BODY)])
  const folder = writeFiles(mkdtempSync(join(tmpdir(), 'muster-bench-')), Object.fromEntries(files))
  async function read(): Promise<void> {
    const { preset } = await readDrop([folder])
    if (preset.agents.length !== 32) throw new Error(`Only ${preset.agents.length} of 32 agents were read.`)
  }
  try {
    return [
      {
        name: 'Reading a drop of 32 agent files, the first time',
        value: await timed(read, 1),
        unit: 'ms',
        atMost: 100,
      },
      { name: 'Reading a drop of 32 agent files', value: await timed(read), unit: 'ms', atMost: 100 },
    ]
  } finally {
    rmSync(folder, { recursive: true })
  }
}
