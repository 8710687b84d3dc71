/** Text as a search compares it: without letter case, and without the accents of Latin, Greek and Cyrillic letters. */
export const folded = (text: string): string =>
  text
    .toLowerCase()
    .normalize('NFD')
    .replaceAll(/[\u0300-\u036f]/g, '')
    .normalize()

export const includesFolded = (text: string, search: string): boolean => folded(text).includes(folded(search))
