import type { TaskSummary } from '../../../src-main/contract/plans.ts'

type Links = ReadonlyMap<string, readonly string[]>

/** Which task follows which. It outlives changes of status and text, so those never cause a layout. */
export interface Structure {
  /** In the plan's order. */
  keys: readonly string[]
  parents: Links
  children: Links
}

type Linked = Pick<TaskSummary, 'key' | 'dependsOn'>

export function toStructure(tasks: readonly Linked[]): Structure {
  const children = new Map(tasks.map(({ key }) => [key, [] as string[]]))
  // An event can name a dependency before the list that holds it has arrived.
  const parents = new Map(tasks.map(({ key, dependsOn }) => [key, dependsOn.filter((other) => children.has(other))]))
  for (const [key, others] of parents) for (const other of others) children.get(other)?.push(key)
  return { keys: [...parents.keys()], parents, children }
}

export function sameKeys(a: readonly string[], b: readonly string[] | undefined): boolean {
  return a.length === b?.length && a.every((key, index) => key === b[index])
}

export function sameStructure(a: Structure, b: Structure): boolean {
  return sameKeys(a.keys, b.keys) && [...a.parents].every(([key, others]) => sameKeys(others, b.parents.get(key)))
}

/** `key` and all that `links` lead to from it. */
export function reach(links: Links, key: string): Set<string> {
  const found = new Set([key])
  for (const next of found) for (const other of links.get(next) ?? []) found.add(other)
  return found
}

/** Each task's column: the length of the longest chain that leads to it. */
export function depths({ keys, parents, children }: Structure): Map<string, number> {
  const depth = new Map(keys.map((key) => [key, 0]))
  const waiting = new Map(keys.map((key) => [key, parents.get(key)?.length ?? 0]))
  const queue = keys.filter((key) => waiting.get(key) === 0)
  for (const key of queue) {
    for (const child of children.get(key) ?? []) {
      const left = (waiting.get(child) ?? 0) - 1
      waiting.set(child, left)
      if (left > 0) continue
      // The queue goes column by column, so the last parent to arrive is the deepest.
      depth.set(child, (depth.get(key) ?? 0) + 1)
      queue.push(child)
    }
  }
  return depth
}
