import { posix } from 'node:path'
import type { CheckResult } from '../../../contract/outputs.ts'
import type { Workspace } from '../../../workspace/types.ts'
import { withoutUrls } from './urls.ts'

const EXTENSION = String.raw`\.(?:docx|pdf|xlsx|pptx|csv|tsv|md|txt|json|html|png|jpe?g|svg|zip)`
const LINKED = new RegExp(String.raw`\]\((?:sandbox:)?([^()\s:]{1,200}${EXTENSION})\)`, 'gi')
/** "I saved it as x.docx", "It has been written to x.csv", "Created x.pdf". Advice such as "save it as x.csv" claims nothing. */
const SAID = new RegExp(
  String.raw`(?:\b(?:I|I['’]ve|I have|been)(?: also| now)?|^\W{0,4}) ?(?:saved|wrote|written|created|exported|generated|attached)\b[^\n.]{0,80}?(?<![^\s\x60*"'“(])([\p{L}\p{N}_./-]{1,200}${EXTENSION})(?!\w)`,
  'gimu',
)

/** A failure for each file that a text links to or says was written, and that is nowhere in the project. */
export async function checkClaimedFiles(text: string, workspace: Workspace, projectId: string): Promise<CheckResult[]> {
  const prose = withoutUrls(text)
  const claimed = new Set(
    [...prose.matchAll(LINKED), ...prose.matchAll(SAID)].map(([, path = '']) => path.replaceAll('%20', ' ')),
  )
  if (claimed.size === 0) return []
  const paths = (await workspace.list(projectId)).map(({ path }) => ` ${path}`.toLowerCase())
  // Of a name with spaces, a sentence gives away only the last word.
  const exists = (name: string): boolean => paths.some((path) => path.endsWith(`/${name}`) || path.endsWith(` ${name}`))
  return [...claimed]
    .filter((path) => !exists(posix.basename(path).toLowerCase()))
    .slice(0, 20)
    .map((path) => ({
      kind: 'citation',
      label: `Refers to ${path}`,
      passed: false,
      detail: 'There is no such file in the project.',
    }))
}
