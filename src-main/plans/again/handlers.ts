import type { againMethods } from '../../contract/again.ts'
import type { Handlers } from '../../contract/method.ts'
import type { PlanServices } from '../services.ts'
import { projectMeant } from './meant.ts'
import { runAgain } from './next-run.ts'
import { previewAgain } from './preview.ts'
import { compareWithLast, listRuns } from './series.ts'

export function againHandlers(services: PlanServices): Handlers<typeof againMethods> {
  return {
    'projects.again': (request) => runAgain(services, request),
    'projects.previewAgain': (request) => previewAgain(services, request),
    'projects.meant': ({ brief, attachments }) => projectMeant(services, brief, attachments),
    'series.runs': ({ projectId }) => listRuns(services, projectId),
    'series.compare': ({ projectId, path }) => compareWithLast(services, projectId, path),
  }
}
