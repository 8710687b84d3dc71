import { plainText } from '../markdown/blocks.ts'
import { type Content, type Xml, xml } from '../office/xml.ts'
import { HANG } from '../pages/arrange.ts'
import { type Cell, type Element, type Grid, type Placement, sum, type Text } from '../pages/elements.ts'
import { LINE_HEIGHT } from '../pages/measure.ts'
import type { StyleName } from '../pages/styles.ts'
import { drawing } from './drawings.ts'
import {
  border,
  field,
  fieldMark,
  fieldStart,
  fontSize,
  hex,
  ruleBelow,
  setting,
  spacing,
  toggle,
  twips,
} from './markup.ts'
import type { Part } from './part.ts'
import { equation, runs, TAB } from './runs.ts'

const SIDES = { start: undefined, center: 'center', end: 'right' }

type Paragraph = Placement &
  Pick<Text, 'line' | 'size' | 'marker' | 'rule'> & {
    style?: StyleName
    /** A tab stop at the right, and what leads up to it. */
    tab?: { at: number; leader: 'none' | 'dot' | 'underscore' }
    startsPage?: boolean
    /** It stands at the right end of the next paragraph's line. */
    floats?: boolean
    whole?: boolean
  }

/** The paragraphs and tables for elements in a column of this width. It ends with a paragraph, as Word needs. */
export function body(elements: Element[], width: number, part: Part): Content {
  if (elements.length === 0) return gap(1)
  return elements.map((element, index) => {
    const [last, next] = [elements[index - 1], elements[index + 1]]
    const startsPage = last?.kind === 'break'
    if (element.kind === 'grid') {
      // A table has no space of its own around it, and Word joins tables that touch.
      const space = Math.max(element.after ?? 0, next?.before ?? 0)
      const below = (!next || /grid|break|contents/.test(next.kind)) && gap(next?.kind === 'break' ? 1 : space, element)
      return [startsPage && gap(1, { startsPage }), table(element, part), below]
    }
    const style = element.kind === 'text' ? part.styles[element.style] : undefined
    const [before, after] = [last?.kind === 'grid' ? last.after : 0, next?.kind === 'grid' ? next.before : 0]
    const placed = {
      ...element,
      startsPage,
      ...(before && before > (element.before ?? style?.before ?? 0) && { before }),
      ...(after && after > (element.after ?? style?.after ?? 0) && { after }),
      // Programs disagree on whether the space above a page's first line counts, and so on where that page ends.
      ...(startsPage && { before: 0 }),
    }
    switch (element.kind) {
      case 'text':
        return text(element, placed, width, part)
      case 'break':
        return false
      case 'contents':
        return contents(placed, width, part)
      case 'input': {
        const spare = Math.max(0, element.height - part.styles['Table Text'].size * LINE_HEIGHT)
        const above = element.height > 30 ? 2 : spare / 2
        return paragraph({ ...placed, style: 'Table Text', before: above, after: spare - above }, false, part)
      }
      case 'math': {
        const picture = part.fallbacks.get(element)
        const scale = Math.min(1, (width - (element.indent ?? 0)) / (picture?.width ?? 1))
        const fallback =
          picture && drawing({ ...picture, width: picture.width * scale, height: picture.height * scale }, part)
        return paragraph({ ...placed, align: 'center', line: 1 }, equation(element.tex, {}, fallback, true), part)
      }
      default:
        return paragraph({ ...placed, line: 1 }, drawing(element, part), part)
    }
  })
}

export function paragraph(one: Paragraph, content: Content, { styleId, numbering }: Part): Xml {
  const { style = 'Normal', marker, tab, indent, align = 'start' } = one
  const list = typeof marker === 'object' ? marker.list : undefined
  return xml`<w:p><w:pPr>${setting('pStyle', style !== 'Normal' && styleId(style))}${toggle('keepNext', one.keep || undefined)}
    ${toggle('keepLines', one.whole)}${one.startsPage && xml`<w:pageBreakBefore/>`}
    ${one.floats && xml`<w:framePr w:wrap="around" w:vAnchor="text" w:hAnchor="margin" w:xAlign="right" w:y="1"/>`}
    ${list && xml`<w:numPr>${setting('ilvl', Math.min(list.depth, 8))}${setting('numId', numbering.get(list))}</w:numPr>`}
    ${ruleBelow(one.rule)}${tab && xml`<w:tabs><w:tab w:val="right" w:leader="${tab.leader}" w:pos="${twips(tab.at)}"/></w:tabs>`}
    ${one.rtl && xml`<w:bidi/>`}${spacing(one)}
    ${!!indent && xml`<w:ind w:left="${twips(indent)}"${marker && xml` w:hanging="${twips(HANG)}"`}/>`}
    ${setting('jc', SIDES[align])}</w:pPr>${content}</w:p>`
}

/** An empty paragraph of exactly this height. */
export function gap(height: number, { keep, startsPage }: Paragraph = {}, section?: Xml): Xml {
  return xml`<w:p><w:pPr>${keep && xml`<w:keepNext/>`}${startsPage && xml`<w:pageBreakBefore/>`}
    <w:spacing w:before="0" w:after="0" w:line="${twips(Math.max(1, height))}" w:lineRule="exact"/>
    <w:rPr>${fontSize(1)}</w:rPr>${section}</w:pPr></w:p>`
}

function text(element: Text, placed: Paragraph, width: number, part: Part): Xml {
  const { spans, marker } = element
  const leader = spans.some(({ fills }) => fills) ? 'underscore' : spans.some(({ push }) => push) && 'none'
  const content =
    marker === 'tick'
      ? [runs(spans.slice(0, 1), element, part), TAB, runs(spans.slice(1), element, part)]
      : runs(spans, element, part)
  const entry = part.contents.get(element)
  const id = entry && part.nextId()
  const marked = entry
    ? xml`<w:bookmarkStart w:id="${id}" w:name="${entry.bookmark}"/>${content}<w:bookmarkEnd w:id="${id}"/>`
    : content
  const style = part.styles[element.style]
  const { size = style.size, line = style.line } = element
  const height = (size !== style.size || line !== style.line) && { size, line }
  return paragraph({ ...placed, ...height, tab: leader ? { at: width, leader } : undefined }, marked, part)
}

/** Word's own contents field, already filled in, so that it shows in any program and Word can update it. */
function contents(placed: Paragraph, width: number, part: Part): Content {
  const entries = [...part.contents]
  const deepest = entries.some(([{ style }]) => style === 'heading 2') ? 2 : 1
  return entries.map(([{ style, spans, rtl }, { bookmark, page }], index) => {
    const [isFirst, isLast, isTop] = [index === 0, index === entries.length - 1, style === 'heading 1']
    const link = xml`<w:hyperlink w:anchor="${bookmark}">${runs([{ text: plainText(spans) }], { rtl }, part)}${TAB}
      ${field(`PAGEREF ${bookmark} \\h`, page)}</w:hyperlink>`
    return paragraph(
      {
        style: isTop ? 'toc 1' : 'toc 2',
        rtl,
        indent: isTop ? 0 : 14,
        tab: { at: width, leader: 'dot' },
        startsPage: isFirst && placed.startsPage,
        after: isLast ? placed.after : undefined,
      },
      [isFirst && fieldStart(`TOC \\o "1-${deepest}" \\h \\z`), link, isLast && fieldMark('end')],
      part,
    )
  })
}

function table(grid: Grid, part: Part): Xml {
  const { widths, rows, whole, header } = grid
  const lines = rows.map((cells, row) => {
    const isLast = row === rows.length - 1
    // A long table leaves neither its header nor its last row alone on a page.
    const keep = isLast ? grid.keep : whole || (!grid.splits && (row === 0 || row === rows.length - 2))
    let column = 0
    const written = cells.map((one) => cell(one, sum(widths.slice(column, (column += one.span ?? 1))), !!keep, part))
    return xml`<w:tr><w:trPr>${!grid.splits && xml`<w:cantSplit/>`}${header && row === 0 && xml`<w:tblHeader/>`}</w:trPr>${written}</w:tr>`
  })
  return xml`<w:tbl><w:tblPr>${grid.rtl && xml`<w:bidiVisual/>`}<w:tblW w:w="${twips(sum(widths))}" w:type="dxa"/>
    <w:tblInd w:w="${twips(grid.indent ?? 0)}" w:type="dxa"/><w:tblLayout w:type="fixed"/>
    <w:tblCellMar><w:left w:w="0" w:type="dxa"/><w:right w:w="0" w:type="dxa"/></w:tblCellMar></w:tblPr>
    <w:tblGrid>${widths.map((width) => xml`<w:gridCol w:w="${twips(width)}"/>`)}</w:tblGrid>${lines}</w:tbl>`
}

function cell(
  { elements, span = 1, fill, borders = {}, padding = [0, 0, 0, 0], middle }: Cell,
  width: number,
  keep: boolean,
  part: Part,
): Xml {
  const [top, right, bottom, left] = padding
  const lines = { top: borders.top, left: borders.start, bottom: borders.bottom, right: borders.end }
  const content =
    elements.length > 0
      ? body(keep ? elements.map((one) => ({ ...one, keep })) : elements, width - left - right, part)
      : gap(1, { keep })
  return xml`<w:tc><w:tcPr><w:tcW w:w="${twips(width)}" w:type="dxa"/>${setting('gridSpan', span > 1 && span)}
    <w:tcBorders>${Object.entries(lines).map(([side, line]) => line && border(side, line))}</w:tcBorders>
    ${fill && xml`<w:shd w:val="clear" w:color="auto" w:fill="${hex(fill)}"/>`}
    <w:tcMar>${Object.entries({ top, left, bottom, right }).map(([side, size]) => xml`<w:${side} w:w="${twips(size)}" w:type="dxa"/>`)}</w:tcMar>
    ${setting('vAlign', middle && 'center')}</w:tcPr>${content}</w:tc>`
}
