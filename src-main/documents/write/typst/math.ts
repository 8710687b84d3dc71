import { type MathWriter, writeEquation } from '../equation.ts'

const escape = (text: string): string =>
  Array.from(text, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`).join('')
const ENCLOSURES = { top: 'overline', bottom: 'underline', strike: 'cancel' }

const TYPST: MathWriter<string> = {
  symbols(text, kind) {
    if (!text) return ''
    if (text === '\u2009') return '#h(0.17em);'
    return kind === 'variable' ? Array.from(text, escape).join('') : `upright("${escape(text)}")`
  },
  row: (items) => items.join('') || '""',
  fraction: (over, under, hasBar) => (hasBar ? `frac(${over}, ${under})` : `vec(delim: #none, ${over}, ${under})`),
  root: (body, index) => (index ? `root(${index}, ${body})` : `sqrt(${body})`),
  scripts: (base, { below, above, limits }) =>
    `attach(${limits ? 'limits' : 'scripts'}(${base})${below ? `, b: ${below}` : ''}${above ? `, t: ${above}` : ''})`,
  accent: (base, mark) => `accent(${base}, "${escape(mark)}")`,
  enclosed: (body, by) =>
    by === 'box'
      ? `#box(stroke: 0.5pt, inset: (x: 3pt), outset: (y: 4pt), $display(${body})$);`
      : `${ENCLOSURES[by]}(${body})`,
  fenced: (open, body, close) => `lr(${escape(open)} ${body} ${escape(close)})`,
  table: (rows, aligned) =>
    aligned
      ? rows.map((cells) => cells.join(' & ')).join(' \\ ')
      : `mat(delim: #none, ${rows.map((cells) => cells.join(', ')).join('; ')})`,
}

/** Every character of the equation is written as an escape, so none of them can act as code. */
export const typstMath = (tex: string): string => writeEquation(tex, TYPST)
