// Which files the next run of a job gets, and how they reach its folder.
import { existsSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { basename, dirname, join, posix, resolve } from 'node:path'
import type { AgainRequest, InputChange } from '../../contract/again.ts'
import { MusterError } from '../../contract/errors.ts'
import { extensionOf } from '../../documents/formats.ts'
import type { SignalTables } from '../../signals/tables.ts'
import { fromJson, queryBuilder } from '../../store/query.ts'
import { contains } from '../../workspace/paths.ts'
import { removeTree } from '../../workspace/removal.ts'
import type { Attached } from '../../workspace/types.ts'
import { isLastRun } from '../format/expand.ts'
import type { PlanServices } from '../services.ts'
import { loadGraph } from '../tasks.ts'

type InputRequest = Pick<AgainRequest, 'attachments' | 'add' | 'replace' | 'remove'>

/** An input of the earlier run, or an added one. Whether a kept one has changed is known only once it is copied. */
export interface Input extends InputChange {
  /** Where a kept input once came from, which may be there again next time. */
  original?: string
}

export interface CopiedInputs {
  attached: Attached[]
  /** The new path of each input that is now called something else. */
  moved: Map<string, string>
}

const topOf = (path: string): string => path.split('/', 2).join('/')
const isFolder = (file: string): boolean => statSync(file, { throwIfNoEntry: false })?.isDirectory() ?? false
const nameOf = (path: string): string => basename(path).normalize().toLowerCase()

/** A name without its numbers and months, which is the same for this week's file and last week's. */
export const patternOf = (path: string): string =>
  nameOf(path)
    .replaceAll(
      /(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])/g,
      '',
    )
    .replaceAll(/[\d\s()_-]+/g, '')

/** What people handed in belongs to their run. The next run asks them again, and their new files keep their names. */
function handedIn({ store }: PlanServices, projectId: string): Set<string> {
  const steps = queryBuilder<SignalTables>().selectFrom('signals').select('answer').where('projectId', '=', projectId)
  return new Set([
    ...store.all(steps.where('kind', '=', 'task')).flatMap(({ answer }) => fromJson(answer)?.files ?? []),
    ...loadGraph(store, projectId).flatMap(({ handover }) => fromJson(handover)?.handedIn ?? []),
  ])
}

/** The user's own inputs, each kept. A file that they put into the folder by hand is one too. */
async function keptInputs(services: PlanServices, projectId: string): Promise<Input[]> {
  const { workspace } = services
  const originals = new Map(workspace.attached(projectId).map(({ path, original }) => [path, original]))
  const present = (await workspace.list(projectId, 'inputs')).map(({ path }) => topOf(path))
  const ofPeople = handedIn(services, projectId)
  return [...new Set([...present, ...originals.keys()])].flatMap((path): Input[] => {
    const original = originals.get(path) ?? ''
    const from = existsSync(original) ? original : null
    const isInput = !isLastRun(path) && !ofPeople.has(path) && (from !== null || present.includes(path))
    return isInput ? [{ path, change: 'same', from, original }] : []
  })
}

/** Decides what the user's request does to each input. */
export async function chooseInputs(services: PlanServices, projectId: string, request: InputRequest): Promise<Input[]> {
  const { workspace } = services
  const kept = await keptInputs(services, projectId)
  const inputs = new Map(kept.map((input) => [input.path, input]))
  const files = (await workspace.list(projectId, 'inputs')).map(({ path }) => path)
  const all = [...new Set([...inputs.keys(), ...files.filter((path) => inputs.has(topOf(path)))])]

  function known(given: string): string {
    const path = posix.join('inputs', given.replaceAll('\\', '/').replace(/^(\.\/)?inputs\/|\/$/g, ''))
    if (all.includes(path)) return path
    const names = kept.slice(0, 10).map((input) => posix.basename(input.path))
    const next = names.length > 0 ? `Its inputs are ${names.join(', ')}.` : 'It has no inputs.'
    throw new MusterError('not_found', `This project has no input ${given}.`, next)
  }
  const replace = (path: string, from: string): unknown => inputs.set(path, { path, change: 'replaced', from })
  for (const path of request.remove.map(known)) inputs.set(path, { path, change: 'removed', from: null })
  for (const [path, from] of Object.entries(request.replace)) replace(known(path), resolve(from))

  const isKept = (path: string): boolean =>
    [path, topOf(path)].every((at) => (inputs.get(at)?.change ?? 'same') === 'same')
  const isReadAnyway = (file: string): boolean =>
    kept.some(({ path, from }) => from !== null && isKept(path) && contains(from, file) && existsSync(file))
  const offered = new Set(request.attachments.map((file) => resolve(file)))
  const left = new Set([...offered, ...request.add.map((file) => resolve(file))].filter((file) => !isReadAnyway(file)))
  const root = workspace.folder(projectId)
  const kindOf = (file: string): string => (isFolder(file) || extensionOf(file) === '.zip' ? '/' : extensionOf(file))
  const doubts = new Map<string, string[]>()

  // The likenesses go from the strongest to the weakest. Only a pair that has no rival on either side counts.
  const likenesses = [
    { of: nameOf, among: [...inputs.keys()], forAll: true },
    { of: nameOf, among: all },
    { of: patternOf, among: [...inputs.keys()] },
    { of: kindOf, among: [...inputs.keys()] },
  ]
  for (const { of, among, forAll } of likenesses) {
    const olds = Map.groupBy(among.filter(isKept), (path) => of(join(root, path)))
    const candidates = [...left].filter((file) => forAll || (offered.has(file) && !doubts.has(file)))
    for (const [likeness, news] of Map.groupBy(candidates, of)) {
      const [path, rival] = olds.get(likeness) ?? []
      const [file = '', another] = news
      if (path && !rival && !another) {
        replace(path, file)
        left.delete(file)
      } else if (path && !forAll) for (const unclear of news) doubts.set(unclear, olds.get(likeness) ?? [])
    }
  }
  const added = Array.from(left, (from): Input => ({
    path: `inputs/${basename(from)}`,
    change: 'added',
    from,
    mayReplace: doubts.get(from),
  }))
  return [...inputs.values(), ...added].map((input) => ({
    ...input,
    isFolder: isFolder(input.from ?? join(root, input.path)),
  }))
}

/** Copies the inputs to the folder of a project that has no row yet. */
export async function copyInputs(
  { workspace }: PlanServices,
  { fromId, toId, localOnly }: { fromId: string; toId: string; localOnly: boolean },
  inputs: Input[],
): Promise<CopiedInputs> {
  const [earlier, root] = [workspace.folder(fromId), workspace.folder(toId)]
  const sourceOf = ({ path, from }: Input): string => resolve(from ?? join(earlier, path))
  const { tops = [], inner = [] } = Object.groupBy(inputs, ({ path }) => (path === topOf(path) ? 'tops' : 'inner'))
  const wanted = tops.filter(({ change }) => change !== 'removed')
  // The kept inputs come first, and among them those that had to take no number, so that each gets its name again.
  const claim = (input: Input): number =>
    Number(input.change === 'same') * 2 + Number(nameOf(sourceOf(input)) === nameOf(input.path))
  const ordered = wanted.toSorted((a, b) => claim(b) - claim(a))
  const copies = await workspace.attach(toId, ordered.map(sourceOf), localOnly)
  const bySource = new Map(copies.map((copy) => [copy.original, copy]))
  const moved = new Map<string, string>()
  const byPath = new Map<string, Attached>()
  for (const input of ordered) {
    const copy = bySource.get(sourceOf(input))
    if (!copy || input.change === 'added') continue
    if (input.from === null) Object.assign(copy, { original: input.original ?? '', isLocal: false })
    if (copy.path !== input.path) moved.set(input.path, copy.path)
    byPath.set(input.path, copy)
  }

  for (const { path, from } of inner) {
    const folder = byPath.get(topOf(path))
    if (!folder) continue
    const old = folder.path + path.slice(topOf(path).length)
    await removeTree(join(root, old))
    // Reading the folder's original again would undo this change.
    folder.original = ''
    const [copy] = await workspace.attach(toId, from === null ? [] : [from], localOnly)
    if (!copy) continue
    folder.isLocal ||= copy.isLocal
    const named = posix.join(posix.dirname(old), basename(copy.original))
    const to = existsSync(join(root, named)) ? old : named
    mkdirSync(dirname(join(root, to)), { recursive: true })
    renameSync(join(root, copy.path), join(root, to))
    if (to !== path) moved.set(path, to)
  }
  return { attached: copies, moved }
}
