import { z } from 'zod'
import { id, method } from './method.ts'

export interface FileEntry {
  /** Relative to the project's folder, with forward slashes. */
  path: string
  bytes: number
  modifiedAt: number
}

export interface FileVersion {
  id: number
  at: number
  bytes: number
  /** Null for the user's own edit. */
  jobId: number | null
  taskKey: string | null
}

export type Preview =
  | { kind: 'markdown' | 'text' | 'html'; text: string; cut: boolean }
  | { kind: 'tables'; tables: { name: string; rows: string[][]; totalRows: number }[] }
  | { kind: 'image'; dataUrl: string }
  | { kind: 'none'; cause: string }

/** A stretch of text on a page. Its box and its font size are shares of the page's width and height. */
export interface TextRun {
  text: string
  x: number
  y: number
  width: number
  height: number
  size: number
}

export interface DiffPart {
  change: 'same' | 'added' | 'removed'
  text: string
}

const file = { projectId: id, path: z.string().min(1).max(4000) }

export const fileMethods = {
  'files.list': method({ projectId: id }).returns<FileEntry[]>(),
  /** Copies files and folders to `inputs/`, and gives their new paths. */
  'files.attach': method({ projectId: id, paths: z.array(z.string()).min(1).max(1000) }).returns<string[]>(),
  /** Deletes a file or folder in `inputs/` for good. With a `replacement`, an absolute path, it gives the new copy's path. */
  'files.detach': method({ ...file, replacement: z.string().optional() }).returns<string | null>(),
  /** The files that are gone from the folder and still have versions. */
  'files.deleted': method({ projectId: id }).returns<string[]>(),
  /** The files that have an earlier version. */
  'files.replaced': method({ projectId: id }).returns<string[]>(),
  'files.preview': method({ ...file, versionId: z.int().optional() }).returns<Preview>(),
  /** How many pages a PDF, Word or PowerPoint file has, and `count` of them as PNG data URLs. */
  'files.pages': method({
    ...file,
    versionId: z.int().optional(),
    from: z.int().min(1).default(1),
    count: z.int().min(0).max(12).default(1),
    /** Also gives where the text of each PDF or Word page stands. */
    runs: z.boolean().default(false),
  }).returns<{ total: number; pictures: string[]; runs?: TextRun[][] }>(),
  /** An .xlsx file in Base64, or null for any other file and for one above 10 MB. */
  'files.workbook': method({ ...file, versionId: z.int().optional() }).returns<string | null>(),
  /** The text that an edit starts from: the file's own, or a document's Markdown. Null where there is none. */
  'files.text': method(file).returns<string | null>(),
  /** Newest first. */
  'files.versions': method(file).returns<FileVersion[]>(),
  'files.compare': method({ ...file, from: z.int(), to: z.int() }).returns<DiffPart[]>(),
  'files.restore': method({ ...file, versionId: z.int() }).returns(),
  /** The checked absolute path. */
  'files.locate': method(file).returns<string>(),
  /** While a project is watched, edits made outside the app are announced. */
  'files.watch': method({ projectId: id, on: z.boolean() }).returns(),
}
