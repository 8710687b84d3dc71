// Which inputs of the last run give way to the files that have arrived in a watched folder.
import { basename, dirname } from 'node:path'
import { MusterError } from '../contract/errors.ts'
import { extensionOf } from '../documents/formats.ts'
import { patternOf } from '../plans/again/inputs.ts'

/** An input of the last run. */
export interface Place {
  path: string
  original: string
  /** The files in it, if it is a folder. */
  files?: string[]
  /** A task runs for each of its files. */
  isBatch: boolean
  /** A task or the brief names it, so the run cannot do without it. */
  isNamed: boolean
}

export interface Swap {
  /** The files that take each input's place. Only a folder gets more than one. */
  replace: Map<Place, string[]>
  add: string[]
  remove: Place[]
}

const byName = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true })

/** An arrival that the swap leaves out waits for a run of its own, so that no file is attached and then overlooked. */
export function swapIn(places: Place[], arrived: string[], watched: string): Swap {
  const swap: Swap = { replace: new Map(), add: [], remove: [] }
  const { batch = [], single = [] } = Object.groupBy(places, ({ isBatch }) => (isBatch ? 'batch' : 'single'))
  const alike = Map.groupBy(
    single.filter(({ isNamed, files }) => isNamed && !files),
    ({ path }) => patternOf(path),
  )
  function pair(olds: Place[], news: string[]): void {
    const files = news.slice(0, olds.length).sort(byName)
    const inOrder = olds.toSorted((a, b) => byName(a.path, b.path))
    for (const [index, place] of inOrder.entries()) swap.replace.set(place, files.slice(index, index + 1))
  }

  const rest: string[] = []
  for (const [pattern, news] of Map.groupBy(arrived, patternOf)) {
    const olds = alike.get(pattern) ?? []
    const namesakes = olds.filter(({ path }) => news.some((file) => basename(file) === basename(path)))
    if (olds.length > 0 && news.length >= olds.length) pair(olds, news)
    else if (namesakes.length === news.length) pair(namesakes, news)
    else rest.push(...news)
  }
  const [stranger] = rest
  if (stranger === undefined) return swap

  const free = single.filter((place) => !swap.replace.has(place))
  const kinds = new Set(rest.map(extensionOf))
  const ofKind = free.filter(({ path, files = [path] }) => files.some((file) => kinds.has(extensionOf(file))))
  const cameThisWay = free.filter(({ original }) => dirname(original) === watched)
  const likely = [
    batch,
    cameThisWay.filter((place) => ofKind.includes(place)),
    cameThisWay,
    free.filter(({ path }) => rest.some((file) => patternOf(file) === patternOf(path))),
    ofKind,
    places.length === 1 ? free : [],
  ].find((some) => some.length > 0)
  const [first, second] = likely ?? []
  if (!likely || !first) return { ...swap, add: rest }

  const areOneLot =
    likely.every(({ isNamed, isBatch, files }) => !files && (isBatch || !isNamed)) &&
    likely.every((one) => one.isBatch || cameThisWay.includes(one) || patternOf(one.path) === patternOf(first.path))
  if (areOneLot) return { ...swap, add: rest, remove: likely }
  if (second) {
    throw new MusterError(
      'conflict',
      `It is unclear whether ${basename(stranger)} replaces ${basename(first.path)} or ${basename(second.path)}.`,
      'Name it like the file that it replaces, or take it out of the watched folder.',
    )
  }
  swap.replace.set(first, first.files ? rest : [stranger])
  return swap
}
