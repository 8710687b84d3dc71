import type { JobServices } from '../jobs/loop/services.ts'
import type { Jobs } from '../jobs/types.ts'
import type { Workspace } from '../workspace/types.ts'

export interface PlanServices extends JobServices {
  workspace: Workspace
  jobs: Jobs
}
