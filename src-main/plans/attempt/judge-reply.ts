import { oneLine } from '../../contract/format.ts'
import { factsOf, formatOf, isForeign, kindOf } from '../../documents/formats.ts'
import type { Ending } from '../../jobs/types.ts'
import { joinSections } from '../../prompts/sections.ts'
import { fromJson } from '../../store/query.ts'
import type { Result } from '../delivery/deliver.ts'
import { filesToEdit, handoverOf, isNamed, ownFiles } from '../delivery/handover.ts'
import { outputsOfTask } from '../delivery/outputs.ts'
import {
  claimsFile,
  FEW_WORDS,
  fileText,
  isNewVersion,
  isRemark,
  noteLikelihood,
  readReply,
  type Reply,
  speaksOfFile,
  tellsOfWork,
} from '../delivery/reply.ts'
import type { PlanServices } from '../services.ts'
import type { Handover, TaskRow } from '../tables.ts'
import { directDependencies, getTask } from '../tasks.ts'
import { SAY_WHY_UNCHANGED } from './task-prompt.ts'

/** The task's result and what it hands over, or what to tell its agent. */
type Judged = Result | { again: string }

interface Attempt extends Ending {
  services: PlanServices
  task: TaskRow
  jobId: number
  reply: Reply
  before: Handover
  /** All that the task has written, and those of them that have changed since its last handover. */
  own: string[]
  changed: string[]
}

/** Ends each complaint about a reply in doubt, so that a real text which reads like a note can always get through. */
const OR_MARK_IT = 'If your reply was that whole text, give it again after the words "FULL TEXT:".'

/** Decides what an attempt's last reply is. What the files' history shows counts for more than what the reply says. */
export async function judgeReply(
  services: PlanServices,
  task: TaskRow,
  jobId: number,
  ending: Ending,
): Promise<Judged> {
  if (ending.tests?.failed && !ending.isLastTry) {
    const next = 'Mend the cause, unless your task is to make them fail. Then give your whole final reply again.'
    return { again: joinSections('The tests fail.', ending.tests.text, next) }
  }
  const before = handoverOf(services, task)
  const own = ownFiles(services, task)
  const since = { taskKey: task.key, jobId: before.jobId || (task.output === null ? 0 : jobId - 1) }
  const changed = own.filter((path) => services.workspace.changedSince(task.projectId, path, since))
  const attempt = { ...ending, services, task, jobId, reply: replyOf(task, ending.said), before, own, changed }
  if (task.output === null) return judgeFirst(attempt)
  const toEdit = filesToEdit(services, task)
  return toEdit.length > 0 ? judgeEdit(attempt, task.output, toEdit) : judgeRewrite(attempt, task.output)
}

/** A weak model puts "FULL TEXT:" before its note when it is told of that mark, so a plain note stays a note. */
function replyOf({ fileName, output }: TaskRow, said: string): Reply {
  const { text, mark } = readReply(said)
  if (mark !== 'full text') return { text, mark }
  const tellsOfChange = output !== null && isRemark(text) && tellsOfWork(text) && !tellsOfWork(output)
  return { text, mark: tellsOfChange || (fileName !== null && claimsFile(text, fileName)) ? 'note' : mark }
}

async function judgeFirst(attempt: Attempt): Promise<Judged> {
  const { task, reply, own, changed, isLastTry } = attempt
  const name = task.fileName
  if (name === null) return asFile(attempt)
  if (changed.some((path) => isNamed(task, path))) return asNote(attempt, own)
  if (task.outputName === null && changed.length > 0 && (await isNoteOnFiles(attempt))) return asNote(attempt, own)

  if (isForeign(name) && !isLastTry)
    return { again: `${name} has not been made.\nMake it with your tools, then reply.` }
  if (reply.mark === 'full text' || !mayOnlyTellOf(attempt, name)) return asFile(attempt)
  return {
    again: `${name} has not been written.\nYour reply is saved as that file, word for word. Reply with its whole content and nothing else. ${OR_MARK_IT}`,
  }
}

/** Whether the reply may be a claim or an apology in place of the file `name`. A slight doubt is raised only once. */
function mayOnlyTellOf({ task, reply: { text, mark }, own, isFirstTry }: Attempt, name: string): boolean {
  if (claimsFile(text, name)) return true
  // Code may well open with its own name, and the summary of a file with that file's.
  const mayNameItself = kindOf(name) === 'other' || task.template !== null
  const speaksOfItself = mark !== undefined || (!mayNameItself && speaksOfFile(text, [name]))
  const isOfficeFile = Boolean(factsOf(formatOf(name)).binary)
  // Where the plan names no file, a remark on the work may be all that there is to deliver.
  const isTooLittle = task.outputName !== null && isRemark(text)
  if (isTooLittle && (mark !== undefined || (isOfficeFile && (speaksOfItself || tellsOfWork(text))))) return true
  if (!isFirstTry) return false
  if (speaksOfItself || (!mayNameItself && speaksOfFile(text, own))) return true
  // A short answer that gives a figure is content. A remark that the work is done, in whatever language, has none.
  return isTooLittle && ((isOfficeFile && !/\p{Nd}/u.test(text)) || tellsOfWork(text))
}

/** The plan names no file, so the reply is saved beside those that were written unless it only tells of them. */
async function isNoteOnFiles({ services, task, reply: { text, mark }, own }: Attempt): Promise<boolean> {
  if (mark) return mark !== 'full text'
  const documents = own.filter((path) => ['prose', 'slides'].includes(kindOf(path)))
  if (isRemark(text)) {
    return documents.length > 0 || text.split(' ').length <= FEW_WORDS || tellsOfWork(text) || speaksOfFile(text, own)
  }
  for (const path of own) {
    if (oneLine(await sourceOf(services, task, path)) === oneLine(fileText(text, path))) return true
  }
  return false
}

/** The task was told to change its files in place. */
async function judgeEdit(attempt: Attempt, earlier: string, toEdit: string[]): Promise<Judged> {
  const { services, task, reply, changed } = attempt
  const asked = fromJson(task.request)?.path
  if (asked ? changed.includes(asked) : changed.length > 0) return withEarlierResult(attempt, earlier)

  // A small model calls no tool, and gives the changed document as its reply.
  const [path = '', another] = toEdit
  const isMain = isNamed(task, path) || outputsOfTask(services.store, task).length <= 1
  // Saving a reply in place of a document without a source would lose its design.
  const isText = !isForeign(path) && ['text', 'markdown'].includes(services.workspace.originOf(task.projectId, path))
  const document = !another && isMain && isText && (await sourceOf(services, task, path))
  const isDocument = (old: string): boolean =>
    reply.mark ? reply.mark === 'full text' : isNewVersion(fileText(reply.text, path), old)
  if (document && isDocument(document)) return asFile(attempt, path)
  const how = 'Make the changes with files_edit, files_revise or files_write, then reply with a short note.'
  const orReply = document ? ' Or reply with the whole changed document, after the words "FULL TEXT:".' : ''
  return nothingChanged(attempt, earlier, `${toEdit.join(', ')} has not been changed.\n${how}${orReply}`)
}

/** The task was told that its reply takes the place of its earlier result. */
async function judgeRewrite(attempt: Attempt, earlier: string): Promise<Judged> {
  const { services, task, reply, changed } = attempt
  if (changed.some((path) => isNamed(task, path))) return withEarlierResult(attempt, earlier)
  if (reply.mark === 'full text') return asFile(attempt, attempt.before.saveAs)
  // The result of work on code or on scratch files is rightly an account of that work.
  const isAccount =
    services.toolbox.repo(task.projectId) !== undefined ||
    (task.fileName === null && services.workspace.writtenBy(task.projectId, task.key).length > 0)
  if (!isAccount && changed.length === 0 && reply.text === earlier && owesChange(attempt)) {
    return asUnchanged(
      { ...attempt, reply: { text: 'The agent gave the same text again.', mark: 'unchanged' } },
      earlier,
    )
  }
  const likelihood = task.request === null || isAccount ? 'none' : noteLikelihood(reply.text, earlier)
  const isNote =
    reply.mark !== undefined ||
    (task.fileName !== null && claimsFile(reply.text, task.fileName)) ||
    likelihood === 'likely' ||
    (likelihood === 'possible' && attempt.isFirstTry)
  if (!isNote) return asFile(attempt, attempt.before.saveAs)
  if (changed.length > 0 && (reply.mark || likelihood !== 'possible')) return withEarlierResult(attempt, earlier)
  const how = `Your reply takes the place of your earlier result, so reply with all of it, changed. ${OR_MARK_IT}`
  return nothingChanged(attempt, earlier, `Your result has not been changed.\n${how}`)
}

function nothingChanged(attempt: Attempt, earlier: string, complaint: string): Judged {
  if (attempt.isFirstTry && attempt.reply.mark !== 'unchanged') return { again: `${complaint} ${SAY_WHY_UNCHANGED}` }
  return asUnchanged(attempt, earlier)
}

function asUnchanged(attempt: Attempt, earlier: string): Result {
  const { handover } = withEarlierResult(attempt, earlier)
  const unchanged = { path: fromJson(attempt.task.request)?.path, isOwed: owesChange(attempt) }
  return { output: earlier, handover: { ...handover, unchanged } }
}

/** The user's request on the whole project starts at this task, or at one before it that has changed nothing either. */
function owesChange({ services: { store }, task }: Attempt): boolean {
  const request = fromJson(task.request)
  if (request?.onProject !== 'follows') return request?.onProject === 'starts'
  return directDependencies(store, task).some(
    (key) => fromJson(getTask(store, { projectId: task.projectId, key }).handover)?.unchanged?.isOwed,
  )
}

/** The reply is a note, and all that the task handed over before still stands. */
function withEarlierResult(attempt: Attempt, earlier: string): Result {
  const { services, task, before, own, changed } = attempt
  const delivered = outputsOfTask(services.store, task).map(({ path }) => path)
  const noted = asNote(attempt, [...new Set([...delivered, ...own])])
  const saveAs = before.saveAs ?? delivered.find((path) => !before.files.includes(path))
  if (before.result === 'note' || changed.some((path) => path === saveAs || isNamed(task, path))) return noted
  // A result that waited at a gate is in no file yet.
  const result = saveAs && task.delivered ? 'kept' : 'file'
  return { output: earlier, handover: { ...noted.handover, result, saveAs } }
}

function asNote({ reply, tests, jobId }: Attempt, files: string[]): Result {
  const note = joinSections(reply.text, tests?.text)
  return { output: note, handover: { result: 'note', files, note, jobId } }
}

function asFile({ task, said, reply, tests, jobId, own }: Attempt, saveAs?: string): Judged {
  // The report of the tests would break a file that is code or data.
  const takesReport = task.fileName === null || ['markdown', 'plain'].includes(formatOf(task.fileName))
  const output = joinSections(reply.mark === 'full text' ? reply.text : said, takesReport && tests?.text)
  return { output, handover: { result: 'file', saveAs, files: own, note: null, jobId } }
}

function sourceOf({ workspace }: PlanServices, { projectId }: TaskRow, path: string): Promise<string> {
  return workspace.read(projectId, path, null, { source: true }).then(
    ({ text }) => text,
    () => '',
  )
}
