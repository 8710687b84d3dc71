// PowerPoint 97 files, as [MS-PPT] describes them. No library gives their slide numbers.
import { CFB } from '@e965/xlsx'
import { oneLine } from '../../../contract/format.ts'
import { checkLevels } from '../../limits.ts'
import type { Parsed } from '../../types.ts'
import { picture, writeTable } from '../markdown.ts'
import { passwordProtected } from '../office.ts'
import { joinSlides } from '../parts.ts'
import { readPptx } from '../pptx.ts'

interface PptRecord {
  type: number
  instance: number
  data: Buffer
  children: PptRecord[]
}

const TYPES = {
  slide: 1007,
  listed: 1011,
  show: 1017,
  object: 3009,
  listedText: 3998,
  textHeader: 3999,
  wideText: 4000,
  narrowText: 4008,
  list: 4080,
  group: 0xf003,
  shape: 0xf004,
  shapeKind: 0xf00a,
  anchor: 0xf00f,
}
const [SLIDE_LIST, NOTES_LIST, PICTURE_SHAPE] = [0, 2, 75]
const TITLES = [0, 6]
const ENCRYPTED = 0xf3d1c4df

function recordAt(stream: Buffer, at: number, depth = 0): PptRecord {
  checkLevels(depth)
  const [kind, data] = [stream.readUInt16LE(at), stream.subarray(at + 8, at + 8 + stream.readUInt32LE(at + 4))]
  const children: PptRecord[] = []
  for (let next = 0; (kind & 15) === 15 && next + 8 <= data.length; next += 8 + data.readUInt32LE(next + 4))
    children.push(recordAt(data, next, depth + 1))
  return { type: stream.readUInt16LE(at + 2), instance: kind >> 4, data, children }
}

const find = ({ children }: PptRecord, type: number): PptRecord[] =>
  children.flatMap((one) => (one.type === type ? one : find(one, type)))

export function readPpt(bytes: Buffer, name: string): Parsed {
  if (bytes.toString('latin1', 0, 2) === 'PK') return readPptx(bytes, name)
  const file = CFB.read(bytes, { type: 'buffer' })
  const streamOf = (title: string): Buffer => Buffer.from(CFB.find(file, title).content)
  const [user, stream] = [streamOf('Current User'), streamOf('PowerPoint Document')]
  if (user.readUInt32LE(12) === ENCRYPTED) throw passwordProtected(name)

  // Each save appends what changed, so the newest place of a record counts.
  const places = new Map<number, number>()
  const newest = user.readUInt32LE(16)
  for (let at = newest, before = Infinity; at > 0 && at < before; [before, at] = [at, stream.readUInt32LE(at + 16)]) {
    const { data } = recordAt(stream, stream.readUInt32LE(at + 20))
    for (let next = 0; next < data.length;) {
      const entry = data.readUInt32LE(next)
      next += 4
      for (let id = entry & 0xfffff; id < (entry & 0xfffff) + (entry >>> 20); id++, next += 4)
        if (!places.has(id)) places.set(id, data.readUInt32LE(next))
    }
  }
  const saved = (id: number): PptRecord => recordAt(stream, places.get(id) ?? -1)
  const deck = saved(stream.readUInt32LE(newest + 24))

  /** The deck's lists name its pages, each followed by the text of its placeholders. */
  function pagesOf(list: number): { id: number; page: PptRecord; blocks: string[] }[] {
    const records = find(deck, TYPES.list).find(({ instance }) => instance === list)?.children ?? []
    return splitAt(records, TYPES.listed).map(([{ data }, ...texts]) => {
      const page = saved(data.readUInt32LE(0))
      return { id: data.readUInt32LE(12), page, blocks: blocksOf(page, textsIn(texts)).filter(Boolean) }
    })
  }
  const notes = new Map(pagesOf(NOTES_LIST).map(({ id, blocks }) => [id, blocks.join('\n')]))
  return joinSlides(
    pagesOf(SLIDE_LIST).map(({ page, blocks }) => ({
      blocks,
      notes: notes.get(find(page, TYPES.slide)[0]?.data.readUInt32LE(16) ?? 0) ?? '',
      isHidden: ((find(page, TYPES.show)[0]?.data.readUInt16LE(10) ?? 0) & 4) !== 0,
    })),
  )
}

function splitAt(records: PptRecord[], type: number): [PptRecord, ...PptRecord[]][] {
  const groups: [PptRecord, ...PptRecord[]][] = []
  for (const record of records) {
    if (record.type === type) groups.push([record])
    else groups.at(-1)?.push(record)
  }
  return groups
}

function textsIn(records: PptRecord[]): string[] {
  return splitAt(records, TYPES.textHeader).map(([header, ...rest]) => {
    const letters = rest.find(({ type }) => type === TYPES.wideText || type === TYPES.narrowText)
    const text =
      letters?.data
        .toString(letters.type === TYPES.wideText ? 'utf16le' : 'latin1')
        .replaceAll(/[\r\v]/g, '\n')
        .trim() ?? ''
    // A lone star stands for the slide's number or the date.
    if (text === '*' || !text) return ''
    return TITLES.includes(header.data.readUInt32LE(0)) ? `# ${oneLine(text)}` : text
  })
}

function blocksOf(parent: PptRecord, listed: string[], isGroup = false): string[] {
  const textOf = (shape: PptRecord): string => {
    const reference = find(shape, TYPES.listedText)[0]
    if (reference) return listed[reference.data.readUInt32LE(0)] ?? ''
    if (find(shape, TYPES.object).length > 0) return '(An embedded chart or object, which is not read.)'
    if (find(shape, TYPES.shapeKind)[0]?.instance === PICTURE_SHAPE) return picture()
    return textsIn(shape.children.flatMap(({ children }) => children)).join('\n')
  }
  // A table is a group of shapes on a grid.
  const cells = parent.children.flatMap((shape) => {
    const anchor = isGroup && shape.type === TYPES.shape ? find(shape, TYPES.anchor)[0]?.data : undefined
    const text = anchor && textOf(shape)
    return anchor && text ? { text, left: anchor.readInt32LE(0), top: anchor.readInt32LE(4) } : []
  })
  const [lefts, tops] = (['left', 'top'] as const).map((side) =>
    [...new Set(cells.map((cell) => cell[side]))].sort((a, b) => a - b),
  )
  const isGrid = lefts && tops && lefts.length > 1 && tops.length > 1 && cells.length * 2 > lefts.length * tops.length
  if (isGrid && parent.children.every(({ type }) => type === TYPES.shape)) {
    const rows = Map.groupBy(cells, ({ top }) => top)
    return [
      writeTable(
        tops.map((top) =>
          lefts.map((left) => rows.get(top)?.flatMap((cell) => (cell.left === left ? cell.text : [])) ?? []),
        ),
      ),
    ]
  }
  return parent.children.flatMap((one) =>
    one.type === TYPES.shape ? textOf(one) : blocksOf(one, listed, one.type === TYPES.group),
  )
}
