import { execFileSync, spawnSync } from 'node:child_process'

export const git = (folder: string, ...args: string[]) =>
  execFileSync(
    'git',
    ['-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', '-c', 'commit.gpgsign=false', ...args],
    { cwd: folder, encoding: 'utf8' },
  ).trim()

/** Makes the files in `folder` the first commit of a repository. */
export function commitAll(folder: string): string {
  git(folder, 'init', '--quiet', '--initial-branch=main')
  git(folder, 'add', '.')
  git(folder, 'commit', '--quiet', '--message=Start')
  return folder
}

/** A package whose test, `node test.js`, fails until `a - b` becomes `a + b`. */
export const BROKEN_SUM = {
  'package.json': '{ "name": "sum", "scripts": { "test": "node test.js" } }\n',
  'sum.js': '// Adds two numbers.\nexports.sum = (a, b) => a - b\n',
  'test.js': "require('assert').equal(require('./sum.js').sum(2, 3), 5)\nconsole.log('1 test passed')\n",
}

/** The running processes whose command line holds `mark`. */
export function processesWith(mark: string): string[] {
  return execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(mark))
}

/** CI must have it, so there nothing is skipped for its sake. */
export const hasSandbox =
  process.platform === 'darwin' ||
  (process.platform === 'linux' &&
    (Boolean(process.env.CI) ||
      spawnSync('sh', ['-c', 'command -v socat && command -v rg && bwrap --ro-bind / / --unshare-all true']).status ===
        0))
