// Whether words of the user's look meant for all work. A wrong guess costs one click, so no model is asked.
import { oneLine } from '../contract/format.ts'
import { NOTE_LIMITS } from '../contract/memory.ts'

/** A longer text is mostly something pasted, whose sentences are not the user's. */
const LONGEST_TEXT = 2000
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|Dr|Mrs?|Ms|z\. ?B)\.)\s+(?=[\p{Lu}\p{Lo}"“])|(?<=[。！？])|\n/u

const anyOf = (...phrases: string[]): RegExp => new RegExp(`(?<!\\p{L})(?:${phrases.join('|')})(?!\\p{L})`, 'iu')

const FOR_GOOD = anyOf(
  // "Always give euros" is a rule, and "the customer never paid" is a fact.
  '(?:^|[,:;–—-] |(?:please|and|but|should|must|to|we|i) )(?:always|never)(?! (?:mind|said|asked|got|had|saw|was|were))',
  'always(?=[.!]?$)',
  "don['’]t ever|from now on|^in (?:the )?future|in future|going forward|(?:every|each|next) time|by default|as a rule|in general",
  '^(?:please )?remember|(?:i|we) prefer|(?:house|our) style',
  '(?:in|for|on) (?:all (?:of )?(?:my|our|future)|every (?:report|document|deck|project))',
  'bitte (?:immer|nie)|^(?:immer|nie)|niemals|grundsätzlich|(?:zu)?künftig|in zukunft|ab (?:jetzt|sofort)',
  'toujours|désormais|dorénavant|à l.avenir|siempre|a partir de ahora|sempre|altijd|voortaan',
)
/** Matters of house style, which hold everywhere unless the sentence points at one place. */
const OF_STYLE = anyOf(
  '(?:british|american|uk|us) (?:english|spelling)|oxford commas?|em.dash(?:es)?|emojis?|exclamation marks|jargon',
  'decimal commas?|metric units|(?:passive|active) voice|sentence case|dates? (?:as|like|format)',
  '(?:amounts|prices|figures) in (?:euros|dollars|pounds|francs|eur|usd|gbp|chf)',
)
const ONE_PLACE = anyOf('this|here|(?:page|slide|row|column|table|section|paragraph|sheet) \\d+')
const ONLY_NOW = anyOf('this (?:time|once)|for now|just here')

/** The sentences of `text` that could stand as notes. */
export function generalSentences(text: string): string[] {
  if (text.length > LONGEST_TEXT) return []
  return text
    .split(SENTENCE_END)
    .map((sentence) => oneLine(sentence).replace(/^(?:[-*•]|\d+[.)]) /, ''))
    .filter(
      (sentence) => sentence.length <= NOTE_LIMITS.each && !/^>|[?？]$/.test(sentence) && !ONLY_NOW.test(sentence),
    )
    .filter((sentence) => FOR_GOOD.test(sentence) || (OF_STYLE.test(sentence) && !ONE_PLACE.test(sentence)))
}
