import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Figure } from './figure.ts'

// `npm run bench -- NAME...` runs only those cases, and the long `soak` runs only by name.
// Each gets a process of its own, so that none warms up another.

const folder = join(import.meta.dirname, 'cases')
const [first, ...rest] = process.argv.slice(2)

function line({ name, value, unit, atMost, atLeast }: Figure): string {
  const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity)
  const bound = atMost === undefined ? atLeast !== undefined && `at least ${atLeast}` : `at most ${atMost}`
  const figure = value.toLocaleString('en-US', { maximumSignificantDigits: 3 })
  return `  ${name.padEnd(72)} ${figure.padStart(8)} ${unit.padEnd(6)} ${bound ? `${bound}: ${met ? 'met' : 'MISSED'}` : ''}`
}

if (first === '--case') {
  const { measure } = await import(pathToFileURL(join(folder, `${rest[0]}.ts`)).href)
  for (const figure of await measure()) console.log(line(figure).trimEnd())
} else {
  const all = readdirSync(folder).map((file) => basename(file, '.ts'))
  const names = first ? [first, ...rest] : all.filter((name) => name !== 'soak')
  const unknown = names.find((name) => !all.includes(name))
  if (unknown) throw new Error(`There is no case "${unknown}". The cases are: ${all.join(', ')}.`)
  for (const name of names) {
    console.log(name)
    try {
      execFileSync(process.execPath, [import.meta.filename, '--case', name], { stdio: 'inherit' })
    } catch {
      process.exitCode = 1
    }
  }
}
