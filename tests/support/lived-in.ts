import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempFolder } from './core.ts'
import type { testEngine } from './engine.ts'
import { PASSED, type Script, useTool } from './model-server.ts'
import { planOf } from './plans.ts'
import { writeFiles } from './team-files.ts'

/** Repeats the project's word, which its brief ends with, in a scratch file, a long output and a chat. */
export const echoes: Script = ({ kind, task, prompt, last, turn, results }) => {
  const word = /WORD-\w+/.exec(prompt + last)?.[0] ?? 'none'
  if (kind === 'review') return PASSED
  if (kind === 'chat') return results.length === 0 ? useTool('files_list', {}) : `Heard ${word}.`
  if (task === 'notes' && turn === 0) return useTool('files_write', { path: 'work/notes.md', content: word })
  return `# Result\n\n${Array.from({ length: 600 }, (_, line) => `${word} line ${line}.`).join('\n')}`
}

/** A project with an attachment, versions, a chat, a gate that is open and a person's step, all of which hold `word`. */
export async function livedIn({ run, call, settled }: Awaited<ReturnType<typeof testEngine>>, word: string) {
  const { projectId, folder } = await run({
    title: `Title ${word}`,
    brief: `Write about ${word}`,
    attachments: [join(writeFiles(tempFolder(), { 'facts.txt': word }), 'facts.txt')],
    plan: planOf({
      notes: [],
      report: { dependsOn: ['notes'], output: 'report.md' },
      letter: { dependsOn: ['notes'], output: 'letter.md', gate: 'Send it?' },
      [`sign-${word.slice(5)}`]: { assignee: 'Ada' },
    }),
  })
  writeFiles(folder, { 'report.md': `Mine, ${word}`, 'größe/ünï.txt': word })
  await call('files.versions', { projectId, path: 'report.md' })
  const [chat] = await call('chats.list', { projectId })
  await call('chats.update', { chatId: chat!.id, mode: 'ask' })
  await call('chats.send', { chatId: chat!.id, text: `About ${word}` })
  await call('typed.save', { projectId, key: 'draft', value: JSON.stringify(word) })
  return settled(projectId)
}

/** The files below `folder` that hold `text` in their name or their bytes. */
export const filesHolding = (folder: string, text: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .map((entry) => ({ entry, path: join(entry.parentPath, entry.name) }))
    .filter(({ entry, path }) => entry.name.includes(text) || (entry.isFile() && readFileSync(path).includes(text)))
    .map(({ path }) => path.slice(folder.length + 1))
