const GAP = String.raw`[^\p{L}\p{N}]*`

/** Where a quote starts and ends in a text, whatever its gaps and punctuation. An ellipsis stands for words left out. */
export function findQuote(text: string, quote: string): [start: number, end: number] | undefined {
  let [start, end] = [-1, 0]
  for (const piece of quote.normalize('NFKC').split(/\.{3}/)) {
    const signs = piece.match(/[\p{L}\p{N}]/gu)
    if (!signs) continue
    const pattern = new RegExp(String.raw`(?<!\d)${signs.join(GAP)}(?!(?<=\d)\d)%?`, 'giu')
    pattern.lastIndex = end
    const found = pattern.exec(text)
    if (!found) return undefined
    if (start === -1) start = found.index
    end = pattern.lastIndex
  }
  return start === -1 ? undefined : [start, end]
}
