import { archiveName } from '../../src-main/contract/data.ts'
import { unwrap } from '../../src-main/contract/errors.ts'
import { MusterError } from '../../src-main/contract/errors.ts'
import { call, isDesktop } from './client.ts'
import { fetchFile, upload } from './web-bridge.ts'

type OnProgress = (share: number) => void
type NamedFile = [relativePath: string, file: File]

let uploads = 0

/** Keeps a brief, a message or an answer from being sent without the files that were dropped on it. */
export function assertUploaded(): void {
  if (uploads > 0) throw new MusterError('conflict', 'Files are still being copied.', 'Try again once they are listed.')
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path
}

/** Paths that the engine can read, for the files and folders of a drop or a paste. Call it during the event. */
export async function droppedPaths(transfer: DataTransfer, onProgress?: OnProgress): Promise<string[]> {
  const bridge = window.muster
  if (bridge) return Promise.all(Array.from(transfer.files, async (file) => bridge.pathForFile(file) || stash(file)))
  const dropped = [...transfer.items].map(async (item): Promise<NamedFile[]> => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()]
    if (entry?.isDirectory) return filesIn(entry)
    return file ? [[file.name, file]] : []
  })
  return send((await Promise.all(dropped)).flat(), onProgress)
}

/** A screenshot from the clipboard is in no file yet. */
async function stash(file: File): Promise<string> {
  return call('host.stash', { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })
}

/** Asks for files or a folder, and gives paths that the engine can read: none if the user cancels. */
export async function pickPaths(kind: 'files' | 'folder', onProgress?: OnProgress): Promise<string[]> {
  if (isDesktop) return call('host.pick', { kind })
  const input = document.createElement('input')
  Object.assign(input, { type: 'file', multiple: true, webkitdirectory: kind === 'folder' })
  await new Promise((resolve) => {
    input.addEventListener('change', resolve)
    input.addEventListener('cancel', resolve)
    input.click()
  })
  const picked = [...(input.files ?? [])].map((file): NamedFile => [file.webkitRelativePath || file.name, file])
  return send(picked, onProgress)
}

/** Saves a copy of a project's file where the user chooses. */
export async function exportFile(projectId: string, path: string): Promise<void> {
  if (isDesktop) await call('host.export', { projectId, path })
  else download(baseName(path), unwrap(await fetchFile({ projectId, path })))
}

export async function exportProject({ id: projectId, title }: { id: string; title: string }): Promise<void> {
  if (isDesktop) await call('host.exportProject', { projectId })
  else download(archiveName(title), unwrap(await fetchFile({ projectId })))
}

export async function saveText(name: string, text: string): Promise<void> {
  if (isDesktop) await call('host.saveText', { name, text })
  else download(name, new Blob([text]))
}

function download(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob)
  Object.assign(document.createElement('a'), { href, download: name }).click()
  URL.revokeObjectURL(href)
}

async function send(files: NamedFile[], onProgress: OnProgress = () => {}): Promise<string[]> {
  if (files.length === 0) return []
  const form = new FormData()
  for (const [path, file] of files) form.append('file', file, path)
  uploads++
  return unwrap(await upload(form, onProgress).finally(() => uploads--))
}

async function filesIn(entry: FileSystemEntry): Promise<NamedFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))
    return [[entry.fullPath.slice(1), file]]
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  const files: NamedFile[] = []
  for (;;) {
    const page = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))
    if (page.length === 0) return files
    for (const child of page) files.push(...(await filesIn(child)))
  }
}
