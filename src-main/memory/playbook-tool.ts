import { existsSync } from 'node:fs'
import { mkdir, rename, writeFile } from 'node:fs/promises'
import { dirname, join, posix } from 'node:path'
import { z } from 'zod'
import { MusterError } from '../contract/errors.ts'
import { clip, oneLine } from '../contract/format.ts'
import { readDocument, readPlainText } from '../documents/documents.ts'
import { joinSections, listSome } from '../prompts/sections.ts'
import type { Core } from '../store/core.ts'
import { page, pageOffset } from '../tools/page.ts'
import { defineTool, type Tool } from '../tools/tool.ts'
import { playbooksFolder } from '../workspace/folder.ts'
import { withScratch } from '../workspace/staging.ts'
import { isParsed } from '../workspace/text.ts'
import { getPlaybook, listPlaybooks, playbookFiles } from './playbooks.ts'
import { notePlaybookRead } from './used.ts'

type Stored = ReturnType<typeof getPlaybook>

const FILES_LISTED = 100
const NO_SHELL = 'You cannot run its scripts. Do their work with your own tools, or say what you could not do.'

/** The tool that reads playbooks, for a job that has these `tools`. Without playbooks there is none. */
export function playbookTools(core: Core, tools: Tool[]): Tool[] {
  const { store } = core
  if (listPlaybooks(store).length === 0) return []
  const hasShell = tools.some(({ name }) => name === 'shell')

  async function overview(projectId: string, playbook: Stored): Promise<string> {
    const { instructions, files } = playbook
    if (files.length === 0) return instructions
    return joinSections(
      instructions,
      `Its files, which playbook_read gives by "file":\n${listSome(files, FILES_LISTED)}`,
      hasShell
        ? `Shell commands can read them in the folder ${JSON.stringify(await layOut(core, projectId, playbook))}.`
        : NO_SHELL,
    )
  }

  async function fileText(projectId: string, playbook: Stored, path: string): Promise<string> {
    if (!playbook.files.includes(path)) {
      const message = `The playbook ${playbook.name} has no file ${clip(path, 200)}.`
      throw new MusterError('not_found', message, 'Read it without "file" to see its files.')
    }
    const file = join(await layOut(core, projectId, playbook), path)
    return isParsed(path) ? (await readDocument(file, path)).text : readPlainText(file, path)
  }

  return [
    defineTool({
      name: 'playbook_read',
      description: "Read one of the user's playbooks, or a file that belongs to it.",
      input: z.object({ name: z.string(), file: z.string().optional(), offset: pageOffset }),
      effect: 'read',
      describe: ({ name, file }) => clip(oneLine(`Read ${file ? `${file} of ` : ''}the playbook ${name}`), 200),
      async run({ name, file, offset = 0 }, { projectId, taskKey, pageChars }) {
        const playbook = getPlaybook(store, name)
        const path = posix.normalize(file || 'SKILL.md')
        const whole = await (path === 'SKILL.md' ? overview(projectId, playbook) : fileText(projectId, playbook, path))
        const text = page(whole, offset, pageChars)
        return () => {
          if (taskKey !== null) notePlaybookRead(store, { projectId, key: taskKey }, playbook.name)
          return { text }
        }
      },
    }),
  ]
}

/** Writes a playbook's files where the project's commands can read them and not change them. Gives their folder. */
async function layOut({ store, home }: Core, projectId: string, { name, hash }: Stored): Promise<string> {
  const folder = join(playbooksFolder(home, projectId), `${name}-${hash.slice(0, 8)}`)
  if (existsSync(folder)) return folder
  const files = playbookFiles(store, name)
  await withScratch(home, async (scratch) => {
    for (const { path, content } of files) {
      await mkdir(dirname(join(scratch, path)), { recursive: true })
      await writeFile(join(scratch, path), content, { mode: 0o755 })
    }
    await mkdir(dirname(folder), { recursive: true })
    await rename(scratch, folder).catch((error: unknown) => {
      // Another task may have laid out the same files meanwhile.
      if (!existsSync(folder)) throw error
    })
  })
  return folder
}
