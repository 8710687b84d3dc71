// An agent that sees is shown its pages before it hands them over.
import type { Illustrated } from '../../documents/types.ts'
import type { Ending } from '../../jobs/types.ts'
import { joinSections } from '../../prompts/sections.ts'
import { overview, overviewOf } from '../../workspace/sights.ts'
import { withFile } from '../../workspace/staging.ts'
import { isNamed, ownFiles } from '../delivery/handover.ts'
import { fileText, isNewVersion } from '../delivery/reply.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'

/** An agent that polishes on and on pays for each look. */
const MOST_LOOKS = 6
const WHAT_TO_LOOK_FOR =
  'Look at the pages as the reader will: for text that is cut off, overlaps or is too small, a large gap or a few stray lines on a last page, a heading or question parted from what follows it, an unclear chart, and stray markup.'

function changedFiles(services: PlanServices, task: TaskRow, jobId: number): string[] {
  const since = { taskKey: task.key, jobId: jobId - 1 }
  return ownFiles(services, task).filter((path) => services.workspace.changedSince(task.projectId, path, since))
}

/** Gives the pages of the outputs that tools have changed since the last look. They join a request that is due anyway. */
export function lookAtFiles(
  services: PlanServices,
  task: TaskRow,
  jobId: number,
): () => Promise<Illustrated | undefined> {
  const { workspace } = services
  const { projectId } = task
  const stamps = new Map<string, string>()
  let looks = 0
  return async () => {
    const changed = changedFiles(services, task, jobId).filter(
      (path) => stamps.get(path) !== workspace.stamp(projectId, path),
    )
    for (const path of changed) stamps.set(path, workspace.stamp(projectId, path))
    const pages = looks < MOST_LOOKS && (await overviewOf(workspace, projectId, changed))
    if (!pages) return undefined
    looks++
    const next = 'Mend real faults, all at once. If there are none, go on with your task or give your note.'
    const text = joinSections(pages.text, `These pages are new or have changed. ${WHAT_TO_LOOK_FOR} ${next}`)
    return { ...pages, text }
  }
}

/** The pages that a reply would have as the file `path`. */
export async function lookAtReply(
  { home, workspace }: PlanServices,
  { projectId }: TaskRow,
  path: string,
  reply: string,
): Promise<Illustrated | undefined> {
  const { bytes, remarks } = await workspace.render(projectId, path, fileText(reply, path))
  const pages = await withFile(home, bytes, (file) => overview([{ file, path }]))
  const next =
    'If there is no real fault, reply with the one word KEEP. Otherwise give your whole reply again, mended, and nothing else.'
  return (
    pages && {
      ...pages,
      text: joinSections(
        `This is your reply as ${path}, which is not saved yet.`,
        pages.text,
        ...remarks,
        `${WHAT_TO_LOOK_FOR} ${next}`,
      ),
    }
  )
}

/** After a look, the draft stands unless the agent has made a new version. So no remark on the pages can replace it. */
export function afterLook(services: PlanServices, task: TaskRow, jobId: number, ending: Ending): Ending {
  const { draft, said } = ending
  if (draft === undefined || changedFiles(services, task, jobId).some((path) => isNamed(task, path))) return ending
  const [before, now] = [fileText(draft, '.md'), fileText(said, '.md')]
  const isShortened = now.split('\n', 1)[0] === before.split('\n', 1)[0] && now.length > before.length / 4
  return isShortened || isNewVersion(now, before) ? ending : { ...ending, said: draft }
}
