import { chartHeading, describeChart } from '../../../../contract/chart.ts'
import type { Theme } from '../../look.ts'
import { addChart } from '../../office/chart.ts'
import { DRAWING, OFFICE, type OfficePackage, RELATIONSHIPS } from '../../office/package.ts'
import { emu, type Xml, xml } from '../../office/xml.ts'
import type { Sheet } from '../types.ts'
import { type Sizes, sumOf } from './measure.ts'

const BETWEEN = 8
const LOGO = { width: 110, height: 30 }

/** Draws the sheet's charts, and the logo beside its title. It gives the element that shows them in the part `owner`. */
export function drawingOf(
  file: OfficePackage,
  owner: string,
  { pieces }: Sheet,
  { widths }: Sizes,
  theme: Theme,
): Xml | undefined {
  const [first] = pieces
  const title = first?.kind === 'text' && first.cell.role === 'title' ? first.area : undefined
  if (!pieces.some(({ kind }) => kind === 'charts') && !(title && theme.logo)) return undefined
  const path = file.add('/xl/drawings/drawing#.xml', xml``, `${OFFICE}.drawing+xml`)
  const corner = (tag: string, x: number, row: number): Xml => {
    let [column, rest] = [0, x]
    for (; column < widths.length - 1 && rest >= (widths[column] ?? 0); column++) rest -= widths[column] ?? 0
    return xml`<xdr:${tag}><xdr:col>${column}</xdr:col><xdr:colOff>${emu(rest)}</xdr:colOff><xdr:row>${row}</xdr:row><xdr:rowOff>0</xdr:rowOff></xdr:${tag}>`
  }
  const anchors: Xml[] = []
  for (const piece of pieces) {
    if (piece.kind !== 'charts') continue
    const { top, left, bottom, right } = piece.area
    const step = (sumOf(widths, left, right) + BETWEEN - 2) / piece.charts.length
    for (const [index, { drawn }] of piece.charts.entries()) {
      if (!drawn) continue
      const { chart, series, format } = drawn
      const x = sumOf(widths, 0, left - 1) + index * step
      const graphic = addChart(
        file,
        path,
        chart,
        { ...theme, colors: theme.series, size: 10, format, width: step },
        { series, title: chartHeading(chart) },
      )
      const id = anchors.length + 2
      anchors.push(xml`<xdr:twoCellAnchor>${corner('from', x, top)}${corner('to', x + step - BETWEEN, bottom + 1)}
        <xdr:graphicFrame macro=""><xdr:nvGraphicFramePr><xdr:cNvPr id="${id}" name="Chart ${id - 1}" descr="${describeChart(chart)}"/><xdr:cNvGraphicFramePr/></xdr:nvGraphicFramePr>
        <xdr:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></xdr:xfrm>${graphic}</xdr:graphicFrame><xdr:clientData/></xdr:twoCellAnchor>`)
    }
  }
  if (title && theme.logo) {
    const { bytes, type, width, height } = theme.logo
    const scale = Math.min(LOGO.width / width, LOGO.height / height)
    const size = xml`cx="${emu(width * scale)}" cy="${emu(height * scale)}"`
    const image = file.link(path, 'image', file.add(`/xl/media/logo#.${type}`, bytes, `image/${type}`))
    anchors.push(xml`<xdr:oneCellAnchor>${corner('from', sumOf(widths, 0, title.right) - width * scale - 4, title.top)}<xdr:ext ${size}/>
      <xdr:pic><xdr:nvPicPr><xdr:cNvPr id="${anchors.length + 2}" name="Logo" descr="Logo"/><xdr:cNvPicPr/></xdr:nvPicPr>
      <xdr:blipFill><a:blip r:embed="${image}"/><a:stretch><a:fillRect/></a:stretch></xdr:blipFill>
      <xdr:spPr><a:xfrm><a:off x="0" y="0"/><a:ext ${size}/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></xdr:spPr></xdr:pic>
      <xdr:clientData/></xdr:oneCellAnchor>`)
  }
  file.put(
    path,
    xml`<xdr:wsDr xmlns:xdr="${DRAWING.replace('main', 'spreadsheetDrawing')}" xmlns:a="${DRAWING}" xmlns:r="${RELATIONSHIPS}">${anchors}</xdr:wsDr>`,
  )
  return xml`<drawing r:id="${file.link(owner, 'drawing', path)}"/>`
}

/** The room that the logo takes from a title. */
export const LOGO_ROOM = LOGO.width + BETWEEN
