// XML as a tree that keeps every tag as it was written, so that whatever is not changed is written back byte for byte.
import { decodeXML } from 'entities/decode'
import { checkLevels } from '../../limits.ts'
import { local } from '../../read/xml.ts'
import { type Xml, xml } from '../../write/office/xml.ts'

/** An element, or the text between two tags, which has no name and lies in `open`. */
export interface Node {
  /** Without its prefix. */
  name: string
  open: string
  /** Empty for an element that closes itself. */
  close: string
  children: Node[]
  parent?: Node
}

export type Side = 'before' | 'after'

const TOKEN = /<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<(\/?)([^\s/>]+)(?:[^"'>]|"[^"]*"|'[^']*')*>|[^<]+/gsy

/** Gives a nameless node that holds the whole source. */
export function parseTree(source: string): Node {
  const top: Node = { name: '', open: '', close: '', children: [] }
  let [current, depth, length] = [top, 0, 0]
  for (const [token, isClosing, name = ''] of source.matchAll(TOKEN)) {
    length += token.length
    if (isClosing) {
      current.close = token
      current = current.parent ?? top
      depth--
      continue
    }
    const node: Node = { name: local(name), open: token, close: '', children: [], parent: current }
    current.children.push(node)
    if (!name || token.endsWith('/>')) continue
    current = node
    checkLevels(++depth)
  }
  if (depth !== 0 || length !== source.length) throw new Error('The XML is not well formed.')
  return top
}

export const markupOf = (node: Node): string => node.open + node.children.map(markupOf).join('') + node.close

export const make = ({ markup }: Xml): Node => parseTree(markup).children[0] as Node

export const copyOf = (node: Node): Node => make({ markup: markupOf(node) })

/** The same element with nothing in it. */
export const shellOf = ({ name, open, close }: Node): Node => ({ name, open, close, children: [] })

export const elementsIn = (node: Node | undefined): Node[] => node?.children.filter(({ name }) => name) ?? []

/** The first element at the end of this path of names. */
export const childAt = (node: Node | undefined, ...path: string[]): Node | undefined =>
  path.reduce((parent, name) => parent?.children.find((one) => one.name === name), node)

/** The elements with one of these names at any depth, in the order of the source. */
export function findAll(node: Node, ...names: string[]): Node[] {
  const found: Node[] = []
  const visit = (one: Node): void => {
    if (names.includes(one.name)) found.push(one)
    one.children.forEach(visit)
  }
  node.children.forEach(visit)
  return found
}

export const enclosing = ({ parent }: Node, name: string): Node | undefined =>
  !parent || parent.name === name ? parent : enclosing(parent, name)

export const textIn = (node: Node): string => decodeXML(node.children.map(({ open }) => open).join(''))

const attributePattern = (name: string): RegExp => new RegExp(`\\s${name}\\s*=\\s*(["'])(.*?)\\1`, 's')

/** `name` has no prefix, and is found under any. */
export function attributeOf(node: Node | undefined, name: string): string | undefined {
  const written = attributePattern(`(?:[\\w.-]+:)?${name}`).exec(node?.open ?? '')?.[2]
  return written && decodeXML(written)
}

/** `name` is written as given, prefix included. Without a value the attribute is removed. */
export function setAttribute(node: Node, name: string, value?: string | number): void {
  const attribute = value === undefined ? '' : xml` ${name}="${value}"`.markup
  node.open = node.open.replace(attributePattern(name), '').replace(/\/?>$/, (end) => attribute + end)
}

/** Puts nodes into `parent`, by default at its end. */
export function put(parent: Node, nodes: Node[], index = parent.children.length): Node {
  if (parent.open.endsWith('/>')) {
    parent.close = `</${/[^<\s/]+/.exec(parent.open)?.[0]}>`
    parent.open = `${parent.open.slice(0, -2)}>`
  }
  for (const node of nodes) node.parent = parent
  parent.children = parent.children.toSpliced(index, 0, ...nodes)
  return parent
}

export function putBeside(anchor: Node, side: Side, ...nodes: Node[]): void {
  if (anchor.parent) put(anchor.parent, nodes, anchor.parent.children.indexOf(anchor) + Number(side === 'after'))
}

export function remove(node: Node | undefined): void {
  if (node?.parent) node.parent.children = node.parent.children.filter((one) => one !== node)
}
