import { NodeCompiler, type NodeTypstDocument } from '@myriaddreamin/typst-ts-node-compiler'
import { drawChart } from '../../contract/chart-drawing.ts'
import { type Chart, chartHeading, describeChart } from '../../contract/chart.ts'
import { MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import { type Block } from './markdown/blocks.ts'
import { outline } from './markdown/outline.ts'
import { LOOK } from './page-look.ts'
import { TEMPLATE } from './pdf-template.ts'
import { eastAsianLanguage, isRightToLeft } from './scripts.ts'

// What macOS, Windows and Linux each have. A character that none of these holds is taken from any installed font.
const SANS = ['Arial', 'Liberation Sans', 'Helvetica Neue', 'Noto Sans', 'DejaVu Sans']
const OTHER_SCRIPTS = [
  'Noto Sans Arabic',
  'Noto Sans Devanagari',
  'Kohinoor Devanagari',
  'Nirmala UI',
  'Noto Sans Thai',
  'Thonburi',
  'Leelawadee UI',
]
const EAST_ASIAN = {
  ja: ['Hiragino Sans', 'Yu Gothic', 'Noto Sans CJK JP'],
  ko: ['Apple SD Gothic Neo', 'Malgun Gothic', 'Noto Sans CJK KR'],
  zh: ['PingFang SC', 'Hiragino Sans GB', 'Microsoft YaHei', 'Noto Sans CJK SC'],
}

const compiler = NodeCompiler.create()

export function writePdf(markdown: string): Uint8Array {
  const { title, blocks, notes } = outline(markdown)
  const fonts = [
    ...SANS.slice(0, -1),
    ...OTHER_SCRIPTS,
    ...EAST_ASIAN[eastAsianLanguage(markdown)],
    ...Object.values(EAST_ASIAN).flat(),
    ...SANS.slice(-1),
  ]
  const document = JSON.stringify({ title: clip(title, 80), blocks: prepare(blocks, fonts), notes, look: LOOK, fonts })
  const compiled = compiler.compile({ mainFileContent: TEMPLATE, inputs: { document } })
  try {
    const { result } = compiled
    if (!result)
      throw new MusterError(
        'invalid',
        `The PDF could not be laid out: ${compiled.takeError()?.shortDiagnostics[0]?.message}.`,
      )
    return exportPdf(result)
  } finally {
    compiler.evictCache(0)
  }
}

/** Only the archival standard refuses a character that no font has. The ordinary export would draw an empty box. */
function exportPdf(document: NodeTypstDocument): Uint8Array {
  try {
    return compiler.pdf(document, { pdfStandard: 'a-2b' })
  } catch (error) {
    const missing = new Set(
      Array.from(String(error).matchAll(/the text `\\"(.+?)\\"` could not be displayed/g), ([, text]) => text),
    )
    if (missing.size === 0) return compiler.pdf(document)
    throw new MusterError(
      'invalid',
      `No font on this computer has these characters, so the PDF cannot show them: ${clip([...missing].join(' '), 60)}`,
      'Leave them out, write a .docx file instead, or install a font that has them.',
    )
  }
}

/** Adds what the template cannot work out. */
function prepare(blocks: Block[], fonts: string[]): object[] {
  return blocks.map((block) => {
    const directed = { ...block, rtl: isRightToLeft(block) }
    if (block.kind === 'quote') return { ...directed, blocks: prepare(block.blocks, fonts) }
    if (block.kind === 'list') return { ...directed, items: block.items.map((item) => prepare(item, fonts)) }
    if (block.kind !== 'chart') return directed
    return {
      ...directed,
      heading: chartHeading(block.chart),
      alt: describeChart(block.chart),
      svg: toSvg(block.chart, fonts),
    }
  })
}

function toSvg(chart: Chart, fonts: string[]): string {
  const { width, height, shapes } = drawChart(chart)
  const elements = shapes.map(({ tag, attributes, text = '' }) => {
    const pairs = Object.entries(attributes).map(
      ([name, value]) => `${name.replace(/[A-Z]/, '-$&').toLowerCase()}="${value}"`,
    )
    return `<${tag} ${pairs.join(' ')}>${text
      .replaceAll(/\p{Cc}/gu, ' ')
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;')}</${tag}>`
  })
  const style = `color="${LOOK.ink}" font-family="${fonts.join(',')},Libertinus Serif"`
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" ${style}>${elements.join('')}</svg>`
}
