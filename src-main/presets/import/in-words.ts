import { oneLine } from '../../contract/format.ts'

const ACRONYM = /(?<=^| )(ai|api|cli|ml|pr|qa|seo|sql|ui|ux)(?= |$)/g

/** `code_reviewer` becomes "Code reviewer". */
export function inWords(name: string): string {
  const words = oneLine(name.replace(/[_-]+/g, ' ')) || name
  return words.replace(ACRONYM, (acronym) => acronym.toUpperCase()).replace(/^./u, (first) => first.toUpperCase())
}
