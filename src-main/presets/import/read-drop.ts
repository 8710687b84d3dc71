import { basename, dirname, sep } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import { NO_TEAM, type Preset, type Reading } from '../../contract/presets.ts'
import { readAutogen } from '../formats/autogen.ts'
import { type CrewFiles, gatherCrews } from '../formats/crewai-files.ts'
import { readCrew } from '../formats/crewai.ts'
import { Field, parseTeamData } from '../formats/field.ts'
import { readMarkdownAgent } from '../formats/markdown-agent.ts'
import type { Omission, Part } from '../formats/part.ts'
import { isTeamFile, readTeamFile, toPart } from '../formats/team-file.ts'
import { checkSize, type DroppedFile, listDrop, readSource, type SourceFile } from './drop.ts'
import { inWords } from './in-words.ts'
import { mergeParts } from './merge.ts'

const TEAM_FORMAT = /\.(ya?ml|jsonc?|md)$/i
const CREW_CODE = /crew\.py$/i
/** A broken file in a folder stops the drop if its name or its text shows that it is part of the team. */
const TEAM_NAME = /[/_.-](agents?|tasks|crew|team)\.\w+$|\/agents\/[^/]+$/i
const TEAM_TEXT = /\b(backstory|expected_output|participants|systemPrompt)"?\s*:|^---\s*\nname:/
/** A team's data holds one of these. Parsing the lock files and API descriptions beside it would take seconds. */
const TEAM_FIELD = /\b(backstory|goal|expected_output|agents?|participants|component_type)["']?\s*:/
/** Folders that say what kind of files they hold, and not whose they are. */
const PLAIN_FOLDER = /^(config|src|agents|chatmodes|\.claude|\.github)$/i

interface Found {
  parts: Part[]
  presets: Preset[]
  /** Parsed files that may be pieces of a crew. */
  data: Field[]
  code: SourceFile[]
  skipped: DroppedFile[]
  broken: MusterError[]
}

/** Reads files and folders as one team. Files are told by what they hold, and nothing in them is run. */
export async function readDrop(paths: string[]): Promise<Reading> {
  const files = await listDrop(paths)
  const { parts, presets, data, code, skipped, broken } = await sortFiles(files)
  const { crews, rest } = gatherCrews(data)
  const unused = [...skipped, ...rest.map(({ file }) => file)]
  const omissions: Omission[] = [
    ...code.map(({ name }) => ({
      what: 'Python code, which is only searched for plain settings of agents and tasks',
      items: [name],
    })),
    ...unused.map(({ name }) => ({
      what: 'Files that describe no agent or task of this team',
      items: [basename(name)],
    })),
  ]
  const all = [...presets.map(toPart), ...crews.map((crew) => readCrew(crew, codeFor(crew, code))), ...parts]
  if (all.length === 0) throw broken[0] ?? nothingFound(paths)

  const reading = mergeParts(
    all,
    nameOf(files.filter((file) => !unused.some(({ path }) => path === file.path))),
    omissions,
  )
  // A preset by itself comes back exactly as it was exported.
  return all.length === 1 && presets[0] ? { ...reading, preset: presets[0] } : reading
}

async function sortFiles(files: DroppedFile[]): Promise<Found> {
  const isWanted = ({ name }: DroppedFile): boolean => TEAM_FORMAT.test(name) || CREW_CODE.test(name)
  const wanted = files.filter(isWanted)
  wanted.forEach(checkSize)
  const skipped = files.filter((file) => !isWanted(file))
  const found: Found = { parts: [], presets: [], data: [], code: [], skipped, broken: [] }
  const sources = await Promise.all(
    wanted.map((file) => readSource(file).catch((fault: unknown) => ({ ...file, text: '', fault }))),
  )
  for (const file of sources) {
    try {
      if ('fault' in file) throw file.fault
      sortFile(file, found)
    } catch (error) {
      const matters = file.chosen || TEAM_NAME.test(file.name) || TEAM_TEXT.test(file.text)
      if (matters || !(error instanceof MusterError) || error.code === 'limit') throw error
      found.broken.push(error)
      found.skipped.push(file)
    }
  }
  return found
}

function sortFile(file: SourceFile, found: Found): void {
  if (CREW_CODE.test(file.name)) return void found.code.push(file)
  if (/\.md$/i.test(file.name)) {
    const agent = readMarkdownAgent(file)
    if (agent) found.parts.push(agent)
    else found.skipped.push(file)
    return
  }
  if (!file.chosen && !TEAM_NAME.test(file.name) && !TEAM_FIELD.test(file.text)) return void found.skipped.push(file)
  const root = new Field(file, parseTeamData(file))
  const autogen = readAutogen(root)
  if (autogen) found.parts.push(autogen)
  else if (isTeamFile(root)) found.presets.push(readTeamFile(root))
  else found.data.push(root)
}

/** A classic crew's code lies beside its `config` folder. */
function codeFor({ agents }: CrewFiles, code: SourceFile[]): string {
  const folder = dirname(agents[0]?.[1].file.path ?? '')
  return code.find(({ path }) => [folder, dirname(folder)].includes(dirname(path)))?.text ?? ''
}

/** The nearest folder with a name of its own that holds all the files. */
function nameOf(files: DroppedFile[]): string {
  const [first = [], ...others] = files.map(({ path }) => dirname(path).split(sep))
  const differs = first.findIndex((folder, depth) => others.some((other) => other[depth] !== folder))
  const folder = first.slice(0, differs < 0 ? undefined : differs).findLast((name) => !PLAIN_FOLDER.test(name))
  // A browser's uploads lie in numbered folders.
  return folder && /\p{L}/u.test(folder) ? inWords(folder) : 'Imported team'
}

function nothingFound(paths: string[]): MusterError {
  const where = paths.length === 1 ? basename(paths[0] ?? '') : `these ${paths.length} files`
  return new MusterError(
    'invalid',
    `${NO_TEAM} in ${where}.`,
    'Muster reads .team.json, CrewAI agents and tasks, Claude Code and Copilot agents with front matter, and AutoGen Studio teams.',
  )
}
