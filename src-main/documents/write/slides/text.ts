import { measureText } from '../../render/canvas.ts'
import { equationSpans } from '../equation-text.ts'
import type { Inline } from '../markdown/blocks.ts'
import type { Design, Paragraph } from './types.ts'

export const SMALLEST = 12
export const CODE_FONT = 'Courier New'
const LINE_HEIGHT = 1.22
/** Programs differ a little in how they space letters, and a line that breaks unforeseen would overflow. */
const SAFETY = 1.03
/** A word this long is an address, which may break anywhere. */
const LONG_WORD = 25
const WORD =
  /\n|[^\S\n\u00a0]+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\u00a0)+/gu

export const plain = (text: string): Inline[] => (text ? [{ text }] : [])
export const indentOf = ({ depth = 0, size, marker }: Paragraph): number =>
  size * (depth * 1.1 + (typeof marker === 'number' ? 0.7 : 0))

/** Equations become styled text, since few programs show Office's own on a slide. */
export const withEquations = (spans: Inline[]): Inline[] =>
  spans.flatMap((span) => (span.math ? equationSpans(span.math) : span))

interface Word {
  text: string
  width: number
}

function wordsOf({ spans, size, bold, heading }: Paragraph, design: Design): Word[] {
  return withEquations(spans).flatMap((span) => {
    const font = span.code ? CODE_FONT : heading ? design.headingFont : design.font
    const style = { font, size: size * SAFETY, bold: span.bold ?? bold }
    return (String(span.note ?? span.text).match(WORD) ?? []).map((text) => ({ text, width: measureText(text, style) }))
  })
}

/** The width that a paragraph needs for its widest word, and to stay on one line. */
export function widthsOf(paragraph: Paragraph, design: Design): { word: number; line: number } {
  let [word, line, current] = [0, 0, 0]
  for (const { text, width } of wordsOf(paragraph, design)) {
    current = text === '\n' ? 0 : current + width
    line = Math.max(line, current)
    word = Math.max(word, width * Math.min(1, LONG_WORD / text.length))
  }
  return { word, line }
}

/** Infinite where an ordinary word would have to be broken. */
export function linesOf(paragraph: Paragraph, width: number, design: Design): number {
  const room = width - indentOf(paragraph) + 0.01
  let [lines, used] = [1, 0]
  for (const word of wordsOf(paragraph, design)) {
    if (word.text === '\n') [lines, used] = [lines + 1, 0]
    else if (used + word.width <= room || !word.text.trim()) used += word.width
    else if (room <= 0 || (word.width > room && word.text.length < LONG_WORD)) return Infinity
    else [lines, used] = [lines + Math.floor(word.width / room) + Number(used > 0), word.width % room]
  }
  return lines
}

export function heightOf(paragraphs: Paragraph[], width: number, design: Design): number {
  return sum(
    paragraphs.map(
      (one, index) => linesOf(one, width, design) * one.size * LINE_HEIGHT + (index > 0 ? (one.before ?? 0) : 0),
    ),
  )
}

export const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)
