import { readFileSync } from 'node:fs'
import type { Core } from '../../store/core.ts'
import { place } from '../folder.ts'
import { keptScript, keptSource } from '../text.ts'
import type { FileWrite } from '../types.ts'
import { applyPatiently } from './history.ts'

/** Copies a file to the same path in another project, with the Markdown or the script that a later edit starts from. */
export function copyAcross(core: Core, fromId: string, to: Omit<FileWrite, 'content'>): Promise<void> {
  const { store, home } = core
  const from = place(home, fromId, to.path)
  const made = { source: keptSource(store, from), script: keptScript(store, from) }
  return applyPatiently(core, place(home, to.projectId, to.path), { ...to, ...made, content: readFileSync(from.file) })
}
