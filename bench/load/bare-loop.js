import { readFileSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import Sqlite from 'better-sqlite3'

// The least that an agent loop on the AI SDK's providers can do: no retries, events, budget, claims or output files.

const { url, folder, slots, tasks } = JSON.parse(readFileSync(process.argv[2], 'utf8'))
const model = createOpenAICompatible({ name: 'bench', baseURL: url, includeUsage: true })('scripted')
const db = new Sqlite(join(folder, 'bare.db'))
db.exec('pragma journal_mode = wal; pragma synchronous = normal; create table messages (task text, body text)')
const save = db.prepare('insert into messages values (?, ?)')
const inputSchema = { type: 'object', properties: { path: { type: 'string' } } }
const tools = [{ type: 'function', name: 'files_list', description: 'Lists files.', inputSchema }]

async function run({ key, instructions }) {
  const prompt = []
  function add(role, content) {
    prompt.push({ role, content })
    save.run(key, JSON.stringify(content))
  }
  add('user', [{ type: 'text', text: instructions }])
  for (;;) {
    let [text, call] = ['', undefined]
    for await (const part of (await model.doStream({ prompt, tools })).stream) {
      if (part.type === 'text-delta') text += part.delta
      if (part.type === 'tool-call') call = { ...part, input: JSON.parse(part.input) }
    }
    add('assistant', [call ?? { type: 'text', text }])
    if (!call) return
    const output = { type: 'text', value: (await readdir(folder)).join('\n') }
    add('tool', [{ type: 'tool-result', toolCallId: call.toolCallId, toolName: call.toolName, output }])
  }
}

const queue = tasks.values()
await Promise.all(
  Array.from({ length: slots }, async () => {
    for (const task of queue) await run(task)
  }),
)
