import type { againMethods } from '../../contract/again.ts'
import { MusterError } from '../../contract/errors.ts'
import type { Handlers } from '../../contract/method.ts'
import { liveProjectRow } from '../../projects/projects.ts'
import { listOutputs } from '../delivery/outputs.ts'
import type { PlanServices } from '../services.ts'
import { projectMeant } from './meant.ts'
import { runAgain } from './next-run.ts'
import { previewAgain } from './preview.ts'
import { compareWithLast, listRuns } from './series.ts'

export function againHandlers(services: PlanServices): Handlers<typeof againMethods> {
  const { store, workspace } = services
  return {
    'projects.again': (request) => runAgain(services, request),
    'projects.previewAgain': (request) => previewAgain(services, request),
    'projects.meant': ({ brief, attachments }) => projectMeant(services, brief, attachments),
    async 'outputs.locate'({ projectId }) {
      const outputs = listOutputs(store, liveProjectRow(store, projectId).id)
      const present = outputs.filter(({ path }) => workspace.stamp(projectId, path))
      if (present.length === 0) throw new MusterError('not_found', 'This project has no outputs.')
      return Promise.all(present.map(({ path }) => workspace.locate(projectId, path)))
    },
    'series.runs': ({ projectId }) => listRuns(services, projectId),
    'series.compare': ({ projectId, path }) => compareWithLast(services, projectId, path),
  }
}
