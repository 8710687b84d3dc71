import { type FormField, type Inline, plainText, type Scale } from '../markdown/blocks.ts'
import { type Cell, type Element, type Grid, type Room, text } from './elements.ts'
import { fitBlanks, widthOf } from './measure.ts'
import { spaceAround, spaceChoices, writingLine, WRITING_HEIGHT } from './panels.ts'

const PADDING = 8

/** A framed question: its number and words on a band, then ruled room for working, then the line for the answer. */
export function question({ label, content, lines }: FormField, number: string, room: Room): Grid {
  const { theme, styles } = room
  const edge = writingLine(theme)
  const badge = Math.max(24, 12 + widthOf([{ text: number }], styles['Panel Title']))
  const width = room.width - 2 * PADDING
  const head: Cell[] = [
    {
      elements: [text('Panel Title', number, { align: 'center', color: '#ffffff', after: 0 })],
      fill: theme.heading,
      middle: true,
      borders: { top: edge, start: edge },
    },
    {
      elements: [text('Normal', label, { after: 0, line: 1 })],
      fill: theme.tint,
      borders: { top: edge, end: edge },
      padding: [4, PADDING, 4, PADDING],
    },
  ]
  const input: Element = { kind: 'input', width, height: WRITING_HEIGHT, description: plainText(label) }
  const isChoice = content.some(({ tick }) => tick !== undefined)
  const answer = text('Normal', fitBlanks(spaceChoices(content), styles.Normal, width), {
    align: isChoice ? 'start' : 'end',
    after: 0,
  })
  const parts = [...Array<Element>(lines).fill(input), ...(content.length > 0 ? [answer] : [])]
  const rows = parts.map((one, at): Cell[] => {
    const [above, below] = one === answer ? [isChoice ? 5 : 9, 5] : [0, 0]
    const bottom = at === parts.length - 1 ? edge : { color: theme.rule, width: 0.5 }
    return [
      {
        elements: [one],
        span: 2,
        padding: [above, PADDING, below, PADDING],
        borders: { start: edge, end: edge, bottom },
      },
    ]
  })
  const widths = [badge, room.width - badge]
  return { kind: 'grid', widths, rows: [head, ...rows], whole: lines <= 16, before: 4, after: styles.Normal.after }
}

/** Statements with a box under each point. The points are evenly spaced, whatever the words at their ends. */
export function ratingScale({ points, ends }: Scale, statements: Inline[][], room: Room): Grid {
  const { theme, styles } = room
  const words = points.flatMap((point) => point.split(' '))
  const least = 8 + Math.max(...words.map((word) => widthOf([{ text: word, bold: true }], styles['Table Text'])))
  const longest = Math.max(...statements.map((spans) => widthOf(spans, styles['Table Text'])))
  const lead = Math.max(room.width / 5, Math.min(longest + 20, room.width - points.length * Math.max(least, 26)))
  const line = { color: theme.rule, width: 0.5 }
  const cell = (element: Element, rest: Partial<Cell> = {}): Cell => ({
    elements: [element],
    middle: true,
    padding: [4, 2, 4, 2],
    ...rest,
  })
  const half = Math.floor(points.length / 2)
  const anchors = ends.map((end, at) =>
    cell(text('Field Label', end, { align: at === 0 ? 'start' : 'end' }), {
      span: at === 0 ? half : points.length - half,
      padding: [0, 2, 2, 2],
    }),
  )
  const header = ['', ...points].map((point) =>
    cell(text('Table Text', [{ text: point, bold: true }], { align: 'center', color: theme.heading }), {
      fill: theme.tint,
    }),
  )
  const rows = statements.map((spans) => [
    cell(text('Table Text', spans), { borders: { bottom: line } }),
    ...points.map((point) => {
      const box = { text: '☐', tick: false, name: `${plainText(spans)} ${point}` }
      return cell(text('Table Text', [box], { align: 'center', size: styles.Normal.size + 4 }), {
        borders: { bottom: line },
      })
    }),
  ])
  return {
    kind: 'grid',
    widths: [lead, ...points.map(() => (room.width - lead) / points.length)],
    rows: [...(anchors.length > 0 ? [[{ elements: [] }, ...anchors]] : []), header, ...rows],
    header: anchors.length === 0,
    whole: rows.length <= 12,
    before: 4,
    after: spaceAround(room),
  }
}
