import { mix } from '../../../../contract/color.ts'
import type { Theme } from '../../look.ts'
import type { Align } from '../../markdown/blocks.ts'
import { isDateFormat } from '../draft/values.ts'
import type { SheetCell, SheetTable } from '../types.ts'
import type { Style } from './styles.ts'

export const SIZE = 11
/** Blue on pale yellow is how models mark what may be changed. */
const INPUT = { color: '#1239b8', fill: '#fffbe3', line: '#e3d69b' }
const WHITE = '#ffffff'
const SIDES = { start: 'left', center: 'center', end: 'right' } as const

const isInput = ({ settings }: SheetCell): boolean => !!(settings.input ?? settings.options)

/** Figures, and the words among them, stand on the right. */
function alignsOf({ rows, aligns }: SheetTable): Align[] {
  const body = rows.slice(0, 300).filter(([first]) => first?.role !== 'header')
  return (rows[0] ?? []).map((_, index) => {
    let lead = 0
    for (const { value, format } of body.flatMap((cells) => cells[index] ?? [])) {
      if (typeof value === 'number' || (format && !value)) lead += isDateFormat(format) && index === 0 ? -1 : 1
      else if (value) lead -= 0.5
    }
    const given = aligns[index] ?? 'start'
    return given === 'start' && lead > 0 && index > 0 ? 'end' : given
  })
}

/** Gives the style of each cell, without wrapping, which depends on the widths. */
export function createDesign(theme: Theme): (cell: SheetCell) => Style {
  const aligns = new Map<SheetTable, Align[]>()
  const base = { font: theme.font, size: SIZE, color: theme.ink }
  const line = (color: string): ['thin', string] => ['thin', color]
  const rule = line(mix(theme.rule, WHITE, 0.3))
  const band = mix(theme.accent, WHITE, 0.86)
  const card: Style = {
    ...base,
    fill: theme.tint,
    align: 'center',
    borders: { left: ['thick', WHITE], right: ['thick', WHITE] },
  }

  function ofRole({ role, tone }: SheetCell): Style {
    switch (role) {
      case 'title':
        return { ...base, font: theme.headingFont, size: 20, bold: true, color: theme.heading }
      case 'heading':
        return { ...base, font: theme.headingFont, size: 13, bold: true, color: theme.heading, vertical: 'bottom' }
      case 'lead':
        return { ...base, color: theme.muted, vertical: 'top' }
      case 'verdict':
        return {
          ...base,
          size: 13,
          bold: true,
          color: theme.heading,
          fill: band,
          indent: 1,
          borders: { left: ['thick', theme.heading] },
        }
      case 'text':
        return tone
          ? {
              ...base,
              indent: 1,
              fill: mix(theme.tones[tone], WHITE, 0.92),
              borders: { left: ['thick', theme.tones[tone]] },
            }
          : { ...base, vertical: 'top' }
      case 'label':
        return { ...card, size: 10, color: theme.muted, vertical: 'bottom' }
      case 'figure':
        return { ...card, size: 20, bold: true, color: theme.heading }
      case 'note':
        return { ...card, size: 9, color: theme.muted, vertical: 'top' }
      case 'header':
        return { ...base, bold: true, color: WHITE, fill: theme.heading }
      case 'section':
        return { ...base, bold: true, color: theme.heading, fill: theme.tint, borders: { bottom: rule } }
      case 'total':
        return { ...base, bold: true, fill: band, borders: { top: line(theme.heading), bottom: rule } }
      default:
        return { ...base, borders: { bottom: rule } }
    }
  }

  return (cell) => {
    const { table, spans, format } = cell
    const style = ofRole(cell)
    style.format = format
    for (const mark of ['bold', 'italic', 'strike'] as const)
      if (spans.length > 0 && spans.every((span) => span[mark])) style[mark] = true
    if (spans.length > 0 && spans.every(({ link }) => link))
      Object.assign(style, { underline: true, color: cell.role === 'header' ? WHITE : theme.link })
    if (table) {
      if (!aligns.has(table)) aligns.set(table, alignsOf(table))
      const [sides = [], at] = [aligns.get(table), cell.column - table.whole.left]
      style.align = SIDES[sides[at] ?? 'start']
      // LibreOffice drops an indent on the right in some cells and not in others.
      if (style.align === 'left') style.indent = sides[at - 1] === 'end' ? 2 : 1
      // Remarks after the figures step back, so that the figures stand out.
      if (style.indent === 2 && at === sides.length - 1 && cell.role === 'body' && !cell.source)
        style.color = theme.muted
    }
    if (!isInput(cell)) return style
    const edge = line(INPUT.line)
    return {
      ...style,
      color: INPUT.color,
      fill: INPUT.fill,
      unlocked: true,
      borders: { left: edge, right: edge, top: edge, bottom: edge },
    }
  }
}
