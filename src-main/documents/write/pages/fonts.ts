import { STAND_INS } from '../../render/canvas.ts'
import { eastAsianLanguage } from '../scripts.ts'

// What macOS, Windows and Linux each have. A character that none of these holds is taken from any installed font.
const SANS = ['Arial', 'Liberation Sans', 'Helvetica Neue', 'Noto Sans']
const OTHER_SCRIPTS = [
  'Noto Sans Arabic',
  'Noto Sans Devanagari',
  'Kohinoor Devanagari',
  'Nirmala UI',
  'Noto Sans Thai',
  'Thonburi',
  'Leelawadee UI',
]
const EAST_ASIAN = {
  ja: ['Hiragino Sans', 'Yu Gothic', 'Noto Sans CJK JP'],
  ko: ['Apple SD Gothic Neo', 'Malgun Gothic', 'Noto Sans CJK KR'],
  zh: ['PingFang SC', 'Hiragino Sans GB', 'Microsoft YaHei', 'Noto Sans CJK SC'],
}
const SERIF = /georgia|cambria|garamond|times|palatino|baskerville|antiqua|(?<!sans.)serif/i

/** The font, and after it those that take its place where it is not installed or lacks a character of the text. */
export function fontsFor(font: string, text: string): string[] {
  return [
    font,
    ...Object.entries(STAND_INS).flatMap(([name, standIn]) => (name === font ? standIn : [])),
    // Typst brings this one along.
    ...(SERIF.test(font) ? ['Libertinus Serif'] : []),
    ...SANS,
    ...OTHER_SCRIPTS,
    ...EAST_ASIAN[eastAsianLanguage(text)],
    ...Object.values(EAST_ASIAN).flat(),
    'DejaVu Sans',
    'Libertinus Serif',
  ]
}
