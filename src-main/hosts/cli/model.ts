import type { Command } from 'commander'
import { MusterError } from '../../contract/errors.ts'
import type { ModelChoice } from '../../contract/models.ts'
import type { Project, ProjectOptions } from '../../contract/projects.ts'
import { DEFAULT_SETTINGS } from '../../contract/settings.ts'
import { ENV_PREFIX, withEnvironment } from '../../models/connections/environment.ts'
import { hashOf } from '../../workspace/history/history.ts'
import { addNotes, readNotes } from '../../workspace/run-notes.ts'
import { findProject } from './find.ts'
import { environmentOf, type ExitStatus, modelFlags, type Session, withSession } from './session.ts'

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

/** A variable that a flag stood in for must not take over at `continue`, unless it has been changed since. */
export async function keepModelFlags({ home, flags }: Session, projectId: string): Promise<void> {
  const changes = Object.entries(modelFlags(flags)).flatMap(([name, given]) => {
    const value = process.env[name]
    return given !== undefined && value ? [[name, given === value ? undefined : hashOf(value)] as const] : []
  })
  if (changes.length === 0) return
  const { outranked } = await readNotes(home, projectId)
  await addNotes(home, projectId, { outranked: { ...outranked, ...Object.fromEntries(changes) } })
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
      const projectId = await findProject(session, id)
      const { model } = await session.call('projects.get', { projectId })
      for (const [name, hash] of Object.entries((await readNotes(session.home, projectId)).outranked ?? {})) {
        if (hashOf(env[name] ?? '') === hash && modelFlags(session.flags)[name] === undefined) env[name] = undefined
      }
      await keepModelFlags(session, projectId)
      const ranAt = model?.connectionId.startsWith(ENV_PREFIX) ? model.connectionId.slice(ENV_PREFIX.length) : undefined
      if (ranAt ?? session.flags.baseUrl) env.MUSTER_MODEL ||= model?.model
      env.OPENAI_BASE_URL ||= ranAt
    })
    await withSession(this, 'own', (session) => work(session, id, ...args), env)
  }
}

export type ProjectModels = Pick<ProjectOptions, 'model' | 'fastModel' | 'reviewModel'>

/** A project's models with what flags and variables say laid over them. */
export function modelsOverride({ model, fastModel, reviewModel }: Project, env: NodeJS.ProcessEnv): ProjectModels {
  const given = withEnvironment({ ...DEFAULT_SETTINGS, model, fastModel, reviewModel }, env)
  return {
    model: model ? modelOverride(model, env) : undefined,
    fastModel: given.fastModel,
    reviewModel: given.reviewModel,
  }
}

/** The project's model with what flags and variables say laid over it. */
export function modelOverride(stored: ModelChoice, env: NodeJS.ProcessEnv): ModelChoice | undefined {
  const given = withEnvironment({ ...DEFAULT_SETTINGS, model: stored }, env).model ?? undefined
  // A price and options belong to the model that they were given for.
  return given?.model === stored.model ? { ...stored, ...given } : given
}
