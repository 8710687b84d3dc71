/** Roles and names match without regard to case or spacing: "Fact checker" is "fact-checker". */
export function matchKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/[\s_-]+/g, '')
}
