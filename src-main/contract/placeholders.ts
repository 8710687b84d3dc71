import { slug } from './format.ts'

/**
 * Replaces each `{name}` with its value, and each `{name.slug}` with that value as it would stand in a file's name.
 * It takes one pass, so a value is never itself read for placeholders. Braces that name nothing are plain text.
 */
export function fill(text: string, values: ReadonlyMap<string, string>): string {
  return text.replaceAll(/\{([^{}]+)\}/g, (whole, name: string) => {
    const toSlug = values.get(name.replace(/\.slug$/, ''))
    return values.get(name) ?? (toSlug === undefined ? whole : slug(toSlug))
  })
}
