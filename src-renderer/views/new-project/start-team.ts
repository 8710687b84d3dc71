import type { MethodInput } from '../../../src-main/contract/methods.ts'
import type { Project } from '../../../src-main/contract/projects.ts'
import { call } from '../../app/client.ts'
import { assertUploaded } from '../../app/files.ts'
import { toastError } from '../../app/toast.ts'

type TeamStart = MethodInput<'teams.create'> & { attachments?: string[] }

/** A project without a brief. It stands even if its files cannot be attached. */
export async function startTeam({ attachments = [], ...input }: TeamStart): Promise<Project> {
  assertUploaded()
  const project = await call('teams.create', input)
  if (attachments.length > 0)
    await call('files.attach', { projectId: project.id, paths: attachments }).catch(toastError)
  return project
}
