import { type Block, plainText } from './markdown/blocks.ts'

const RTL = String.raw`\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}`
const STARTS_RTL = new RegExp(String.raw`^\P{L}*[${RTL}]`, 'u')
const RTL_RUN = new RegExp(String.raw`([${RTL}](?:\P{L}*[${RTL}]+)*)`, 'u')

/** A block runs the way its first letter does. */
export function isRightToLeft(block: Block | undefined): boolean {
  if (!block) return false
  if ('spans' in block) return STARTS_RTL.test(plainText(block.spans))
  if (block.kind === 'table') return STARTS_RTL.test(plainText(block.rows[0]?.flat() ?? []))
  if (block.kind === 'list') return isRightToLeft(block.items[0]?.[0])
  return block.kind === 'quote' && isRightToLeft(block.blocks[0])
}

/** Word must be told the direction of each run. Punctuation between runs follows the paragraph. */
export function splitByDirection(text: string, paragraphIsRtl: boolean): { text: string; rtl: boolean }[] {
  const runs = text.split(paragraphIsRtl ? /(\p{sc=Latin}(?:[\p{sc=Latin}\d .,:/@_-]*[\p{sc=Latin}\d])?)/u : RTL_RUN)
  return runs.map((run, index) => ({ text: run, rtl: paragraphIsRtl === (index % 2 === 0) })).filter((run) => run.text)
}

/** Chinese, Japanese and Korean draw the characters that they share differently. */
export function eastAsianLanguage(text: string): 'ja' | 'ko' | 'zh' {
  if (/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text)) return 'ja'
  return /\p{sc=Hangul}/u.test(text) ? 'ko' : 'zh'
}
