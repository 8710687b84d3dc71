import { type Block, fillShares, type Inline, plainText, shareIn, type Tone } from './blocks.ts'

const TONES = new Map<string, Tone>([
  ...['note', 'info', 'callout', 'box', 'summary', 'example'].map((name) => [name, 'note'] as const),
  ['tip', 'tip'],
  ['success', 'tip'],
  ['important', 'important'],
  ['warning', 'warning'],
  ['caution', 'caution'],
  ['danger', 'caution'],
])

/** The block that `::: role argument` makes of what it holds. */
export function container(role: string, argument: Inline[], blocks: Block[]): Block {
  const tone = TONES.get(role)
  if (tone) return { kind: 'callout', tone, title: argument, blocks }
  if (role === 'column') return { kind: 'columns', cards: false, columns: [{ share: widthIn(argument), blocks }] }
  if (role === 'columns' || role === 'cards') {
    const columns = splitColumns(blocks, role === 'cards')
    const shares = fillShares(columns.map(({ share }) => share))
    return {
      kind: 'columns',
      cards: role === 'cards',
      columns: columns.map((column, index) => ({ ...column, share: shares[index] ?? 1 })),
    }
  }
  const title: Block[] = argument.length > 0 ? [{ kind: 'heading', level: 3, spans: argument }] : []
  return { kind: 'group', role, blocks: [...title, ...blocks] }
}

export const toneOf = (name: string): Tone => TONES.get(name.toLowerCase()) ?? 'note'

const widthIn = (argument: Inline[]): number => shareIn(plainText(argument)) ?? 0

/** Columns are marked by `::: column`, or else parted by rules, or else begun by headings. Cards may be a list. */
function splitColumns(blocks: Block[], cards: boolean): { share: number; blocks: Block[] }[] {
  const [first] = blocks
  if (cards && blocks.length === 1 && first?.kind === 'list')
    return first.items.map((item) => ({ share: 0, blocks: item }))
  if (blocks.some((block) => block.kind === 'columns' || (block.kind === 'group' && block.role === 'card'))) {
    return blocks.flatMap((block) => {
      if (block.kind === 'columns') return block.columns
      return { share: 0, blocks: block.kind === 'group' ? block.blocks : [block] }
    })
  }
  const hasRules = blocks.some(({ kind }) => kind === 'rule')
  const level = blocks.find((block) => block.kind === 'heading')?.level ?? 0
  const columns: Block[][] = [[]]
  for (const block of blocks) {
    if (hasRules ? block.kind === 'rule' : block.kind === 'heading' && block.level <= level) columns.push([])
    if (block.kind !== 'rule') columns.at(-1)?.push(block)
  }
  const filled = columns.filter((column) => column.length > 0)
  return (filled.length > 1 || cards ? filled : blocks.map((block) => [block])).map((one) => ({
    share: 0,
    blocks: one,
  }))
}
