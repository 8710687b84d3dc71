import type { Command } from 'commander'
import { MusterError } from '../../contract/errors.ts'
import type { ModelChoice } from '../../contract/models.ts'
import { DEFAULT_SETTINGS } from '../../contract/settings.ts'
import { ENV_PREFIX, withEnvironment } from '../../models/environment.ts'
import { findProject } from './find.ts'
import { environmentOf, type ExitStatus, type Session, withSession } from './session.ts'

/** Refuses, in the command line's own terms, when a new project would have no model. */
export async function requireModel({ call, env, flags }: Session): Promise<void> {
  // With --base-url alone, the work would go to the model in Settings instead.
  const unnamed = flags.baseUrl && !env.MUSTER_MODEL
  if ((await call('settings.get', {})).model && !unnamed) return
  if (env.OPENAI_BASE_URL) {
    throw new MusterError('invalid', 'No model is named.', 'Give its name with --model or MUSTER_MODEL.')
  }
  throw new MusterError(
    'invalid',
    'No model is set up.',
    'Connect one in the app, or set OPENAI_API_KEY, or give --base-url URL and --model NAME.',
  )
}

/**
 * A commander action for a command whose first argument is a project to go on with. A run's `--base-url` is put
 * back into the environment, unless that names another, since OPENAI_API_KEY is sent only to the address there.
 */
export function withRunConnection<Args extends unknown[]>(
  work: (session: Session, id: string, ...args: Args) => Promise<ExitStatus | void>,
): (this: Command, id: string, ...args: Args) => Promise<void> {
  return async function (id, ...args) {
    const env = environmentOf(this)
    await withSession(this, 'none', async (session) => {
      const { model } = await session.call('projects.get', { projectId: await findProject(session, id) })
      const ranAt = model?.connectionId.startsWith(ENV_PREFIX) ? model.connectionId.slice(ENV_PREFIX.length) : undefined
      if (ranAt ?? session.flags.baseUrl) env.MUSTER_MODEL ||= model?.model
      env.OPENAI_BASE_URL ||= ranAt
    })
    await withSession(this, 'own', (session) => work(session, id, ...args), env)
  }
}

/** The project's model with what flags and variables say laid over it. */
export function modelOverride(stored: ModelChoice, env: NodeJS.ProcessEnv): ModelChoice | undefined {
  const given = withEnvironment({ ...DEFAULT_SETTINGS, model: stored }, env).model ?? undefined
  // A price and options belong to the model that they were given for.
  return given?.model === stored.model ? { ...stored, ...given } : given
}
