import type { Theme } from '../look.ts'

/** A line below a paragraph, `space` away from it. */
export interface Rule {
  color: string
  width: number
  space: number
}

export interface Style {
  font: string
  size: number
  color: string
  before: number
  after: number
  /** As a multiple of single spacing. */
  line: number
  bold?: boolean
  italic?: boolean
  /** Capitals, set a little apart. */
  caps?: boolean
  keep?: boolean
  rule?: Rule
  /** Of a heading, from 1. */
  level?: number
}

export const HEADINGS = ['heading 1', 'heading 2', 'heading 3', 'heading 4', 'heading 5', 'heading 6'] as const

/** As Word names them, so that a template's styles take their place. */
export type StyleName =
  | (typeof HEADINGS)[number]
  | `toc ${1 | 2}`
  | 'Normal'
  | 'Title'
  | 'Subtitle'
  | 'TOC Heading'
  | 'Label'
  | 'Byline'
  | 'List Paragraph'
  | 'Quote'
  | 'Code'
  | 'caption'
  | 'Small'
  | 'Table Text'
  | 'Panel Title'
  | 'Key Figure'
  | 'Field Label'
  | 'header'
  | 'footer'
  | 'footnote text'

/** Every size and space follows the size of the text. Sizes are in whole half points, as Word needs them. */
export function stylesOf(theme: Theme, size: number, isTight = false): Record<StyleName, Style> {
  const { ink, muted, heading } = theme
  const air = (size / 11) * (isTight ? 0.75 : 1)
  const style = (scale: number, before: number, after: number, rest: Partial<Style> = {}): Style => ({
    font: theme.font,
    size: Math.round((2 * scale * size) / 11) / 2,
    color: ink,
    before: before * air,
    after: after * air,
    line: 1,
    ...rest,
  })
  const head = { font: theme.headingFont, bold: true, color: heading, keep: true }
  const line = size < 11 ? 1.04 : 1.08
  return {
    Normal: style(11, 0, 8, { line }),
    Title: style(25, 0, 3, head),
    Subtitle: style(13, 0, 3, { color: muted }),
    Label: style(9, 0, 4, { ...head, caps: true }),
    Byline: style(10, 3, 0, { color: muted }),
    'heading 1': style(14.5, 17, 7, { ...head, level: 1, rule: { color: theme.rule, width: 0.5, space: 2 } }),
    'heading 2': style(12, 11, 3.5, { ...head, level: 2 }),
    'heading 3': style(11, 9, 2.5, { ...head, level: 3, color: ink }),
    'heading 4': style(11, 8, 2, { ...head, level: 4, color: muted }),
    'heading 5': style(10, 8, 2, { ...head, level: 5, color: muted }),
    'heading 6': style(10, 8, 2, { ...head, level: 6, color: muted, italic: true }),
    'List Paragraph': style(11, 0, 3, { line }),
    Quote: style(11, 0, 7, { line, italic: true, color: muted }),
    Code: style(9, 0, 0, { font: 'Courier New' }),
    caption: style(10.5, 13, 4, { bold: true, color: heading }),
    Small: style(9, 0, 10, { color: muted }),
    'Table Text': style(10.5, 0, 0),
    'Panel Title': style(11, 0, 2.5, { bold: true, color: heading }),
    'Key Figure': style(22, 0, 0, { ...head, keep: false }),
    'Field Label': style(9.5, 0, 0),
    'TOC Heading': style(14.5, 12, 4, head),
    'toc 1': style(11, 4, 1.5, { bold: true }),
    'toc 2': style(10.5, 0, 1.5),
    header: style(8.5, 0, 0, { color: muted, size: 8.5 }),
    footer: style(8.5, 0, 0, { color: muted, size: 8.5 }),
    'footnote text': style(8.5, 0, 1.5, { color: muted }),
  }
}
