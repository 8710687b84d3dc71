import { MusterError } from '../../contract/errors.ts'
import { failedToPlan } from '../../contract/projects.ts'
import { liveProjectRow, readBrief } from '../../projects/projects.ts'
import { dropStage } from '../run/stages.ts'
import { moveProject } from '../run/transitions.ts'
import type { PlanServices } from '../services.ts'
import { adoptPlan } from './planner.ts'

/** The way out where the model cannot plan a brief. It leaves a draft, which the user can still edit. */
export function planAsOneTask(services: PlanServices, projectId: string): void {
  const { store } = services
  const project = liveProjectRow(store, projectId)
  if (!failedToPlan(project) || !readBrief(store, projectId).brief) {
    throw new MusterError('conflict', 'Only a brief that could not be planned can become a single task.')
  }
  dropStage(services, projectId)
  moveProject(store, projectId, 'plan')
  const task = { key: 'result', title: project.title, instructions: 'Do all that the brief asks.', dependsOn: [] }
  adoptPlan(services, projectId, [task])
  moveProject(store, projectId, 'showPlan')
}
