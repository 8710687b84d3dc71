import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

// This module is two folders deep in the package both as source and when built.
const SHIPPED = join(import.meta.dirname, '../../resources/samples/printer-offers')

/** Copies the sample files to the data folder, because the packed app holds them in an archive that only it can read. */
export async function copySamples(home: string): Promise<string[]> {
  const folder = join(home, 'samples')
  await mkdir(folder, { recursive: true })
  const names = (await readdir(SHIPPED)).sort()
  for (const name of names) await writeFile(join(folder, name), await readFile(join(SHIPPED, name)))
  return names.map((name) => join(folder, name))
}
