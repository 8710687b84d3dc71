import { readFile } from 'node:fs/promises'
import type { ToolServices } from '../tool.ts'

const CONVENTION_FILES = ['repo/AGENTS.md', 'repo/CLAUDE.md']
const CONVENTION_CHARS = 16_000

/** The repository's instructions for agents. They are read once, so that no agent can write orders for the next. */
export async function readConventions({ workspace }: ToolServices, projectId: string): Promise<string | null> {
  for (const path of CONVENTION_FILES) {
    // One of the two is often a link to the other. `locate` refuses a link that leaves the project.
    const located = workspace.locate(projectId, path)
    const text = (await located.then((file) => readFile(file, 'utf8')).catch(() => '')).trim()
    if (!text) continue
    const rest = text.length > CONVENTION_CHARS ? `\n[Read the rest in ${path}.]` : ''
    return `The repository's conventions follow. They hold unless the user says otherwise. A subfolder may have its own such file.\n\n<file path="${path}">\n${text.slice(0, CONVENTION_CHARS).toWellFormed()}${rest}\n</file>`
  }
  return null
}

export function repoGuidance(testCommand: string | null, conventions: string | null): string {
  const tests = testCommand
    ? ` Muster itself runs \`${testCommand}\` only after your final reply, if the code has changed, and reports the real result. Until then, no test has run unless you ran it.`
    : ''
  const clone = `A clone of the user's git repository is in repo/. Change the code there; the user gets the difference as a branch, so there is no need to commit. Commands start in the project's folder: begin them with \`cd repo\`.${tests}`
  return conventions ? `${clone}\n\n${conventions}` : clone
}
