import type { Revision } from '../documents/edit/revision.ts'
import type { DocumentText, FileData, WriteReport, Written } from '../documents/types.ts'
import type { Extent, Stretch } from './extent.ts'

/** Who reads or writes. Null stands for the user. */
export type Author = { jobId: number; taskKey: string | null } | null

export interface FileWrite {
  projectId: string
  path: string
  /** Text. For `.docx`, `.pdf` and `.xlsx` it is the Markdown source, which is kept with the version. */
  content: string
  author: Author
  /** Names this write, so that repeating it after a crash changes nothing. */
  once?: string
  /** The code that makes this write, to be kept with the version. */
  script?: string
  /** Skips the rules against overwriting another job's file and the user's styling. The replaced version is still kept. */
  force?: boolean
  /** Allows only `work/` and a repository's clone. */
  scratch?: boolean
}

/** What a change to a file edits: its text, the Markdown or script that made it, or else the document's own bytes. */
export type Origin = 'text' | 'markdown' | 'script' | 'bytes'

export interface SourceRead {
  /** A file's path, or a URL that was fetched. */
  source: string
  taskKey: string | null
  /** Why it could not be read. */
  cause: string | null
  extent: Extent | null
}

export interface ReadOptions {
  /** The part of the text that the reader is shown. By default it is all of it. */
  shown?: (document: DocumentText) => Stretch
  /** Gives the Markdown or the script that the file was made from, where that is kept. */
  source?: boolean
}

/** What an attached folder holds and its copy does not. */
export interface LeftOut {
  path: string
  cause: string
}

/** The projects' folders. Paths are relative to the folder, and one that would leave it is `forbidden`. */
export interface Workspace {
  /** Makes the folder and copies files and folders to its `inputs/`. It works before the project's row exists, given `localOnly`. */
  attach: (projectId: string, paths: string[], localOnly?: boolean) => Promise<Attached[]>
  /** In the caller's transaction: notes where the copies came from, for "Run again". */
  recordAttached: (projectId: string, attached: Attached[]) => void
  /** The absolute paths that the user attached, with their copies. */
  attached: (projectId: string) => Attached[]
  leftOut: (projectId: string) => LeftOut[]
  /** Every file below `under` (by default the whole folder), sorted by path. */
  list: (projectId: string, under?: string) => Promise<{ path: string; bytes: number; modifiedAt: number }[]>
  /** The absolute path of the project's folder, also in the trash. */
  folder: (projectId: string) => string
  /** The checked absolute path. The file need not exist. */
  locate: (projectId: string, path: string) => Promise<string>
  /** Any supported file as text, read from its bytes. */
  readText: (projectId: string, path: string) => Promise<string>
  /** The same text with its pages. A job's read, or its failure, is recorded for receipts and lets it change the file. */
  read: (projectId: string, path: string, reader: Author, options?: ReadOptions) => Promise<DocumentText>
  /** The Markdown behind a document that Muster wrote and nobody has changed since. */
  keptSource: (projectId: string, path: string) => string | undefined
  /** A file that does not exist counts as text. */
  originOf: (projectId: string, path: string) => Origin
  /** Whether the write of this name has been made. */
  hasWritten: (write: Omit<FileWrite, 'content'>) => boolean
  /** Records a job's use of a web page, or of a file that it did not get through `read`. */
  noteRead: (
    projectId: string,
    source: string,
    reader: NonNullable<Author>,
    found?: Partial<Pick<SourceRead, 'cause' | 'extent'>>,
  ) => void
  /** The text that, written back, gives the same file. Throws for a file that has none. */
  exactText: (projectId: string, path: string) => Promise<string>
  /** Like `write`, with the content made from the file's exact text or its Markdown source. */
  edit: (write: Omit<FileWrite, 'content'>, change: (text: string) => string) => Promise<WriteReport>
  /** Like `write`, from a script's rows or bytes. */
  writeData: (write: Omit<FileWrite, 'content'>, data: FileData) => Promise<WriteReport>
  /** Like `write`, with the bytes of the document `from`, or of the file itself, changed only as `revision` says. */
  revise: (write: Omit<FileWrite, 'content'>, revision: Revision, from?: string) => Promise<WriteReport>
  /** The file that `write` would make, in the project's look and with its pictures. Nothing is stored. */
  render: (projectId: string, path: string, text: string) => Promise<Written>
  /** Atomic, and keeps the version that it replaces. */
  write: (write: FileWrite) => Promise<WriteReport>
  /** Like `write`, with the bytes of another of the project's files. */
  copy: (from: string, to: Omit<FileWrite, 'content'>) => Promise<void>
  /** In the caller's transaction: renames a file with its history, or only the history if the file has moved already. */
  move: (projectId: string, from: string, to: string) => void
  /** The paths that a task's jobs wrote and that were not removed since. */
  writtenBy: (projectId: string, taskKey: string) => string[]
  /** Whether a task's jobs after `jobId` have left the file other than they found it. */
  changedSince: (projectId: string, path: string, task: { taskKey: string; jobId: number }) => boolean
  /** Differs whenever the file may have changed, and is cheap to get. Empty where there is no file. */
  stamp: (projectId: string, path: string) => string
  /** Names the file's bytes. Empty where there is no file. */
  hash: (projectId: string, path: string) => string
  /** Whether the file on disk differs from the last version that a job wrote. */
  editedByUser: (projectId: string, path: string) => boolean
  /** Makes the file a version, if it has changed since its last one. */
  keep: (projectId: string, path: string) => void
  /** The user's latest version of a file that a job had written. */
  lastUserEdit: (projectId: string, path: string) => Promise<UserEdit | undefined>
  /** The other files that hold the bytes which `path` had in the version with this hash. */
  filesHolding: (projectId: string, path: string, hash: string) => string[]
  /** Whether any file in the folder came from the user. */
  holdsUserFiles: (projectId: string) => Promise<boolean>
  /** What the jobs of a project, or of one task, have read or failed to read. */
  sources: (projectId: string, taskKey?: string) => SourceRead[]
}

export interface Attached {
  original: string
  /** The copy, such as `inputs/q3.pdf`; a folder stays a folder. */
  path: string
  leftOut?: LeftOut[]
  /** `original` is itself one of the project's attachments, as when a message that was taken back is sent again. */
  isOwn?: boolean
  /** `original` belongs to another project, which is local only. */
  isLocal?: boolean
}

/** The texts of a job's version, of the user's edit of it, and of the latest version. */
export interface UserEdit extends Record<'before' | 'after' | 'now', string> {
  at: number
  /** A job has written the file since. */
  isReplaced: boolean
}
