import type { Composed } from '../compose.ts'
import type { Align, Inline } from '../markdown/blocks.ts'
import type { Stage } from './stage.ts'

/** Lengths and type sizes are in the points of a slide that is 540 high, whatever the template's real size. */
export interface Box {
  x: number
  y: number
  width: number
  height: number
}

export interface Placeholder {
  type: string | undefined
  index: string | undefined
  box: Box
  /** The part of `box` that text can use. */
  inner: Box
  size: number
  /** Whether its text has that size without being told. */
  passesSizeOn: boolean
  /** Only where its text would not take the colour by itself. */
  color: string | undefined
  bold: boolean
  capitals: boolean
  text: string
}

export interface Layout {
  path: string
  title: Placeholder
  /** From left to right. */
  bodies: Placeholder[]
  footer: Placeholder | undefined
  number: Placeholder | undefined
}

/** Colours are `#rrggbb`. */
export interface Palette {
  paper: string
  ink: string
  muted: string
  rule: string
  tint: string
  /** The accent, made strong enough for text. */
  strong: string
  second: string
  series: string[]
}

/** What a template, the user's or the built-in one, offers a slide. */
export interface Design {
  /** Real points to one of a `Box`. */
  scale: number
  page: Box
  /** Where a slide's content goes. */
  content: Box
  layouts: Record<'cover' | 'section' | 'titleOnly' | 'oneBody' | 'twoBodies', Layout>
  palette: Palette
  /** The theme's name for a colour, so that shapes follow a change of theme. */
  themeNames: Map<string, string>
  font: string
  headingFont: string
}

export interface Paragraph {
  spans: Inline[]
  size: number
  /** Without one, the text takes the colour of its placeholder. */
  color?: string
  bold?: boolean
  italic?: boolean
  /** It is set in the font for headings. */
  heading?: boolean
  align?: Align
  /** The space above it. */
  before?: number
  /** How deep in a list it lies, from 1. */
  depth?: number
  /** A bullet, or the number that its list starts at. */
  marker?: 'bullet' | number
}

/** What a piece is measured in. */
export interface Scene {
  design: Design
  document: Composed
  width: number
  /** Of running text. All other sizes follow from it. */
  size: number
  /** The piece has the slide to itself, apart from a line or two. */
  alone: boolean
}

/** Something on a slide, measured for one width and size. */
export interface Piece {
  /** The height that it needs. It is infinite where the piece is too wide. */
  least: number
  /** The height that it can fill well. */
  most: number
  draw: (stage: Stage, box: Box) => void | Promise<void>
}
