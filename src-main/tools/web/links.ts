const DESTINATION = String.raw`(?<=\]\()(?:<([^>\n]{1,2000})>|((?:\\.|[^\s)\\]){1,2000})(?=[\s)]))`
/** Matched only to be passed over: `handlers[i](event)` is no link. */
const ESCAPE_OR_CODE = '\\\\.|(?<ticks>`+)[^]*?\\k<ticks>'
const LINK = new RegExp(`${DESTINATION}|${ESCAPE_OR_CODE}`, 'g')

/** A model can follow only a link that it sees in full, and without Markdown's escapes. */
export function withWholeLinks(markdown: string, base: URL): string {
  return markdown.replace(LINK, (whole, bracketed?: string, bare?: string) => {
    const link = (bracketed ?? bare)?.replaceAll(/\\(.)/g, '$1')
    return link && URL.canParse(link, base.href) ? new URL(link, base).href : whole
  })
}
