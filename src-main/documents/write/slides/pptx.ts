import { mix } from '../../../contract/color.ts'
import { MusterError } from '../../../contract/errors.ts'
import { clip, count } from '../../../contract/format.ts'
import type { Materials } from '../../materials.ts'
import type { Written } from '../../types.ts'
import { compose, type Composed } from '../compose.ts'
import { DRAWING, type OfficePackage, openPackage, putProperties } from '../office/package.ts'
import { xml } from '../office/xml.ts'
import { slidesOf, spokenLines } from './deck.ts'
import { fitSlide } from './fit.ts'
import { addNotes } from './notes.ts'
import { createStage, type Stage } from './stage.ts'
import { builtInTemplate } from './template/built-in.ts'
import { readDesign } from './template/design.ts'
import { contentType, part, slideNumber } from './template/parts.ts'
import { plain } from './text.ts'
import { nameOf, sharedTitleSize } from './titles.ts'
import type { Design, Layout } from './types.ts'

const MOST_SLIDES = 300
const SETTINGS = {
  presProps: part('presentationPr', ''),
  viewProps: part('viewPr', ''),
  tableStyles: xml`<a:tblStyleLst xmlns:a="${DRAWING}" def="{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"/>`,
}

export async function writePptx(markdown: string, _name: string, materials: Materials): Promise<Written> {
  const document = await compose(markdown, materials)
  const { accent, series } = document.theme
  // A brand with one colour gets shades of it. On slides, a second colour that nobody chose would be everywhere.
  if ((document.meta.accent ?? materials.style.accent) && !materials.style.secondary)
    series.splice(1, 0, mix(accent, '#ffffff', 0.5), '#566173')
  const { file, main, design } = openTemplate(document)
  const remarks = [...document.remarks]
  const paths: string[] = []
  const slides = slidesOf(document)
  const titleSize = sharedTitleSize(slides.slice(0, MOST_SLIDES), design)
  for (const [index, slide] of slides.entries()) {
    const name = nameOf(slide, paths.length + 1)
    const pages = fitSlide(slide, name, design, document, titleSize)
    if (paths.length + pages.length + slides.length - index - 1 > MOST_SLIDES)
      throw new MusterError('limit', `The deck has more than ${MOST_SLIDES} slides.`, 'Split it into several files.')
    if (pages.length > 1)
      remarks.push(
        `${name} does not fit, and overflows onto ${count(pages.length - 1, 'more slide')}. Shorten it, or split it under headings of its own.`,
      )
    else if (pages[0]?.advice) remarks.push(`${name} ${pages[0].advice}`)
    for (const page of pages) {
      const path = file.add('/ppt/slides/slide#.xml', xml``, contentType('slide'))
      const stage = createStage(file, path, design, document.meta.lang)
      const layout = await page.draw(stage)
      paths.push(path)
      if (slide.kind === 'content') drawFoot(stage, layout, design, paths.length, document.meta.footer)
      file.link(path, 'slideLayout', layout.path)
      file.put(
        path,
        part(
          'sld',
          xml`<p:cSld>${stage.finish(layout.bodies)}</p:cSld><p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>`,
        ),
      )
      const spoken = page === pages[0] ? spokenLines(slide.notes) : []
      if (spoken.length > 0) addNotes(file, main, path, spoken)
    }
  }
  listSlides(file, main, paths)
  putProperties(file, { title: document.title, author: document.meta.author })
  return { bytes: file.zip(), pages: paths.length, remarks, overflows: paths.length > slides.length }
}

/** The user's template without its slides, or the built-in one. */
function openTemplate({ theme, meta, title }: Composed): { file: OfficePackage; main: string; design: Design } {
  const unusable = new MusterError(
    'invalid',
    'The template is not a PowerPoint file with a layout that has a title and room under it.',
    'Save it again as .pptx, or leave it out.',
  )
  if (theme.template && Buffer.from(theme.template.subarray(0, 2)).toString() !== 'PK') throw unusable
  const file = theme.template ? openPackage(theme.template) : builtInTemplate(theme, clip(meta.footer ?? title, 120))
  const main = file.links('/', 'officeDocument')[0]?.target ?? ''
  const design = file.text(main).includes('<p:sldSz') ? readDesign(file, main) : undefined
  if (!design) throw unusable
  // These hold, show or count the template's own slides.
  for (const type of ['slide', 'viewProps', 'vbaProject', 'changesInfo', 'revisionInfo']) file.unlink(main, type)
  for (const type of ['thumbnail', 'extended-properties']) file.unlink('/', type)
  // PowerPoint may offer to repair a file that lacks one of these.
  for (const [type, content] of Object.entries(SETTINGS)) {
    if (file.links(main, type).length > 0) continue
    file.put(`/ppt/${type}.xml`, content, contentType(type))
    file.link(main, type, `/ppt/${type}.xml`)
  }
  return { file, main, design }
}

function drawFoot(
  stage: Stage,
  { footer, number }: Layout,
  { page, palette }: Design,
  nth: number,
  text = footer?.text,
): void {
  if (footer && text) stage.placeholder(footer, [{ spans: plain(clip(text, 120)), size: footer.size }])
  if (number) return stage.placeholder(number, xml`<a:p>${slideNumber(nth)}</a:p>`)
  const box = { x: page.width - 64, y: page.height - 28, width: 40, height: 16 }
  stage.shape({
    name: 'Slide number',
    box,
    text: [{ spans: plain(String(nth)), size: 10, color: palette.muted, align: 'end' }],
  })
}

function listSlides(file: OfficePackage, main: string, paths: string[]): void {
  const ids = paths.map((path, index) => xml`<p:sldId id="${256 + index}" r:id="${file.link(main, 'slide', path)}"/>`)
  const notes = file
    .links(main, 'notesMaster')
    .map(({ id }) => xml`<p:notesMasterIdLst><p:notesMasterId r:id="${id}"/></p:notesMasterIdLst>`)
  const markup = file
    .text(main)
    .replaceAll(/<p:(sldIdLst|notesMasterIdLst|custShowLst)\b(?:[^>]*\/>|[^]*?<\/p:\1>)/g, '')
    .replace(/<p:ext [^>]*>\s*<p14:sectionLst[^]*?<\/p:ext>/, '')
    .replace('</p:sldMasterIdLst>', `$&${xml`${notes}`.markup}`)
    .replace('<p:sldSz', `${xml`<p:sldIdLst>${ids}</p:sldIdLst>`.markup}$&`)
  file.put(main, { markup }, contentType('presentation.main'))
}
