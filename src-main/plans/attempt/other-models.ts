import type { ModelChoice } from '../../contract/models.ts'
import { chatSettings } from '../../crews/chats.ts'
import { projectRow } from '../../projects/projects.ts'
import { fromJson } from '../../store/query.ts'
import type { PlanServices } from '../services.ts'

// The models that stand in for a project's main model. Where one of these gives none, the main model does the job.

/** An agent's own model is the user's choice, so it comes before the plan's wish for the fast one. */
export function modelOfTask(
  services: PlanServices,
  { projectId, agentId, isFast }: { projectId: string; agentId: string | null; isFast: boolean | number },
  fastModel = isFast ? fromJson(projectRow(services.store, projectId).fastModel) : null,
): Promise<ModelChoice | undefined> {
  const { store } = services
  const own = agentId === null ? null : chatSettings(store, agentId).model
  return firstAllowed(services, projectId, [own, isFast ? fastModel : null])
}

export function modelOfReview(services: PlanServices, projectId: string): Promise<ModelChoice | undefined> {
  return firstAllowed(services, projectId, [fromJson(projectRow(services.store, projectId).reviewModel)])
}

/** A local-only project passes over the hosted ones. */
async function firstAllowed(
  { store, models }: PlanServices,
  projectId: string,
  choices: (ModelChoice | null)[],
): Promise<ModelChoice | undefined> {
  for (const model of choices.filter((choice) => choice !== null)) {
    if (!projectRow(store, projectId).localOnly) return model
    if (
      await models.assertLocal(model).then(
        () => true,
        () => false,
      )
    )
      return model
  }
  return undefined
}
