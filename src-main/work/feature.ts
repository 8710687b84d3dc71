import type { Handlers } from '../contract/method.ts'
import type { workMethods } from '../contract/work.ts'
import { getGroup } from '../crews/directory/groups.ts'
import { projectRow } from '../projects/projects.ts'
import type { Core, Feature } from '../store/core.ts'
import { groupHistory } from './group-history.ts'
import { agentsOnTasks, previewStaffing } from './staffing.ts'
import { listWork } from './waiting.ts'

export function workFeature({ store }: Core): Feature<Handlers<typeof workMethods>> {
  return {
    handlers: {
      'work.list': () => listWork(store),
      'agents.onTasks': ({ projectId }) => agentsOnTasks(store, projectId),
      'crews.staffing': ({ projectId }) => previewStaffing(store, projectRow(store, projectId).id),
      'groups.history': ({ groupId }) => groupHistory(store, getGroup(store, groupId).id),
    },
  }
}
