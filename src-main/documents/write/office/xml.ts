/** Markup that is already escaped. Plain strings are always text. */
export interface Xml {
  readonly markup: string
}

export type Content = Xml | string | number | false | null | undefined | Content[]

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' }
// oxlint-disable-next-line no-control-regex -- XML forbids these, and Office refuses a file that holds one.
const SPECIAL = /[&<>"\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g

const compacted = new WeakMap<TemplateStringsArray, string[]>()

/** Escapes each string that is put in, and joins lists. Line breaks and indentation in the template are dropped. */
export function xml(template: TemplateStringsArray, ...values: Content[]): Xml {
  let pieces = compacted.get(template)
  if (!pieces) compacted.set(template, (pieces = template.map((piece) => piece.replaceAll(/\n\s*/g, ''))))
  return { markup: pieces.reduce((markup, piece, index) => markup + write(values[index - 1]) + piece) }
}

function write(content: Content): string {
  if (typeof content === 'string') return content.replaceAll(SPECIAL, (sign) => ENTITIES[sign] ?? '')
  if (typeof content === 'number') return String(content)
  if (Array.isArray(content)) return content.map(write).join('')
  return content ? content.markup : ''
}

/** Drawings are measured in English Metric Units. */
export const emu = (points: number): number => Math.round(points * 12_700)
