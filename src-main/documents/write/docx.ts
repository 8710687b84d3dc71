import {
  BorderStyle,
  Document,
  ExternalHyperlink,
  Footer,
  FootnoteReferenceRun,
  type ILevelsOptions,
  type IParagraphOptions,
  Packer,
  PageNumber,
  Paragraph,
  type ParagraphChild,
  Tab,
  Table,
  TableCell,
  TableRow,
  TextRun,
} from 'docx'
import { chartHeading } from '../../contract/chart.ts'
import { clip } from '../../contract/format.ts'
import type { Materials } from '../materials.ts'
import type { Span } from '../types.ts'
import { compose } from './compose.ts'
import { chartRun, withLabelsAtEdge } from './docx-chart.ts'
import { documentStyles, hex, INDENT, leading, line, listLevels, twips } from './docx-styles.ts'
import { type Block, childrenOf, type TableBlock } from './markdown/blocks.ts'
import { LOOK } from './page-look.ts'
import { eastAsianLanguage, isRightToLeft, splitByDirection } from './scripts.ts'

const TEXT_WIDTH = twips(LOOK.page.width - 2 * LOOK.page.margin)
const BULLETS = 'bullets'
const LOCALES = { ja: 'ja-JP', ko: 'ko-KR', zh: 'zh-CN' }

interface Place {
  /** How many lists are around it. */
  depth: number
  options: IParagraphOptions
  /** One numbering for all bullets, and one for each numbered list. */
  lists: { reference: string; levels: ILevelsOptions[] }[]
}

export async function writeDocx(markdown: string, _name: string, materials: Materials): Promise<Uint8Array> {
  const { title, blocks, notes } = await compose(markdown, materials)
  const lists: Place['lists'] = [{ reference: BULLETS, levels: listLevels(null) }]
  const children = blocks.flatMap((block) => write(block, { depth: 0, options: {}, lists }))
  const margin = twips(LOOK.page.margin)
  const footer = new Paragraph({
    style: 'Footer',
    tabStops: [{ type: 'right', position: TEXT_WIDTH }],
    children: [
      ...runs({ text: clip(title, 80) }, false),
      new TextRun({ children: [new Tab()] }),
      new TextRun({ children: [PageNumber.CURRENT] }),
    ],
  })
  const bytes = await Packer.toBuffer(
    new Document({
      title,
      creator: 'Muster',
      lastModifiedBy: 'Muster',
      styles: documentStyles(LOCALES[eastAsianLanguage(markdown)]),
      numbering: { config: lists },
      footnotes: Object.fromEntries(
        notes.map((spans, index) => [
          index + 1,
          { children: [paragraph([{ text: ' ' }, ...spans], { style: 'FootnoteText' })] },
        ]),
      ),
      sections: [
        {
          properties: { page: { margin: { top: margin, right: margin, bottom: margin, left: margin } } },
          footers: { default: new Footer({ children: [footer] }) },
          children,
        },
      ],
    }),
  )
  return markdown.includes('chart') ? withLabelsAtEdge(bytes) : bytes
}

function write(block: Block, place: Place): (Paragraph | Table)[] {
  switch (block.kind) {
    case 'heading':
      return [paragraph(block.spans, { style: `Heading${block.level}` })]
    case 'paragraph':
      return [paragraph(block.spans, place.options)]
    case 'quote':
      return block.blocks.flatMap((inner) => write(inner, { ...place, options: { style: 'Quote' } }))
    case 'code':
      return [paragraph([{ text: block.text }], { style: 'Code', indent: place.options.indent })]
    case 'rule':
      return [new Paragraph({ border: { bottom: line(LOOK.rule) }, spacing: { ...leading(120), after: 240 } })]
    case 'table':
      // Word joins tables that touch, and a table has no space of its own below it.
      return [table(block), new Paragraph({ spacing: { after: 0, ...leading(200) } })]
    case 'chart': {
      const heading = chartHeading(block.chart)
      const figure = new Paragraph({ children: [chartRun(block.chart)], spacing: { ...leading(240) } })
      return heading ? [paragraph([{ text: heading }], { style: 'Caption' }), figure] : [figure]
    }
    default:
      return childrenOf(block).flatMap((inner) => write(inner, place))
    case 'list': {
      const reference = block.start === null ? BULLETS : `list-${place.lists.length}`
      const numbering = { reference, level: Math.min(place.depth, 8) }
      if (block.start !== null) place.lists.push({ reference, levels: listLevels(block.start) })
      const depth = place.depth + 1
      const further = { style: 'ListParagraph', indent: { left: INDENT * depth } }
      return block.items.flatMap((item) =>
        item.flatMap((inner, index) =>
          write(inner, { ...place, depth, options: index === 0 ? { numbering } : further }),
        ),
      )
    }
  }
}

function paragraph(spans: Span[], options: IParagraphOptions): Paragraph {
  const rtl = options.bidirectional ?? isRightToLeft({ kind: 'paragraph', spans })
  return new Paragraph({
    ...options,
    widowControl: true,
    bidirectional: rtl || undefined,
    children: spans.flatMap((span) => runs(span, rtl)),
  })
}

function runs(
  { text, note, again, link, code, bold, italic, strike }: Span,
  paragraphIsRtl: boolean,
): ParagraphChild[] {
  if (note)
    return [again ? new TextRun({ text: String(note), style: 'FootnoteReference' }) : new FootnoteReferenceRun(note)]
  const style = { bold, italics: italic, strike, font: code ? 'Courier New' : undefined, style: link && 'Hyperlink' }
  const children = text
    .split('\n')
    .flatMap((part, index) => [
      ...(index > 0 ? [new TextRun({ break: 1 })] : []),
      ...splitByDirection(part, paragraphIsRtl).map(
        (run) => new TextRun({ ...style, text: run.text, rightToLeft: run.rtl || undefined }),
      ),
    ])
  return link ? [new ExternalHyperlink({ link: encodeSpaces(link), children })] : children
}

/** Word calls a whole file damaged for one address with a space in it. */
function encodeSpaces(url: string): string {
  return url.replaceAll(/\s/g, encodeURIComponent)
}

function table(block: TableBlock): Table {
  const { rows, columns } = block
  const rtl = isRightToLeft(block)
  const none = { style: BorderStyle.NONE }
  const cell = (spans: Span[], row: number, column: number): TableCell => {
    const header = row === 0
    const text = paragraph(header ? spans.map((span) => ({ ...span, bold: true })) : spans, {
      style: 'TableText',
      alignment: columns[column]?.align,
      bidirectional: rtl,
      // A short table stays on one page, and a long one leaves no header alone at the foot of one.
      keepNext: row < rows.length - 1 && (row < 2 || rows.length <= 8),
    })
    return new TableCell({ children: [text], shading: header ? { type: 'clear', fill: hex(LOOK.tint) } : undefined })
  }
  return new Table({
    width: { size: TEXT_WIDTH, type: 'dxa' },
    columnWidths: columns.map(({ share }) => Math.round(share * TEXT_WIDTH)),
    layout: 'fixed',
    visuallyRightToLeft: rtl,
    margins: { top: 80, bottom: 70, left: 110, right: 110 },
    borders: {
      top: line(LOOK.heading, 8),
      bottom: line(LOOK.rule),
      insideHorizontal: line(LOOK.rule),
      left: none,
      right: none,
      insideVertical: none,
    },
    rows: rows.map(
      (cells, row) =>
        new TableRow({
          tableHeader: row === 0 || undefined,
          cantSplit: true,
          children: cells.map((spans, column) => cell(spans, row, column)),
        }),
    ),
  })
}
