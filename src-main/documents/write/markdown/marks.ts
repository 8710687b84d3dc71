// What the dialect adds to Markdown is taken out before the parser runs, which would read `a_1 * b_2` as emphasis and a
// row of underscores as a rule. Each piece leaves its number between two control characters, which no source holds.
import type { Inline } from './blocks.ts'

const CODE = [
  String.raw`^[ \t>]*(?<fence>\`{3,}(?=[^\`\n]*$)|~{3,})[^]*?(?:^[ \t>]*\k<fence>[\`~]*[ \t]*$|(?![^]))`,
  String.raw`(?<!\`)(?<ticks>\`+)[^\`\n]+\k<ticks>`,
]
const LINE = String.raw`^(?<indent>[ \t>]*)(?<line>:{3,}.*|\\newpage|\\pagebreak|<!-- ?page ?-?break ?-->|\[toc\]|\[lines: ?\d+\])[ \t]*$`
const INLINE = [
  String.raw`\$\$(?<display>(?:[^$\n]|\\\$|\n(?!\n)){1,4000}?)\$\$`,
  // The signs hug an equation, and no letter or digit touches them from outside, so "$5 to $10" is money.
  String.raw`(?<![\w$])\$(?<math>(?![\s.,/)|]|[\d.,]+[kmb]?\s?(?:[|*/]|[a-z]{2}))(?:\\.|[^$\n\\\`|]){1,400}?)(?<![\s(/–-])\$(?![\w$])`,
  String.raw`\\\((?<bracketed>.{1,400}?)\\\)`,
  String.raw`(?<blank>(?:\\?_){4,}|(?<![^\s(/])___(?![^\s)/.,]))`,
  String.raw`(?<![^\s|>*])(?<tick>\[[ x]\](?![([:])|[☐☑☒])`,
  String.raw`(?:(?<![ \t])[ \t]+)?(?<push>\\hfill)\b[ \t]*`,
  String.raw`(?<![ \t])[ \t]+\[lines: ?(?<lines>\d+)\][ \t]*$`,
]
/** Signs that belong to a formula, a name or a path, and that Markdown would take for emphasis or an escape. */
const LITERAL = [
  String.raw`(?<=[a-z\d)%])\*(?=[a-z\d($])|(?<=[a-z\d)])\*\*(?=\d)`,
  String.raw`(?<![a-z\d\\])__[a-z]\w{0,60}__`,
  String.raw`\*\*/\*(?!\*)|(?<=[\s/|(])\*(?=\.\w|/)`,
  String.raw`(?:\b[a-z]:|(?<![^\s|])\\\\[\w.-]+)\\[^\s|*]+|(?<!\d)\\\.`,
]
const MARKS = new RegExp(
  [...CODE, LINE, ...INLINE, `(?<literal>${LITERAL.join('|')})`, String.raw`\\[$\\[]`].join('|'),
  'gim',
)
// oxlint-disable-next-line no-control-regex
const PLACE = /\x01(\d+)\x02/g

interface Mark {
  source: string
  span?: Inline
  /** An equation that stands on a line of its own. */
  display?: boolean
  /** A whole line that is a command, such as `::: columns`. */
  line?: string
}

export interface Marks {
  /** The text with a place holder for each mark. */
  hide: (markdown: string) => string
  /** Text and marks, in their order. */
  split: (text: string) => (string | Mark)[]
  /** The text, cut before and after each place holder. */
  isolate: (text: string) => string[]
  /** The text as it was written. */
  restore: (text: string) => string
}

export function createMarks(): Marks {
  const marks: Mark[] = []
  const place = (mark: Mark): string => `\x01${marks.push(mark) - 1}\x02`

  function replace(source: string, groups: Record<string, string | undefined>): string {
    const { indent, line, display, math, bracketed, blank, tick, push, lines, literal } = groups
    // A comment ends the paragraph, table or list item above it without an empty line.
    if (line) return `${indent}<!--${place({ source: line, line: line.trim() })}-->`
    if (lines) return place({ source, line: source.trim() })
    const tex = (display ?? math ?? bracketed)?.trim()
    if (tex) return place({ source, span: { text: source, math: tex }, display: display !== undefined })
    if (blank) return place({ source, span: { text: blank.replaceAll('\\', ''), blank: true } })
    if (push) return place({ source, span: { text: ' ', push: true } })
    if (literal) return place({ source })
    if (!tick) return source
    const ticked = !/[ ☐]/.test(tick)
    return place({ source, span: { text: ticked ? '☑' : '☐', tick: ticked } })
  }

  return {
    hide: (markdown) => markdown.replaceAll(MARKS, (source, ...rest) => replace(source, rest.at(-1))),
    split: (text) => text.split(PLACE).map((part, index) => (index % 2 ? (marks[Number(part)] ?? '') : part)),
    // oxlint-disable-next-line no-control-regex
    isolate: (text) => text.split(/(\x01\d+\x02)/),
    restore: (text) => text.replaceAll(PLACE, (_, index: string) => marks[Number(index)]?.source ?? ''),
  }
}
