import { decodeXML } from 'entities/decode'
import { Parser } from 'saxen'
import { checkLevels } from '../limits.ts'

/** Names have no prefix, because each program that writes Office files picks its own. */
export interface Element {
  name: string
  attributes: Record<string, string | undefined>
  children: Element[]
  text: string
}

interface Listeners {
  /** The attributes are as written: with prefixes and entities. */
  open: (name: string, attributes: () => Record<string, string>) => void
  close: (name: string) => void
  text: (text: string) => void
}

export const local = (name: string): string => name.slice(name.indexOf(':') + 1)

/** For parts too large to hold as a tree. */
export function scanXml(xml: string, { open, close, text }: Listeners): void {
  if (!xml) return
  new Parser()
    .on('openTag', (name, attributes) => open(local(name), attributes))
    .on('closeTag', (name) => close(local(name)))
    .on('text', (value) => text(value.includes('&') ? decodeXML(value) : value))
    .on('cdata', text)
    .parse(xml)
}

export function parseXml(xml: string): Element {
  const top: Element = { name: '', attributes: {}, children: [], text: '' }
  const parents: Element[] = []
  let current = top
  scanXml(xml, {
    open(name, written) {
      const element: Element = { name, attributes: {}, children: [], text: '' }
      for (const [key, value] of Object.entries(written())) element.attributes[local(key)] = decodeXML(value)
      current.children.push(element)
      checkLevels(parents.push(current))
      current = element
    },
    close: () => (current = parents.pop() ?? top),
    text: (text) => (current.text += text),
  })
  return top.children[0] ?? top
}

/** The first element at the end of this path of names. */
export function child(element: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce((parent, name) => parent?.children.find((one) => one.name === name), element)
}

/** Office keeps most settings in an attribute of this name. */
export const valueAt = (element: Element | undefined, ...path: string[]): string | undefined =>
  child(element, ...path)?.attributes.val

export const isTrue = (flag: string | undefined): boolean => flag === '1' || flag === 'true'

/** The outermost elements of this name, at any depth. */
export function all(element: Element | undefined, name: string, found: Element[] = []): Element[] {
  for (const one of element?.children ?? []) {
    if (one.name === name) found.push(one)
    else all(one, name, found)
  }
  return found
}

/** Line breaks and tabs become spaces. */
export function textIn(element: Element | undefined, name = 't'): string {
  if (element?.name === name) return element.text
  if (/^(?:br|cr|tab)$/.test(element?.name ?? '')) return ' '
  return element?.children.map((one) => textIn(one, name)).join('') ?? ''
}
