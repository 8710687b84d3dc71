import { type Inline, plainText } from './blocks.ts'

/** The quotes around a sheet's name in a cited cell, and a figure's own signs as in 5'10" or 1'000, stay straight. */
const QUOTES = /'[^'\n!]{1,31}'!|\d'\d+"?|['"]/g
const BEFORE_OPENING = /^$|[\s([{“‘–—/=-]/
const ELISION = /^(?:\d0s|\d\d(?![\d%'.,]| \w+')|tis\b|em\b|n')/

/** Turns typewriter quotes into a printer's. Only English has its quotation marks set, since other languages have their own. */
export function curlText(text: string, lang = 'en'): string {
  const isEnglish = /^en/i.test(lang)
  let [isOpen, openedAt] = [false, -2]
  return text.replaceAll(QUOTES, (mark: string, at: number) => {
    if (mark.length > 1) return mark
    const [before, after] = [text[at - 1] ?? '', text.slice(at + 1, at + 20)]
    if (!isEnglish) return mark === "'" && /^\p{L}{2}$/u.test(before + after[0]) ? '’' : mark
    const opens = (BEFORE_OPENING.test(before) || openedAt === at - 1) && /^\S/.test(after)
    if (opens) openedAt = at
    if (mark === "'") return opens && !ELISION.test(after) ? '‘' : '’'
    // A mark that closes nothing stands for inches or seconds.
    if (!opens && !isOpen) return mark
    isOpen = opens
    return opens ? '“' : '”'
  })
}

/** The same across a paragraph's spans. Code, equations and addresses stay as they are. */
export function curlSpans(spans: Inline[], lang?: string): Inline[] {
  if (!/['"]/.test(plainText(spans))) return spans
  const isLiteral = ({ code, math, link, text }: Inline): boolean => !!(code || math || link?.endsWith(text))
  const curled = curlText(
    spans.map((span) => (isLiteral(span) ? 'x'.repeat(span.text.length) : span.text)).join(''),
    lang,
  )
  let end = 0
  return spans.map((span) => {
    const text = curled.slice(end, (end += span.text.length))
    return isLiteral(span) ? span : { ...span, text }
  })
}
