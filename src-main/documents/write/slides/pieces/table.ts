import { textOn } from '../../../../contract/color.ts'
import { plainText, type TableBlock } from '../../markdown/blocks.ts'
import { type Xml, xml } from '../../office/xml.ts'
import type { Stage } from '../stage.ts'
import { heightOf, plain, SMALLEST, sum, widthsOf } from '../text.ts'
import type { Paragraph, Piece, Scene } from '../types.ts'
import { stack } from './layout.ts'
import { type Led, paragraphsOf, textPiece } from './prose.ts'
import { isRoadmap, roadmap, ROADMAP_PADDING } from './roadmap.ts'

interface Border {
  color: string
  weight: number
}

export interface Cell {
  text: Paragraph[]
  fill?: string
  /** More room on its left, to part its text from the figures before it. */
  indent?: number
  /** How many columns it covers. It is 0 where the cell before covers it. */
  span?: number
}

export interface Row {
  cells: Cell[]
  below?: Border
  isHeader?: boolean
}

const [ACROSS, DOWN] = [10, 4]

export function table(block: TableBlock, scene: Scene): Piece {
  const body = isRoadmap(block.rows) ? roadmapTable(block, scene) : plainTable(block, scene)
  const heading = {
    spans: block.caption,
    size: Math.min(scene.size + 1, 15),
    bold: true,
    color: scene.design.palette.ink,
  }
  return block.caption.length > 0 ? stack([textPiece([heading], scene), body], 8) : body
}

function roadmapTable(block: TableBlock, scene: Scene): Piece {
  const { rows, widths } = roadmap(block.rows, scene)
  const even = tablePiece(rows, widths, scene, 36, ROADMAP_PADDING)
  // In the smallest type, a word that is wider than its period gets a wider column and is not broken.
  const isStuck = even.least === Infinity && scene.size === SMALLEST
  return isStuck ? tablePiece(rows, columnWidths(rows, scene), scene, 36, ROADMAP_PADDING) : even
}

function plainTable({ rows, columns, total }: TableBlock, scene: Scene): Piece {
  const { palette } = scene.design
  const size = Math.max(11, Math.min(scene.size - 1, 17))
  const hasLabels = columns.length > 2 && rows.every(([first = []]) => plainText(first).length <= 32)
  const set = rows.flatMap((row, index): Row | Row[] => {
    const isHeader = index === 0
    if (isHeader && rows.length > 1 && row.flat().length === 0) return []
    const stressed =
      !isHeader &&
      row.filter((cell) => cell.length > 0).length > 1 &&
      row.flat().every(({ bold, note }) => bold ?? note)
    const cells = row.map((spans, at): Cell => {
      const bold = isHeader || (at === 0 && hasLabels && !total)
      const color = isHeader ? textOn(palette.strong) : palette.ink
      const align = columns[at]?.align
      const fill = isHeader ? palette.strong : stressed ? palette.tint : undefined
      return {
        fill,
        indent: align === 'start' && columns[at - 1]?.align === 'end' ? 18 : 0,
        text: [{ spans, size, bold, color, align }],
      }
    })
    const sums = total && index === rows.length - 2
    const below = { color: sums ? palette.strong : palette.rule, weight: sums ? 1.5 : 0.75 }
    return { cells, isHeader, below }
  })
  return tablePiece(set, columnWidths(set, scene), scene, 40)
}

/** A list as rows across the slide: its number, its lead, and what it says. */
export function ledRows(items: Led[], start: number | null, scene: Scene): Piece {
  const { design, size } = scene
  const { palette } = design
  const hasLeads = items.every(({ lead, rest }) => lead.length > 0 && rest.length > 0)
  const rows = items.map(({ lead, rest }, index): Row => {
    const number = {
      spans: plain(String((start ?? 1) + index)),
      size: size + 4,
      bold: true,
      heading: true,
      align: 'center',
      color: textOn(palette.strong),
    } as const
    const name = { spans: lead, size, bold: true, color: start === null ? textOn(palette.strong) : palette.strong }
    const said = paragraphsOf(rest, { ...scene, size: hasLeads ? Math.max(11, Math.min(size - 1, 18)) : size }).map(
      (one) => ({ ...one, before: 3 }),
    )
    const cells = [
      start !== null && { text: [number], fill: palette.strong },
      hasLeads && { text: [name], fill: start === null ? palette.strong : palette.tint },
      {
        text: hasLeads || lead.length === 0 ? said : [{ ...name, color: palette.strong }, ...said],
        fill: palette.tint,
      },
    ]
    return { cells: cells.filter((cell) => cell !== false), below: { color: palette.paper, weight: 6 } }
  })
  const longest = Math.max(...items.map(({ lead }) => widthsOf({ spans: lead, size, bold: true }, design).line))
  const fixed = [start !== null && 56, hasLeads && Math.min(Math.max(longest + 44, 150), scene.width * 0.3)].filter(
    (width) => width !== false,
  )
  return tablePiece(rows, [...fixed, scene.width - sum(fixed)], scene, scene.alone ? 56 : 24, [16, 7])
}

/** Words stay whole and figures on one line. What is left goes to the columns that would wrap. */
function columnWidths(rows: Row[], { design, width }: Scene): number[] {
  const needs = (rows[0]?.cells ?? []).map((_, index) => {
    const cells = rows.flatMap(({ cells, isHeader }) =>
      (cells[index]?.text ?? []).map((one) => {
        const { word, line } = widthsOf(one, design)
        const isShort = !isHeader && (one.align === 'end' || plainText(one.spans).length <= 12)
        const { indent = 0 } = cells[index] ?? {}
        return { least: (isShort ? line : word) + indent, most: line + indent }
      }),
    )
    const [least = 0, most = 0] = (['least', 'most'] as const).map(
      (key) => Math.max(...cells.map((cell) => cell[key])) + 2 * ACROSS + 1,
    )
    return { least, most }
  })
  const [least, most] = [sum(needs.map((need) => need.least)), sum(needs.map((need) => need.most))]
  if (most <= width) return needs.map((need) => need.most + (width - most) / needs.length)
  if (least >= width) return needs.map((need) => (need.least * width) / least)
  const wants = needs.map((need) => Math.sqrt(need.most - need.least))
  return needs.map((need, index) => need.least + ((width - least) * (wants[index] ?? 0)) / sum(wants))
}

/** Each row may grow by `growth`. */
function tablePiece(
  rows: Row[],
  widths: number[],
  { design }: Scene,
  growth: number,
  [across, down] = [ACROSS, DOWN],
): Piece {
  const heights = rows.map(({ cells }) =>
    Math.max(
      ...cells.map(
        ({ text, indent = 0, span = 1 }, at) =>
          heightOf(text, sum(widths.slice(at, at + span)) - 2 * across - indent, design) + 2 * down,
      ),
    ),
  )
  const least = sum(heights)
  const stretches = rows.map(({ isHeader }) => (isHeader ? 0.5 : 1))

  function cellXml(
    stage: Stage,
    { text, fill, indent = 0, span = 1 }: Cell,
    above: Border | undefined,
    below: Border | undefined,
  ): Xml {
    const border = (side: string, line?: Border): Xml =>
      xml`<a:ln${side} w="${stage.length(line?.weight ?? 0)}">${stage.fill(line?.color)}</a:ln${side}>`
    const [x, y] = [stage.length(across), stage.length(down)]
    const merged = span === 0 ? xml` hMerge="1"` : span > 1 && xml` gridSpan="${span}"`
    return xml`<a:tc${merged}><a:txBody><a:bodyPr/><a:lstStyle/>${text.length > 0 ? stage.paragraphs(text) : xml`<a:p/>`}</a:txBody>
      <a:tcPr marL="${stage.length(across + indent)}" marR="${x}" marT="${y}" marB="${y}" anchor="ctr">
      ${border('L')}${border('R')}${border('T', above)}${border('B', below)}${stage.fill(fill)}</a:tcPr></a:tc>`
  }

  return {
    least,
    most: least + growth * sum(stretches),
    draw(stage, box) {
      const spare = Math.min(growth * sum(stretches), Math.max(0, box.height - least))
      // Where there is room, all rows become as high as the highest.
      const highest = Math.max(...heights.filter((_, index) => !rows[index]?.isHeader))
      const lacks = rows.map(({ isHeader }, index) => (isHeader ? 0 : highest - (heights[index] ?? 0)))
      const evened = Math.min(1, (spare * 0.75) / (sum(lacks) || 1))
      const more = (spare - evened * sum(lacks)) / sum(stretches)
      const written = rows.map(({ cells, below }, index) => {
        const height = (heights[index] ?? 0) + evened * (lacks[index] ?? 0) + more * (stretches[index] ?? 0)
        return xml`<a:tr h="${stage.length(height)}">${cells.map((cell) => cellXml(stage, cell, rows[index - 1]?.below, below))}</a:tr>`
      })
      const graphic = xml`<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table"><a:tbl>
        <a:tblPr firstRow="${Number(!!rows[0]?.isHeader)}"/>
        <a:tblGrid>${widths.map((width) => xml`<a:gridCol w="${stage.length(width)}"/>`)}</a:tblGrid>${written}
      </a:tbl></a:graphicData></a:graphic>`
      stage.frame('Table', { ...box, height: least + spare }, graphic)
    },
  }
}
