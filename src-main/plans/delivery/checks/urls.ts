const SIGN = String.raw`(?:[^\s<>"\x60|()[\]“”，。、；（）「」]|\([^\s()]*\))`
const URL_PATTERN = new RegExp(String.raw`(?:https?://|(?<![\w.@/-])www\.(?=\w))${SIGN}+`, 'gi')
/** An address with or without its scheme, and the starts of the lines after it, on which it may run on. */
const MENTION = new RegExp(
  String.raw`(?:https?://|(?<![\w.@/-])(?=[a-z\d-]{1,63}\.[\w.-]{0,200}[a-z]))(${SIGN}+)(?=((?:\n${SIGN}+){0,4}))`,
  'gi',
)

/** The addresses in a text. One in `code` is an example, not a source. */
export function findUrls(text: string): string[] {
  const found = text.replaceAll(/`[^`\n]*`|"\$(?:schema|id)": *"[^"]*"/g, '').match(URL_PATTERN) ?? []
  return [...new Set(found.map(trimmed))]
}

/** Without Markdown's escapes, and without the punctuation of the sentence around it. */
function trimmed(url: string): string {
  return url
    .slice(0, 2000)
    .replaceAll(/\\(?=[_&*])/g, '')
    .replace(/[.,;:!?'*_\\]+$/, '')
}

export function withoutUrls(text: string): string {
  return text.replaceAll(URL_PATTERN, '')
}

/** The same for two spellings of one page. */
export function pageOf(url: string): string {
  const whole = url.replace(/^www\./i, 'https://')
  if (!URL.canParse(whole)) return url
  const { host, pathname, searchParams } = new URL(whole)
  const query = [...searchParams].filter(([name]) => !name.startsWith('utm_'))
  return `${host.replace(/^www\./, '')}${pathname.replace(/\/$/, '')}?${new URLSearchParams(query).toString()}`
}

/** The pages that a text mentions, also without their scheme, or broken across lines as in a PDF. */
export function pagesIn(text: string): string[] {
  return Array.from(text.matchAll(MENTION), ([, start = '', rest = '']) => (start + rest).split('\n')).flatMap(
    (lines) => lines.map((_, last) => pageOf(`https://${trimmed(lines.slice(0, last + 1).join(''))}`)),
  )
}
