// The parser's time grows with the square of a table's length, so it is given a long table in pieces.
import type { Nodes, Root } from 'mdast'

const PIECE_ROWS = 100
/** The header of each later piece. No source holds this control character. */
const JOINT = '\n\n|\x03|\n|-|'
const TABLE_BODY = /^\|[-:| ]*-[-:| ]*\n(?:\|.*(?:\n|$))+/gm
const PIECE = new RegExp(String.raw`(?:.+\n){${PIECE_ROWS}}.+(?=\n.)`, 'g')

export function parseInPieces(markdown: string, parse: (text: string) => Root): Root {
  const cut = markdown.replaceAll(TABLE_BODY, (body) => body.replaceAll(PIECE, `$&${JOINT}`))
  const root = parse(cut)
  if (cut === markdown) return root
  const isJoint = (node: Nodes | undefined): boolean =>
    !!node && ('children' in node ? isJoint(node.children[0]) : node.type === 'text' && node.value === '\x03')
  const children: Root['children'] = []
  for (const node of root.children) {
    const last = children.at(-1)
    if (node.type === 'table' && isJoint(node)) {
      node.children.shift()
      if (last?.type === 'table') {
        last.children.push(...node.children)
        continue
      }
    }
    children.push(node.type === 'code' ? { ...node, value: node.value.replaceAll(JOINT, '') } : node)
  }
  return { ...root, children }
}
