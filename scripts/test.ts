// Runs the unit tests, then the end-to-end tests, and sums both up.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import type { JSONReport, JSONReportSuite } from '@playwright/test/reporter'
import type { JsonTestResults } from 'vitest/node'

interface Result {
  name: string
  status: 'passed' | 'failed' | 'skipped'
  reason?: string
}

/** The one test that CI may skip, since it needs a language model prepared by hand. */
const OPT_IN = /real-model/

const reports = mkdtempSync(join(tmpdir(), 'muster-reports-'))

/** A runner that fails without blaming a test, such as on an unhandled rejection, counts as one failure. */
function run<Report>(name: string, command: string[], read: (report: Report) => Result[]): Result[] {
  const file = join(reports, `${name}.json`)
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: file }
  const { status } = spawnSync(process.execPath, command, { stdio: 'inherit', env })
  let results: Result[]
  try {
    results = read(JSON.parse(readFileSync(file, 'utf8')) as Report)
  } catch (error) {
    return [{ name: `${name} left no report: ${String(error)}`, status: 'failed' }]
  }
  if (status === 0 || results.some((result) => result.status === 'failed')) return results
  return [...results, { name: `${name} itself`, status: 'failed' }]
}

function fromVitest({ testResults }: JsonTestResults): Result[] {
  return testResults.flatMap((file) =>
    file.assertionResults.map(({ fullName, status }) => ({
      name: `${relative('.', file.name)}: ${fullName}`,
      status: status === 'passed' || status === 'failed' ? status : 'skipped',
    })),
  )
}

function fromPlaywright({ suites = [], specs = [] }: Partial<JSONReport & JSONReportSuite>): Result[] {
  const own = specs.flatMap(({ file, title, tests }) =>
    tests.map(({ status, annotations }): Result => ({
      name: `tests/e2e/${file}: ${title}`,
      status: status === 'expected' ? 'passed' : status === 'skipped' ? 'skipped' : 'failed',
      reason: annotations.find(({ type }) => type === 'skip')?.description,
    })),
  )
  return [...own, ...suites.flatMap(fromPlaywright)]
}

const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--reporter=default', '--reporter=json']
const results = [
  ...run('vitest', [...vitest, `--outputFile=${join(reports, 'vitest.json')}`], fromVitest),
  ...run('playwright', ['node_modules/@playwright/test/cli.js', 'test', '--reporter=list,json'], fromPlaywright),
]
rmSync(reports, { recursive: true })

const { passed = [], failed = [], skipped = [] } = Object.groupBy(results, ({ status }) => status)
for (const [reason, tests] of Map.groupBy(skipped, (test) => test.reason)) {
  console.log(`\nSkipped${reason ? ` (${reason})` : ''}:\n${tests.map(({ name }) => `  ${name}`).join('\n')}`)
}
if (failed.length > 0) console.log(`\nFailed:\n${failed.map(({ name }) => `  ${name}`).join('\n')}`)
const forbidden = process.argv.includes('--no-skips') && skipped.some(({ name }) => !OPT_IN.test(name))
if (forbidden) console.log('\nWith --no-skips, only the real-model test may be skipped.')
console.log(`\n${passed.length} passed, ${failed.length} failed, ${skipped.length} skipped`)
process.exitCode = failed.length > 0 || forbidden ? 1 : 0
