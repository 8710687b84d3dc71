import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import type { Core } from '../../store/core.ts'
import { toolEnvironment } from '../shell/environment.ts'

export type Git = (args: string[], input?: string) => Promise<string>

/** Turns off the user's and the system's settings, so that no attribute in a clone can name a program of theirs. */
export const NO_SETTINGS = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }

/** Runs git in `cwd`, with no hooks, no prompts and no needless writes. It gives the output without its last line feed. */
export function gitIn(core: Pick<Core, 'env'>, cwd: string, variables: Record<string, string> = {}): Git {
  return async (args, input) => {
    const env = {
      ...(await toolEnvironment(core.env)),
      GIT_TERMINAL_PROMPT: '0',
      GIT_OPTIONAL_LOCKS: '0',
      GIT_LITERAL_PATHSPECS: '1',
      ...variables,
    }
    const git = spawn('git', ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false', ...args], {
      cwd,
      env,
      windowsHide: true,
    })
    git.stdin.on('error', () => {}).end(input)
    const [output, errors, [code]] = await Promise.all([text(git.stdout), text(git.stderr), once(git, 'close')]).catch(
      (error: unknown) => {
        if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error
        throw new MusterError('unavailable', 'Git is not installed.', 'Install git to work on a repository.')
      },
    )
    if (code !== 0) throw new MusterError('conflict', `git ${args[0]} failed: ${clip(errors.trim(), 500)}`)
    return output.replace(/\n$/, '')
  }
}

/** For a git command whose failure is an answer. A missing git is still an error. */
export function orNothing(error: unknown): undefined {
  if (!(error instanceof MusterError && error.code === 'conflict')) throw error
}

/** The fields of output that git has separated with NUL. */
export const fields = (output: string): string[] => output.split('\0').slice(0, -1)

export async function updateIndex(git: Git, options: string[], lines: string[]): Promise<void> {
  if (lines.length > 0) await git(['update-index', '-z', ...options], `${lines.join('\0')}\0`)
}

/** The variables that make a commit the user's own. */
export async function authorIn(inOrigin: Git): Promise<Record<string, string>> {
  const setting = (key: string): Promise<string | undefined> => inOrigin(['config', key]).catch(orNothing)
  const [name, email] = [(await setting('user.name')) || 'Muster', (await setting('user.email')) || 'muster@localhost']
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email }
}
