import type { Theme } from '../look.ts'
import type { OfficePackage } from '../office/package.ts'
import type { Element, List, Text } from '../pages/elements.ts'
import type { Style, StyleName } from '../pages/styles.ts'
import type { StyleId } from './styles.ts'

/** What is needed to write into one part of a Word file, such as its body or a header. */
export interface Part {
  file: OfficePackage
  path: string
  theme: Theme
  styles: Record<StyleName, Style>
  styleId: StyleId
  numbering: Map<List, number>
  /** The headings in the contents list, each with its bookmark and page. */
  contents: Map<Text, { bookmark: string; page?: number }>
  /** A picture of each equation and diagram. */
  fallbacks: Map<Element, Extract<Element, { kind: 'picture' }>>
  /** A number that no other drawing or bookmark in the file has. */
  nextId: () => number
}
