import { explain } from '../../../contract/errors.ts'
import { clip } from '../../../contract/format.ts'
import type { TestRun } from '../../../contract/tools.ts'
import { fairShares } from '../../../prompts/fair-share.ts'
import { joinSections, listSome, section } from '../../../prompts/sections.ts'
import { fromJson } from '../../../store/query.ts'
import { findRepo } from '../../../tools/repo/rows.ts'
import type { PlanServices } from '../../services.ts'

const DIFF_SHOWN = 120_000
const FILES_SHOWN = 100
const TEST_OUTPUT_SHOWN = 6000

const JUDGING_CODE =
  'The user gets these changes to their repository, so judge the code itself, and not only what the outputs say of it. The changed clone is in repo/, where files_read and files_search work. Put a fault in the code on the output whose task, or earlier task, made it.'

/** A command that finds no tests often succeeds, so the reviewer gets the end of its output, where runners count them. */
function lastTestRun(test: TestRun | null, room: number): string {
  if (!test || test.outcome === 'unsandboxed') return "Muster has not run the repository's tests."
  const cut = test.output.length > room ? '[The start is left out.]\n' : ''
  const output = cut + test.output.slice(-room).toWellFormed()
  return joinSections(
    `Muster ran \`${test.command}\`, which ${test.outcome}. ${test.summary} Check in its output that tests really ran, and that those for the changes are among them. A run of no tests, or of skipped ones, proves nothing.`,
    `<test_output>\n${output || '(It printed nothing.)'}\n</test_output>`,
  )
}

/** The reviewer's section on the project's repository, if it has one. Each file gets a fair share, so a lock file hides no source. */
export async function codeChanges({ store, toolbox }: PlanServices, projectId: string, room: number): Promise<string> {
  const repo = findRepo(store, projectId)
  if (!repo) return ''
  const conventions = clip(repo.conventions ?? '', Math.ceil(room / 4))
  const tests = lastTestRun(fromJson(repo.test), Math.min(Math.ceil(room / 8), TEST_OUTPUT_SHOWN))
  const shown = await toolbox.repoChanges(projectId).then(({ files, diffs }) => {
    if (files.length === 0) return 'Nothing in the repository has changed. Its clone is in repo/.'
    const some = diffs.slice(0, FILES_SHOWN)
    const shares = fairShares(
      some.map(({ length }) => length),
      Math.min(Math.max(0, room - conventions.length - tests.length), DIFF_SHOWN),
    )
    const cut = some.map((diff, at) => {
      const share = shares[at] ?? 0
      return diff.length > share ? `${diff.slice(0, share).toWellFormed()}\n[Cut here. Read the file in repo/.]` : diff
    })
    return joinSections(JUDGING_CODE, listSome(files, FILES_SHOWN), `<diff>\n${cut.join('\n')}\n</diff>`)
  }, explain)
  return section('The code changes', joinSections(shown, tests, conventions))
}
