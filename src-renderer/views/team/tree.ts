/** Depth first, each with its depth. One whose parent is not among `items` is a top. */
export function inTreeOrder<Item extends { id: string }>(
  items: readonly Item[],
  parentOf: (item: Item) => string | null,
): { item: Item; depth: number }[] {
  const below = new Map(items.map(({ id }): [string | null, Item[]] => [id, []]))
  const tops: Item[] = []
  for (const item of items) (below.get(parentOf(item)) ?? tops).push(item)
  const walk = (level: Item[], depth: number): { item: Item; depth: number }[] =>
    level.flatMap((item) => [{ item, depth }, ...walk(below.get(item.id) ?? [], depth + 1)])
  return walk(tops, 0)
}

/** The items that `id` could be put under: all but itself and those below it. */
export function parentOptions<Item extends { id: string; name: string }>(
  items: readonly Item[],
  parentOf: (item: Item) => string | null,
  id: string | undefined,
): { value: string; label: string }[] {
  // As its own parent it is never reached from a top.
  const reached = inTreeOrder(items, (item) => (item.id === id ? id : parentOf(item)))
  return reached.map(({ item }) => ({ value: item.id, label: item.name }))
}
