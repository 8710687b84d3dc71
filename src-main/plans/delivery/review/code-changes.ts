import { explain } from '../../../contract/errors.ts'
import { clip } from '../../../contract/format.ts'
import { fairShares } from '../../../prompts/fair-share.ts'
import { joinSections, listSome, section } from '../../../prompts/sections.ts'
import { findRepo } from '../../../tools/repo/rows.ts'
import type { PlanServices } from '../../services.ts'

const DIFF_SHOWN = 120_000
const FILES_SHOWN = 100

const JUDGING_CODE =
  'The user gets these changes to their repository, so judge the code itself, and not only what the outputs say of it. The changed clone is in repo/, where files_read and files_search work. Put a fault in the code on the output whose task, or earlier task, made it.'

/** The reviewer's section on the project's repository, if it has one. Each file gets a fair share, so a lock file hides no source. */
export async function codeChanges({ store, toolbox }: PlanServices, projectId: string, room: number): Promise<string> {
  const repo = findRepo(store, projectId)
  if (!repo) return ''
  const conventions = clip(repo.conventions ?? '', Math.ceil(room / 4))
  const shown = await toolbox.repoChanges(projectId).then(({ files, diffs }) => {
    if (files.length === 0) return 'Nothing in the repository has changed. Its clone is in repo/.'
    const some = diffs.slice(0, FILES_SHOWN)
    const shares = fairShares(
      some.map(({ length }) => length),
      Math.min(room - conventions.length, DIFF_SHOWN),
    )
    const cut = some.map((diff, at) => {
      const share = shares[at] ?? 0
      return diff.length > share ? `${diff.slice(0, share).toWellFormed()}\n[Cut here. Read the file in repo/.]` : diff
    })
    return joinSections(JUDGING_CODE, listSome(files, FILES_SHOWN), `<diff>\n${cut.join('\n')}\n</diff>`)
  }, explain)
  return section('The code changes', joinSections(shown, conventions))
}
