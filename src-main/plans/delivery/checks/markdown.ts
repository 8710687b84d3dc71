// Checks run on the main thread for every output, so they look at lines instead of loading a Markdown parser.

interface Fence {
  language: string
  code: string[]
}

function split(markdown: string): { prose: string[]; fences: Fence[] } {
  const prose: string[] = []
  const fences: Fence[] = []
  let opener = ''
  for (const line of markdown.split(/\r?\n/)) {
    const [, marks = '', language = ''] = /^\s*(`{3,}(?!.*`)|~{3,})\s*(\S*)/.exec(line) ?? []
    if (opener && marks.startsWith(opener) && !language) opener = ''
    else if (opener) fences.at(-1)?.code.push(line)
    else if (!marks) prose.push(line)
    else {
      opener = marks
      fences.push({ language, code: [] })
    }
  }
  return { prose, fences }
}

export function withoutCode(markdown: string): string {
  return split(markdown).prose.join('\n')
}

export function chartBlocks(markdown: string): string[] {
  return split(markdown).fences.flatMap(({ language, code }) => (language === 'chart' ? code.join('\n') : []))
}

/** The title in the front matter is one too. */
export function headings(markdown: string): string[] {
  return split(markdown).prose.filter(
    (line, index, lines) =>
      /^(?: {0,3}#{1,6}|title:)\s/.test(line) || /^ {0,3}(?:=+|-+) *$/.test(lines[index + 1] ?? ''),
  )
}

/** What a reader sees: no marks of emphasis, no addresses behind links, no footnote or list numbers. */
export function visibleText(markdown: string): string {
  return markdown
    .replaceAll(/ ?<br ?\/?> ?/g, ' ')
    .replaceAll(/\]\([^()\s]*(?:\([^()\s]*\)[^()\s]*)?\)|\[\^[^\]\s]{1,100}\]|^ *\d+[.)] /gm, '')
    .replaceAll(/\\(?=\W)|[*_`[\]]/g, '')
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u

/** Words as a word processor counts them, without footnotes, page margins and code. Scripts that use no spaces are cut by dictionary. */
export function countWords(markdown: string): number {
  const body = visibleText(withoutCode(markdown).replaceAll(/^(?:\[[^\]\n]+\]|\(Page (?:header|footer)): .*/gm, ''))
  let segmenter: Intl.Segmenter | undefined
  let words = 0
  for (const run of body.split(/[\s|。、，]+/)) {
    if (!UNSPACED.test(run)) words += Number(/[\p{L}\p{N}]/u.test(run))
    else {
      segmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' })
      for (const { isWordLike } of segmenter.segment(run)) words += Number(isWordLike)
    }
  }
  return words
}
