import { z } from 'zod'
import { color, fontName, PAPERS } from '../../../contract/look.ts'

const text = z.string().max(1000)
const flag = z.stringbool()
const oneOf = <const Names extends readonly string[]>(names: Names): z.ZodType<Names[number]> =>
  z.string().toLowerCase().pipe(z.enum(names))

const frontMatter = z
  .object({
    title: text,
    subtitle: text,
    author: text,
    date: text,
    /** A small line above the title, such as "Memo". */
    label: text,
    header: text,
    footer: text,
    lang: z.string().regex(/^[a-z]{2,3}(?:-[a-z]{2})?$/i, 'it must be a code such as en-GB'),
    paper: oneOf(PAPERS),
    orientation: oneOf(['portrait', 'landscape']),
    margins: oneOf(['narrow', 'normal', 'wide']),
    fontsize: z.string().transform(Number.parseFloat).pipe(z.number().min(8).max(24)),
    toc: flag,
    cover: flag,
    banner: flag,
    accent: color,
    font: fontName,
    headingfont: fontName,
    logo: text,
    template: text,
  })
  .partial()
export type FrontMatter = z.infer<typeof frontMatter>

const KEYS = Object.keys(frontMatter.shape)
const SYNONYMS: Record<string, string> = { papersize: 'paper', language: 'lang', color: 'accent', colour: 'accent' }
const BLOCK = /^\s*---[ \t]*\n((?:[\w-]+:.*\n|[ \t-][ \t].*\n|[ \t]*\n)+?)---[ \t]*(?:\n|$)/

/** Reads `key: value` lines, and not YAML, in which a title with a colon is an error and `#1b3563` a comment. */
export function splitFrontMatter(markdown: string): { meta: FrontMatter; body: string; remarks: string[] } {
  const [block = '', lines = ''] = BLOCK.exec(markdown) ?? []
  const entries = Array.from(lines.matchAll(/^([\w-]+):(.*(?:\n[ \t-].*)*)/gm), ([, name = '', value = '']) => {
    const key = name.toLowerCase().replaceAll(/[-_]/g, '')
    return { name, key: Object.hasOwn(SYNONYMS, key) ? (SYNONYMS[key] ?? key) : key, value: unquote(value) }
  })
  // Without one known key, this is text between two rules.
  if (!entries.some(({ key }) => KEYS.includes(key))) return { meta: {}, body: markdown, remarks: [] }
  const meta: FrontMatter = {}
  const remarks: string[] = []
  for (const { name, key, value } of entries) {
    const { data, error } = frontMatter.safeParse({ [key]: value })
    Object.assign(meta, data)
    const cause = KEYS.includes(key) ? error?.issues[0]?.message : `the keys are ${KEYS.join(', ')}`
    if (cause) remarks.push(`"${name}" in the front matter was left out: ${cause}.`)
  }
  return { meta, body: markdown.slice(block.length), remarks }
}

function unquote(value: string): string {
  return value
    .replace(/^\s*[|>]-?\s*\n/, '')
    .split('\n')
    .map((line) => line.replace(/^\s*- /, '').trim())
    .map((line) => line.replace(/^(["'])(.*)\1(?:\s+#.*)?$/, '$2').replaceAll('\\"', '"'))
    .join('\n')
    .trim()
}
