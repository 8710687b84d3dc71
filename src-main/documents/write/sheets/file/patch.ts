// A part of the user's is changed as text, so that all that Muster does not know of stays as it is.

/** Matches a whole element that holds none of its own name. The groups are its attributes and its content. */
export function elementPattern(name: string, flags = ''): RegExp {
  return new RegExp(
    String.raw`<(?:\w+:)?${name}((?:\s+[\w:]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*(?:/>|>([^]*?)</(?:\w+:)?${name}>)`,
    flags,
  )
}

/** Gives new markup the prefix that the part uses for its own elements. */
export function inPrefixOf(part: string, markup: string): string {
  const prefix = /<(\w+:)?\w+[\s>]/.exec(part.slice(0, 1000))?.[1]
  return prefix ? markup.replaceAll(/<\/?/g, `$&${prefix}`) : markup
}

export const attributeIn = (attributes: string, name: string): string | undefined =>
  new RegExp(String.raw`\s${name}\s*=\s*(["'])(.*?)\1`).exec(attributes)?.[2]

export function withAttribute(attributes: string, name: string, value: string | number | undefined): string {
  const others = attributes.replace(new RegExp(String.raw`\s${name}\s*=\s*(["']).*?\1`), '')
  return value === undefined ? others : `${others} ${name}="${value}"`
}

/** Changes a child of the part's root, or makes it at its place in `order`. `change` gives its attributes and new content. */
export function changeChild(
  part: string,
  order: string[],
  name: string,
  change: (attributes: string) => [attributes: string, added: string],
): string {
  const found = elementPattern(name).exec(part)
  const later = new RegExp(
    String.raw`<(?:\w+:)?(?:${order.slice(order.indexOf(name) + 1).join('|')})[\s/>]|</[\w:]+>\s*$`,
  )
  const start = found?.index ?? part.search(later)
  const [attributes, added] = change(found?.[1] ?? '')
  const element =
    inPrefixOf(part, `<${name}${attributes}>`) + (found?.[2] ?? '') + inPrefixOf(part, `${added}</${name}>`)
  return part.slice(0, start) + element + part.slice(start + (found?.[0].length ?? 0))
}

export function appendTo(part: string, order: string[], list: string, items: string, total?: number): string {
  return items
    ? changeChild(part, order, list, (attributes) => [withAttribute(attributes, 'count', total), items])
    : part
}
