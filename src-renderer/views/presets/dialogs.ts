import { create } from 'zustand'
import { toErrorShape } from '../../../src-main/contract/errors.ts'
import type { MethodInput } from '../../../src-main/contract/methods.ts'
import type { Plan } from '../../../src-main/contract/plan-file.ts'
import { NO_TEAM, type Reading } from '../../../src-main/contract/presets.ts'
import { call } from '../../app/client.ts'
import { pickPaths } from '../../app/files.ts'
import { useStored } from '../../app/stored.ts'
import { reviewPlaybooks } from '../memory/dropped.ts'
import type { Editing } from './edits.ts'

export type ProjectChoices = Partial<MethodInput<'projects.create'>>

export interface Edits {
  team: Editing
  /** Of the plan's inputs. */
  values: Record<string, string>
}

export function useDraftEdits(draftId: string | undefined): ReturnType<typeof useStored<Edits | null>> {
  return useStored<Edits | null>(`preset-draft:${draftId}`, null)
}

export interface Review extends Pick<Reading, 'preset'>, Partial<Omit<Reading, 'preset'>> {
  /** What the main button does: use the team, or put it in the library. */
  intent: 'use' | 'save'
  /** The project to add it to. Without one, a new project is offered. */
  projectId?: string
  /** The user's own preset that saving replaces. */
  savedId?: string
  /** The AI draft that it came from. Edits to a draft are kept until it is dismissed. */
  draftId?: string
  /** What was chosen on New project, for the project that it starts. */
  options?: ProjectChoices
  /** Edits to go on with, after the review was closed by mistake. */
  edits?: Edits
}

export interface PlanToSave {
  projectId: string
  name: string
  plan: Plan
}

interface Dialogs {
  review?: Review
  planToSave?: PlanToSave
  /** Tells one opening from the next, so that each starts afresh. */
  opening: number
}

export const useDialogs = create<Dialogs>(() => ({ opening: 0 }))

function show(dialog: Omit<Dialogs, 'opening'>): void {
  useDialogs.setState(({ opening }) => ({ ...dialog, opening: opening + 1 }), true)
}

export const closeDialog = (): void => show({})

export const openReview = (review: Review): void => show({ review })

export async function reviewPaths(paths: string[], projectId?: string): Promise<void> {
  if (paths.length === 0) return
  try {
    openReview({ ...(await call('presets.read', { paths })), intent: 'use', projectId })
  } catch (refusal) {
    if (!toErrorShape(refusal).message.startsWith(NO_TEAM)) throw refusal
    // What holds no team may hold playbooks.
    await reviewPlaybooks(paths).catch((error: unknown) => {
      throw toErrorShape(error).code === 'invalid' ? error : refusal
    })
  }
}

export async function importTeam(kind: 'files' | 'folder', projectId?: string): Promise<void> {
  await reviewPaths(await pickPaths(kind), projectId)
}

export async function saveCurrentTeam(projectId: string): Promise<void> {
  openReview({ preset: await call('presets.fromProject', { projectId }), intent: 'save' })
}

export async function saveAsGenerator(projectId: string): Promise<void> {
  const [{ title }, plan] = await Promise.all([call('projects.get', { projectId }), call('plans.get', { projectId })])
  show({ planToSave: { projectId, name: title, plan } })
}
