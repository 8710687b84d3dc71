import { all, child, type Element, valueAt } from './xml.ts'

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
})

/**
 * Word stores no number of a clause or a list item; it counts them as it shows them. Gives the function that does the
 * same, to be called for each numbered paragraph in order. A bullet is `-`.
 */
export function createNumbering(numbering: Element | undefined): (listId: string, level: number) => string {
  const kinds = all(numbering, 'abstractNum')
  const kindsById = new Map(kinds.map((kind) => [kind.attributes.abstractNumId, kind]))
  const lists = new Map(all(numbering, 'num').map((list) => [list.attributes.numId, list]))
  /** Lists of one kind count together, unless one says where it starts. */
  const counters = new Map<Element | undefined, number[]>()
  const begun = new Set<string>()

  return (listId, level) => {
    const list = lists.get(listId)
    const named = kindsById.get(valueAt(list, 'abstractNumId'))
    const style = valueAt(named, 'numStyleLink')
    const kind = style ? kinds.find((one) => valueAt(one, 'styleLink') === style) : named
    const at = (parent: Element | undefined, depth: number): Element | undefined =>
      parent?.children.find(({ attributes }) => attributes.ilvl === String(depth))
    const rules = (depth: number): Element | undefined => child(at(list, depth), 'lvl') ?? at(kind, depth)
    const start = (depth: number): number => Number(valueAt(rules(depth), 'start') ?? 0)

    const counts = (counters.get(kind) ?? []).slice(0, level + 1)
    const restart = begun.has(`${listId} ${level}`) ? undefined : valueAt(at(list, level), 'startOverride')
    begun.add(`${listId} ${level}`)
    for (let depth = 0; depth < level; depth++) counts[depth] ??= start(depth)
    counts[level] = restart ? Number(restart) : (counts[level] ?? start(level) - 1) + 1
    counters.set(kind, counts)

    if (valueAt(rules(level), 'numFmt') === 'bullet') return '-'
    return (valueAt(rules(level), 'lvlText') ?? '').replaceAll(/%(\d)/g, (_, digit) =>
      spell(counts[digit - 1] ?? 1, child(rules(level), 'isLgl') ? 'decimal' : valueAt(rules(digit - 1), 'numFmt')),
    )
  }
}

export function spell(count: number, format = ''): string {
  if (format === 'none') return ''
  if (!/Letter|Roman/.test(format) || !(count > 0 && count < 4000))
    return String(count).padStart(format === 'decimalZero' ? 2 : 1, '0')
  const letters = format.endsWith('Roman')
    ? roman(count)
    : String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26))
  return format.startsWith('upper') ? letters.toUpperCase() : letters
}

function roman(count: number): string {
  const [letters, value = 0] = ROMAN.find(([, worth]) => worth <= count) ?? []
  return letters ? letters + roman(count - value) : ''
}
