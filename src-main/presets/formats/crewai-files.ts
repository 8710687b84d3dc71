import { basename, dirname } from 'node:path'
import { matchKey } from '../../contract/names.ts'
import type { Field } from './field.ts'
import { assertTeamSize } from './part.ts'

/** An agent or a task under the name that others refer to it by. */
export type Entry = [key: string, definition: Field]

/** One crew, gathered from however many files it is spread over. */
export interface CrewFiles {
  agents: Entry[]
  tasks: Entry[]
  /** The crew's own settings, which only a file with the whole crew has. */
  settings?: Field
}

const isAgent = (entry: Field): boolean => entry.has('backstory') || (entry.has('role') && entry.has('goal'))
const isTask = (entry: Field): boolean =>
  entry.has('expected_output') || (entry.has('description') && (entry.has('agent') || entry.has('context')))
const stemOf = ({ file }: Field): string => basename(file.name).replace(/\.[^.]*$/, '')

/** Files are told by what they hold. One with the usual name counts even when it lacks the telling fields. */
function holds(kind: 'agents' | 'tasks', root: Field): Field | undefined {
  const looksRight = kind === 'agents' ? isAgent : isTask
  const list = [root.at(kind), root].find((candidate) => candidate.children().some(looksRight))
  const named =
    basename(root.file.name)
      .toLowerCase()
      .replace(/\.ya?ml$/, '') === kind
  return list ?? (named && root.isRecord ? root : undefined)
}

function entriesOf(list: Field | undefined, noun: string): Entry[] {
  const keyOf = (entry: Field, index: number): string =>
    list?.isList ? entry.at('name').text() || entry.at('id').text() || `${noun}_${index + 1}` : entry.key
  // An entry that only holds an anchor's shared settings is no agent or task.
  const defines = (entry: Field): boolean =>
    list?.isList ||
    entry.value === null ||
    ['role', 'goal', 'backstory', 'description', 'expected_output', 'agent'].some((key) => entry.has(key))
  return (list?.children() ?? []).filter(defines).map((entry, index) => [keyOf(entry, index), entry])
}

/** Sorts parsed files into crews, and gives back those that belong to none. */
export function gatherCrews(roots: Field[]): { crews: CrewFiles[]; rest: Field[] } {
  const lone = roots.filter(isAgent)
  const manifests = roots.filter(isManifest)
  const crews = manifests.map((manifest) => fromManifest(manifest, roots))
  const used = new Set([...manifests, ...crews.flatMap(({ agents }) => agents.map(([, root]) => root))])

  const pieces: Piece[] = []
  const rest: Field[] = []
  for (const root of roots.filter((candidate) => !used.has(candidate))) {
    const piece = lone.includes(root)
      ? { root, agents: [[stemOf(root), root] satisfies Entry], tasks: [] }
      : toPiece(root)
    const besideManifest = manifests.length > 0 && lone.includes(root)
    if (besideManifest || piece.agents.length + piece.tasks.length === 0) rest.push(root)
    else if (piece.agents.length > 0 && root.has('tasks')) crews.push({ ...piece, settings: root })
    else pieces.push(piece)
  }
  const { paired, left } = pairUp(pieces)
  // Beside a whole crew, a folder often holds an old or a second tasks file.
  const spare =
    crews.length + paired.length > 0 && left.every(({ agents, root }) => agents.length === 0 && !root.file.chosen)
  if (spare) rest.push(...left.map(({ root }) => root))
  else if (left.length > 0) paired.push(join(left))
  return { crews: [...crews, ...paired], rest }
}

function isManifest(root: Field): boolean {
  if (/^crew\.jsonc?$/i.test(basename(root.file.name)) && !holds('agents', root)) return true
  return typeof root.at('agents', 0).value === 'string' && root.at('tasks').children().some(isTask)
}

/** `crew.jsonc` names its agents, each of which is `agents/<name>.jsonc` or `.json`. */
function fromManifest(settings: Field, roots: Field[]): CrewFiles {
  const home = dirname(settings.file.path)
  const distance = ({ file }: Field): number =>
    (dirname(dirname(file.path)) === home ? 0 : 2) + (/\.jsonc$/i.test(file.name) ? 0 : 1)
  const candidates = roots.filter((root) => root !== settings).sort((a, b) => distance(a) - distance(b))

  const references = settings.at('agents').items()
  assertTeamSize(references.length)
  if (references.length === 0) settings.at('agents').refuse('"agents" must list the names of the agents.')
  if (typeof settings.at('manager_agent').value === 'string') references.push(settings.at('manager_agent'))
  const agents = references.map((reference): Entry => {
    const name = reference.text()
    const definition = candidates.find((root) => matchKey(stemOf(root)) === matchKey(name))
    return [
      name,
      definition ?? reference.refuse(`The agent "${name}" needs agents/${name}.jsonc. Choose the crew's whole folder.`),
    ]
  })
  return { agents: [...new Map(agents)], tasks: entriesOf(settings.at('tasks'), 'task'), settings }
}

interface Piece extends CrewFiles {
  root: Field
}

function toPiece(root: Field): Piece {
  return { root, agents: entriesOf(holds('agents', root), 'agent'), tasks: entriesOf(holds('tasks', root), 'task') }
}

const join = (group: Piece[]): CrewFiles => ({
  agents: group.flatMap(({ agents }) => agents),
  tasks: group.flatMap(({ tasks }) => tasks),
})

/** `a_agents.yaml` goes with `a_tasks.yaml` or, failing that, with the tasks in its folder. */
function pairUp(pieces: Piece[]): { paired: CrewFiles[]; left: Piece[] } {
  const folder = ({ root }: Piece): string => dirname(root.file.path)
  const prefix = (piece: Piece): string =>
    `${folder(piece)}/${stemOf(piece.root)
      .toLowerCase()
      .replace(/agents?|tasks?/, '')}`

  const paired: CrewFiles[] = []
  let left = pieces
  for (const place of [prefix, folder]) {
    for (const spot of new Set(left.map(place))) {
      const group = left.filter((piece) => place(piece) === spot)
      const crew = join(group)
      if (crew.agents.length === 0 || crew.tasks.length === 0) continue
      paired.push(crew)
      left = left.filter((piece) => !group.includes(piece))
    }
  }
  return { paired, left }
}
