import type { DocumentText, Part } from '../types.ts'

/** Joins pages or sheets, each under the mark that citations refer to. */
export function joinParts(kind: Part['kind'], bodies: { name: string; text: string }[]): DocumentText {
  const parts: Part[] = []
  let text = ''
  for (const body of bodies) {
    parts.push({ kind, name: body.name, start: text.length })
    text += `[${kind === 'page' ? 'Page' : 'Sheet'} ${body.name}]\n${body.text}\n\n`
  }
  return { text, parts }
}
