import type { OfficePackage } from '../office/package.ts'
import { THEME_TYPE } from '../office/theme.ts'
import { type Xml, xml } from '../office/xml.ts'
import { shapeTree } from './stage.ts'
import { COLOR_MAP, contentType, part } from './template/parts.ts'

/** A picture of the slide, and the text below it. Only the master says where they lie. */
function notesPage(lines: string[], isMaster: boolean): Xml {
  const frame = (y: number, height: number): Xml | false =>
    isMaster &&
    xml`<a:xfrm><a:off x="685800" y="${y}"/><a:ext cx="5486400" cy="${height}"/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>`
  return xml`<p:cSld>${shapeTree(xml`
    <p:sp><p:nvSpPr><p:cNvPr id="2" name="Slide"/><p:cNvSpPr/><p:nvPr><p:ph type="sldImg"/></p:nvPr></p:nvSpPr>
      <p:spPr>${frame(914_400, 3_086_100)}</p:spPr></p:sp>
    <p:sp><p:nvSpPr><p:cNvPr id="3" name="Notes"/><p:cNvSpPr/><p:nvPr><p:ph type="body" idx="1"/></p:nvPr></p:nvSpPr>
      <p:spPr>${frame(4_343_400, 4_114_800)}</p:spPr><p:txBody><a:bodyPr/><a:lstStyle/>
      ${lines.map((line) => xml`<a:p><a:r><a:t>${line}</a:t></a:r></a:p>`)}</p:txBody></p:sp>`)}</p:cSld>`
}

export function addNotes(file: OfficePackage, main: string, slide: string, lines: string[]): void {
  const master = file.links(main, 'notesMaster')[0]?.target ?? addMaster(file, main)
  const path = file.add(
    '/ppt/notesSlides/notesSlide#.xml',
    part('notes', notesPage(lines, false)),
    contentType('notesSlide'),
  )
  file.link(path, 'notesMaster', master)
  file.link(path, 'slide', slide)
  file.link(slide, 'notesSlide', path)
}

function addMaster(file: OfficePackage, main: string): string {
  const style = xml`<p:notesStyle><a:lvl1pPr><a:defRPr sz="1200"/></a:lvl1pPr></p:notesStyle>`
  const content = part('notesMaster', [notesPage(['Notes'], true), COLOR_MAP, style])
  const path = file.add('/ppt/notesMasters/notesMaster#.xml', content, contentType('notesMaster'))
  // PowerPoint wants each master to have a theme of its own.
  const theme = file
    .text(file.links(main, 'theme')[0]?.target ?? '')
    .replace(/<a:bgFillStyleLst>[^]*<\/a:bgFillStyleLst>/, PLAIN_GROUNDS)
  file.link(path, 'theme', file.add('/ppt/theme/theme#.xml', { markup: theme }, THEME_TYPE))
  file.link(main, 'notesMaster', path)
  return path
}

/** A theme's backgrounds may be pictures, which its copy would have to link to. */
const PLAIN_GROUNDS = `<a:bgFillStyleLst>${'<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>'.repeat(3)}</a:bgFillStyleLst>`
