import { escapeRegExp } from '../../../contract/format.ts'

const URL_PATTERN = /(?:https?:\/\/|(?<![\w.@/-])www\.(?=\w))(?:[^\s<>"`|()[\]“”，。、；（）「」]|\([^\s()]*\))+/gi

/** The addresses in a text. One in `code` is an example, not a source. */
export function findUrls(text: string): string[] {
  const found = text.replaceAll(/`[^`\n]*`|"\$(?:schema|id)": *"[^"]*"/g, '').match(URL_PATTERN) ?? []
  return [
    ...new Set(
      found.map((url) =>
        url
          .slice(0, 2000)
          .replaceAll(/\\(?=[_&*])/g, '')
          .replace(/[.,;:!?'*_\\]+$/, ''),
      ),
    ),
  ]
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

/** Also without its scheme, or broken across lines as in a PDF, but never as the start of a longer address. */
export function mentionsUrl(text: string, url: string): boolean {
  const bare = url
    .replace(/^(?:https?:\/\/)?(?:www\.)?/i, '')
    .replace(/#.*/, '')
    .replace(/\/$/, '')
  const letters = Array.from(bare, escapeRegExp).join(String.raw`[\n\\]?`)
  return new RegExp(String.raw`(?<![\w.@-])(?:www\.)?${letters}/?(?![\w/=&%-]|[.?]\w)`, 'i').test(text)
}
