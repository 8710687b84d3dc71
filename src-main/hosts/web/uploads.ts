import { randomUUID } from 'node:crypto'
import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { MusterError } from '../../contract/errors.ts'

/**
 * A browser has no paths to give, so it sends the files. A name may hold the path inside a dropped folder.
 * Returns what was dropped: the files and folders at the top.
 */
export async function saveUploads(root: string, form: FormData): Promise<string[]> {
  const files = [...form.values()].filter((value) => typeof value !== 'string')
  const batch = join(root, randomUUID())
  const copies = new Map<string, number>()
  const dropped = new Set<string>()
  for (const file of files) {
    const parts = pathParts(file.name)
    // Files of one name, picked from several folders, must not replace each other.
    const name = parts.join('/').toLowerCase()
    const copy = copies.get(name) ?? 0
    copies.set(name, copy + 1)
    const target = join(batch, String(copy), ...parts)
    await mkdir(dirname(target), { recursive: true, mode: 0o700 })
    await writeFile(target, file.stream())
    dropped.add(join(batch, String(copy), ...parts.slice(0, 1)))
  }
  return [...dropped]
}

function pathParts(name: string): string[] {
  const parts = name.split(/[/\\]/).filter((part) => part !== '' && part !== '.')
  if (parts.length === 0 || parts.includes('..')) throw new MusterError('invalid', `"${name}" is not a file name.`)
  return parts
}
