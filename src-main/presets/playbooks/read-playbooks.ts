// Folders in the Agent Skills format. They come from strangers, so no link in one is followed and nothing is run.
import { readFile, stat } from 'node:fs/promises'
import { basename, extname, join, posix, resolve } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import { clip, count, oneLine } from '../../contract/format.ts'
import { PLAYBOOK_LIMITS } from '../../contract/memory.ts'
import { readPlainText, unpackArchive } from '../../documents/documents.ts'
import type { WholePlaybook } from '../../memory/playbooks.ts'
import { walk } from '../../workspace/folder.ts'
import { cleanPath } from '../../workspace/paths.ts'
import { withScratch } from '../../workspace/staging.ts'
import { Field, fileError } from '../formats/field.ts'
import { plain, readFrontMatter, splitFrontMatter } from '../formats/markdown-agent.ts'
import { checkSize, type DroppedFile, unreadable } from '../import/drop.ts'

const SKILL_FILE = /(^|\/)skill\.md$/i
const HIDDEN = /(^|\/)(\.|__MACOSX\/)/
const NAME_LIMIT = 64
const ONLY_PLAYBOOKS = "Choose only the playbook's own folder."

export interface Found {
  playbooks: WholePlaybook[]
  leftOut: string[]
}

interface Listing {
  files: DroppedFile[]
  /** The names of what is neither a file nor a folder. */
  links: string[]
}

export function readPlaybooks(home: string, paths: string[]): Promise<Found> {
  return withScratch(home, async (scratch) => {
    const listings: Listing[] = []
    for (const [index, path] of paths.entries()) listings.push(await list(resolve(path), join(scratch, String(index))))
    assertFits(listings.flatMap(({ files }) => files))
    const found: Found = { playbooks: [], leftOut: [] }
    for (const listing of listings) await gather(listing, found)
    if (found.playbooks.length > 0) return found
    throw new MusterError(
      'not_found',
      `No playbook was found in ${paths.map((path) => basename(resolve(path))).join(', ')}.`,
      'A playbook is a folder with a SKILL.md file. Links inside a folder are not followed.',
    )
  })
}

/** A SKILL.md that is chosen by itself comes without its neighbours, which may be all of Downloads. */
async function list(path: string, scratch: string): Promise<Listing> {
  const name = basename(path)
  const stats = await stat(path).catch((error: unknown) => Promise.reject(unreadable(path, error)))
  const isArchive = stats.isFile() && /\.(zip|skill)$/i.test(name)
  if (!stats.isDirectory() && !isArchive)
    return { files: stats.isFile() ? [{ path, name, chosen: true, bytes: stats.size }] : [], links: [] }
  if (isArchive) {
    assertFits([{ bytes: stats.size }])
    await unpackArchive(path, name, scratch)
  }
  const [folder, prefix] = isArchive ? [scratch, `${basename(name, extname(name))}/`] : [path, `${name}/`]
  const links: string[] = []
  const entries = await walk(folder, prefix, { limit: PLAYBOOK_LIMITS.files, onOther: (link) => links.push(link) })
  const files = entries.map(({ path: name, bytes }) => ({
    path: join(folder, name.slice(prefix.length)),
    name,
    chosen: false,
    bytes,
  }))
  return { files, links }
}

function assertFits(files: { bytes: number }[]): void {
  const { files: most, megabytes } = PLAYBOOK_LIMITS
  if (files.length > most)
    throw new MusterError('limit', `This drop holds more than ${count(most, 'file')}.`, ONLY_PLAYBOOKS)
  if (files.reduce((sum, { bytes }) => sum + bytes, 0) > megabytes * 1024 * 1024)
    throw new MusterError('limit', `This drop is larger than ${megabytes} MB.`, ONLY_PLAYBOOKS)
}

async function gather({ files, links }: Listing, { playbooks, leftOut }: Found): Promise<void> {
  const leave = (what: string, names: string[]): unknown =>
    names.length > 0 && leftOut.push(`${what}: ${clip(oneLine(names.join(', ')), 300)}.`)
  leave('Links, which are not followed', links)
  const folderOf = ({ name }: DroppedFile): string => name.slice(0, name.lastIndexOf('/') + 1)
  const skills = files.filter(({ name }) => SKILL_FILE.test(name))
  // A SKILL.md below another one is one of that playbook's files, such as an example.
  const isInner = (skill: DroppedFile): boolean =>
    skills.some((outer) => folderOf(outer) !== folderOf(skill) && skill.name.startsWith(folderOf(outer)))
  for (const skill of skills.filter((skill) => !isInner(skill))) {
    if (playbooks.length === PLAYBOOK_LIMITS.kept)
      throw new MusterError('limit', `This drop holds more than ${PLAYBOOK_LIMITS.kept} playbooks.`, ONLY_PLAYBOOKS)
    const { asksForTools, ...texts } = await readSkillFile(skill)
    if (playbooks.some(({ name }) => name === texts.name))
      throw new MusterError('invalid', `Two of these playbooks are named ${texts.name}.`, 'Add only one of them.')
    const own = files
      .filter((file) => file !== skill && file.name.startsWith(folderOf(skill)))
      .map((file) => ({ ...file, inside: file.name.slice(folderOf(skill).length) }))
    // Hidden files, such as .env, often hold keys, and agents would send them to a model.
    const hidden = own.filter(({ inside }) => HIDDEN.test(inside))
    const kept: WholePlaybook['files'] = []
    for (const { path, name, inside } of own.filter((file) => !hidden.includes(file))) {
      const content = await readFile(path).catch((error: unknown) => Promise.reject(unreadable(name, error)))
      // A backslash would become a separator, and two files could then share a path.
      kept.push({ path: cleanPath(`./${inside.replaceAll('\\', '_')}`), content })
    }
    playbooks.push({ ...texts, files: kept })
    leave(
      'Hidden files',
      hidden.map(({ name }) => name),
    )
    leave('The field "allowed-tools", since a playbook cannot approve anything', asksForTools ? [texts.name] : [])
  }
}

async function readSkillFile(file: DroppedFile): Promise<Omit<WholePlaybook, 'files'> & { asksForTools: boolean }> {
  checkSize(file)
  const source = { ...file, text: (await readPlainText(file.path, file.name)).replace(/\r\n?/g, '\n') }
  const { head, body: instructions } = splitFrontMatter(source)
  const matter = new Field(source, readFrontMatter(source, head))
  const textOf = (key: string): string => oneLine(plain(matter.at(key)))
  // The name becomes a folder's, so it keeps only letters, digits and hyphens.
  const words = (textOf('name') || posix.basename(posix.dirname(file.name)))
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu)
  const [name, description] = [words?.join('-') ?? '', textOf('description')]
  const refusal = [
    !name && 'The front matter has no "name".',
    name.length > NAME_LIMIT && `The name is over ${count(NAME_LIMIT, 'character')}.`,
    !description && 'The front matter has no "description", by which agents choose a playbook.',
    !instructions && 'No instructions follow the front matter.',
    instructions.length > PLAYBOOK_LIMITS.instructions &&
      `The instructions are over ${count(PLAYBOOK_LIMITS.instructions, 'character')}.`,
  ].find(Boolean)
  if (refusal) throw fileError(source, 1, refusal)
  return {
    name,
    description: clip(description, PLAYBOOK_LIMITS.description),
    instructions,
    asksForTools: matter.has('allowed-tools'),
  }
}
