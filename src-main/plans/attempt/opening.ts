import { count } from '../../contract/format.ts'
import { isDocument } from '../../documents/formats.ts'
import type { Digest, Job, Opening } from '../../jobs/types.ts'
import { userWords } from '../../memory/notes.ts'
import { noteNotesGiven } from '../../memory/used.ts'
import type { ModelLimits } from '../../models/types.ts'
import { projectRow, readBrief } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { attachmentsSection, framed } from '../../prompts/attachments.ts'
import { directionsSection } from '../../prompts/directions.ts'
import { joinSections } from '../../prompts/sections.ts'
import { fromJson } from '../../store/query.ts'
import type { Tool } from '../../tools/tool.ts'
import { attachedPictures } from '../../workspace/sights.ts'
import { recordFileEdits } from '../changes/user-edits.ts'
import { filesToEdit } from '../delivery/handover.ts'
import { noteResults } from '../delivery/reading.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'
import { directDependencies, getTask, isLeaf } from '../tasks.ts'
import { HEADING_CHARS, roomForOwnResult, roomForResults, showResults } from './earlier-results.ts'
import { filesForTask } from './task-files.ts'
import { taskOpening } from './task-prompt.ts'

/** A longer source is better read in the parts that are needed. */
const MOST_SOURCE_CHARS = 30_000

interface Attempt {
  job: Job<'task'>
  task: TaskRow
  limits: ModelLimits
  tools: Tool[]
  /** Its instructions have it change a document of the user's. */
  isRevision: boolean
  writesFile: boolean
  room: number
  digest: Digest
}

/** Gathers what an attempt is first shown, and records it as read. */
export async function openAttempt(services: PlanServices, attempt: Attempt): Promise<Opening> {
  const { store, workspace } = services
  const { job, task, limits, tools, isRevision, writesFile, room, digest } = attempt
  const { projectId, key: taskKey, agentId } = task
  const { isSmall: isSmallModel, sight, contextTokens } = limits
  if (task.output !== null) await recordFileEdits(services, task)
  const keys = directDependencies(store, task)
  const results = keys.map((key) => getTask(store, { projectId, key }))
  const reader = { jobId: job.id, taskKey }
  const attached = {
    ...(await filesForTask(workspace, task, { room, hasDependencies: keys.length > 0 })),
    projectId,
    reader,
    isSmallModel,
  }
  // A task that builds on results is shown only the pictures that it names.
  const inView = sight === 'sees' ? (attached.wanted ?? (keys.length > 0 ? [] : attached.files)) : []
  const pictures = await attachedPictures(
    workspace,
    projectId,
    inView.map(({ path }) => path),
  )
  const files = await attachmentsSection(workspace, { ...attached, pictured: pictures.map(({ label }) => label) })
  const { brief } = readBrief(store, projectId)
  const directions = userWords(store, projectId)
  noteNotesGiven(store, projectId, taskKey)

  async function show(share: number): Promise<string> {
    if (keys.length === 0) return ''
    const assignment = joinSections(task.instructions, directionsSection(directions, share / 8), brief)
    const { text, read, groups } = await showResults({ results, contextTokens, room: share, assignment, digest })
    if (read.size < keys.length) noteResults(services, projectId, reader, { keys, seen: read })
    if (groups) {
      const done = `Read ${count(keys.length, 'result')} in ${count(groups, 'group')}, and took notes on them.`
      store.write(() => trace(store, projectId, { type: 'think', taskKey, agentId, text: done, detail: text }))
    }
    return text
  }

  const ownFiles = task.attempts > 1 || task.request ? filesToEdit(services, task) : []
  const { each } = roomForResults(contextTokens)
  const opening = await taskOpening(
    {
      task,
      brief,
      directions,
      files: joinSections(files, attached.hint),
      results: { wanted: results.reduce((sum, { title }) => sum + each + title.length + HEADING_CHARS, 0), show },
      resultRoom: isLeaf(task) ? Infinity : roomForOwnResult(store, task, await mainContext(services, attempt)),
      mustCite:
        !isSmallModel &&
        (files !== '' ||
          tools.some(({ name }) => name === 'web_fetch') ||
          results.some(({ output }) => /https?:\/\//.test(output ?? ''))),
      ownFiles,
      sources: isSmallModel ? '' : await sourcesOf(services, attempt, ownFiles),
      writesFile,
      revises:
        ownFiles.length > 0 ? ownFiles.some((path) => workspace.originOf(projectId, path) === 'bytes') : isRevision,
      earlier: job.input,
      request: fromJson(task.request),
      checks: fromJson(task.checks),
    },
    room,
  )
  return { ...opening, pictures }
}

/** The text, Markdown or script of the files to be edited, which counts as reading them. It is empty unless all fit. */
async function sourcesOf({ workspace }: PlanServices, { job, task, room }: Attempt, paths: string[]): Promise<string> {
  const { projectId, key: taskKey } = task
  let left = Math.min(room / 4, MOST_SOURCE_CHARS)
  const shown: string[] = []
  for (const path of paths) {
    const origin = workspace.originOf(projectId, path)
    if (origin === 'bytes' || (origin === 'text' && isDocument(path))) return ''
    // A file that is gone or cannot be read is left to the agent's own read, which says why.
    const source = await workspace.read(projectId, path, null, { source: true }).catch(() => undefined)
    left -= source?.text.length ?? Infinity
    if (!source || left < 0) return ''
    shown.push(framed(path, source.text))
  }
  for (const path of paths) await workspace.read(projectId, path, { jobId: job.id, taskKey }, { source: true })
  return joinSections(...shown)
}

/** The tasks that build on a result mostly have the main model, whichever model wrote it. */
async function mainContext({ store, models }: PlanServices, { task, limits }: Attempt): Promise<number> {
  const main = fromJson(projectRow(store, task.projectId).model)
  return (main ? await models.limits(main) : limits).contextTokens
}
