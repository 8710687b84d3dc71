import type { CheckResult } from '../../../contract/outputs.ts'
import { extensionsWhere } from '../../../documents/formats.ts'
import { type Evidence, nameOf } from './evidence.ts'
import { withoutUrls } from './urls.ts'

const EXTENSION = String.raw`\.(?:${extensionsWhere().join('|').replaceAll('.', '')})`
const LINKED = new RegExp(String.raw`\]\((?:sandbox:)?([^()\s:]{1,200}${EXTENSION})\)`, 'gi')
/** "I saved it as x.docx", "It has been written to x.csv", "Created x.pdf". Advice such as "save it as x.csv" claims nothing. */
const SAID = new RegExp(
  String.raw`(?:\b(?:I|I['’]ve|I have|been)(?: also| now)?|^\W{0,4}) ?(?:saved|wrote|written|created|exported|generated|attached)\b[^\n.]{0,80}?(?<![^\s\x60*"'“(])([\p{L}\p{N}_./-]{1,200}${EXTENSION})(?!\w)`,
  'gimu',
)

/** The files that a text links to or says were written. */
export function claimedFiles(text: string): string[] {
  const prose = withoutUrls(text)
  const paths = [...prose.matchAll(LINKED), ...prose.matchAll(SAID)].map(([, path = '']) => path.replaceAll('%20', ' '))
  return [...new Set(paths)]
}

/** A failure for each claimed file that is nowhere in the project. */
export async function checkClaimedFiles(text: string, { fileNames }: Evidence): Promise<CheckResult[]> {
  const claimed = claimedFiles(text)
  if (claimed.length === 0) return []
  const names = await fileNames()
  return claimed
    .filter((path) => !names.has(nameOf(path)))
    .slice(0, 20)
    .map((path) => ({
      kind: 'citation',
      label: `Refers to ${path}`,
      passed: false,
      detail: 'There is no such file in the project.',
    }))
}
