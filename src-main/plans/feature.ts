import type { againMethods } from '../contract/again.ts'
import type { Handlers } from '../contract/method.ts'
import type { outputMethods } from '../contract/outputs.ts'
import type { planMethods } from '../contract/plans.ts'
import type { Project } from '../contract/projects.ts'
import { getProject, liveProjectRow, projectRow } from '../projects/projects.ts'
import type { Feature } from '../store/core.ts'
import { againHandlers } from './again/handlers.ts'
import { duplicateProject } from './again/next-run.ts'
import { outputSearch } from './again/output-texts.ts'
import { taskJob } from './attempt/task-job.ts'
import { takeTaskEdit } from './changes/hand-edits.ts'
import { recordAnswer } from './changes/record.ts'
import { deleteFromPlan, restoreTask } from './changes/removal.ts'
import { reviseOutput, reviseProject } from './changes/requests.ts'
import { revisePlan } from './changes/revision.ts'
import { routeJob } from './changes/route-job.ts'
import { createProject } from './create.ts'
import { deliverJob } from './delivery/deliver.ts'
import { noticeEdits, restate } from './delivery/outcome.ts'
import { listOutputs } from './delivery/outputs.ts'
import { listFigures, passageOf } from './delivery/review/cited-sources.ts'
import { receiptOf } from './delivery/review/receipt.ts'
import { reviewJob } from './delivery/review/review-job.ts'
import { checkPlan, readPlanFile } from './format/plan-file.ts'
import { planAsOneTask } from './planning/one-task.ts'
import { plannerJob } from './planning/planner.ts'
import { applyAnswer } from './run/answers.ts'
import { continueProject, rerunChanged } from './run/continue.ts'
import { addTask, outdateReaders, releaseTasks } from './run/edits.ts'
import { cancelRun, reapRun } from './run/ending.ts'
import { pauseRun } from './run/pause.ts'
import { previewRun } from './run/preview.ts'
import { startProject } from './run/start.ts'
import type { PlanServices } from './services.ts'
import { editPlan } from './steering/live-edits.ts'
import { steer } from './steering/notes.ts'
import { listTasks, taskDetail, toPlan } from './task-views.ts'
import { getTask, loadGraph, updateTask } from './tasks.ts'

export function plansFeature(
  services: PlanServices,
): Feature<Handlers<typeof planMethods & typeof againMethods & typeof outputMethods>> {
  const { store, jobs } = services
  jobs.define('plan', plannerJob(services))
  jobs.define('route', routeJob(services))
  jobs.define('task', taskJob(services))
  jobs.define('deliver', deliverJob(services))
  jobs.define('review', reviewJob(services))

  /** Reads the project after the commit, since its hold is settled only then. */
  function change(projectId: string, work: () => void): Project {
    store.write(work)
    return getProject(services, projectId)
  }
  const existing = (projectId: string): string => projectRow(store, projectId).id
  const searchOutputs = outputSearch(services)

  return {
    handlers: {
      ...againHandlers(services),
      'projects.create': (request) => createProject(services, request),
      'projects.duplicate': ({ projectId, again }) => duplicateProject(services, projectId, again),
      'projects.start': ({ projectId }) => change(projectId, () => startProject(services, projectId)),
      'projects.pause': ({ projectId }) => change(projectId, () => pauseRun(services, projectId)),
      'projects.resume': ({ projectId, stale }) => previewRun(services, projectId, stale),
      'projects.continue': ({ projectId, stale, chats, ...options }) =>
        change(projectId, () =>
          stale
            ? rerunChanged(services, projectId, options)
            : continueProject(services, projectId, { ...options, chats }),
        ),
      'projects.revise': ({ projectId, request }) =>
        change(projectId, () => reviseProject(services, projectId, request)),
      'projects.steer': (note) => store.write(() => steer(services, note)),
      'plans.read': async ({ path }) => checkPlan(await readPlanFile(path)),
      'plans.useOneTask': ({ projectId }) => change(projectId, () => planAsOneTask(services, projectId)),
      'plans.get': ({ projectId }) => toPlan(store, projectId),
      'plans.revise': ({ projectId, request }) => change(projectId, () => revisePlan(services, projectId, request)),
      // The number comes first: a change that slips in between is then applied twice, which is harmless.
      'tasks.list': ({ projectId }) => ({ seq: store.seq, tasks: listTasks(store, existing(projectId)) }),
      'tasks.get': (id) => taskDetail(services, id),
      'tasks.replies': ({ projectId }) =>
        Object.fromEntries(loadGraph(store, existing(projectId)).map(({ key, output }) => [key, output])),
      'tasks.add': (edit) =>
        taskDetail(services, { ...edit, key: editPlan(services, edit, () => addTask(services, edit)) }),
      async 'tasks.update'(edit) {
        await takeTaskEdit(services, edit)
        return taskDetail(services, edit)
      },
      'tasks.remove': (id) => editPlan(services, id, () => deleteFromPlan(services, id)),
      'tasks.restore': (id) => editPlan(services, id, () => restoreTask(services, id)),
      'tasks.setDue': ({ due, ...id }) =>
        store.write(() => {
          liveProjectRow(store, id.projectId)
          updateTask(store, getTask(store, id), { due })
        }),
      'outputs.list'({ projectId }) {
        noticeEdits(services, existing(projectId))
        return listOutputs(store, projectId)
      },
      'outputs.search': ({ query }) => searchOutputs(query),
      'outputs.receipt': ({ projectId, path }) => receiptOf(services, projectId, path),
      'outputs.figures': (request) => listFigures(services, request),
      'outputs.passage': ({ projectId, ...cited }) => passageOf(services, existing(projectId), cited),
      async 'outputs.revise'(request) {
        await reviseOutput(services, request)
        return getProject(services, request.projectId)
      },
    },
    on: {
      answer(signal) {
        recordAnswer(store, signal)
        applyAnswer(services, signal)
      },
      cancel: (projectId, endsRun) => cancelRun(services, projectId, endsRun),
      reap: (projectId) => reapRun(services, projectId),
      files: (projectId, path) => noticeEdits(services, projectId, path),
      detach: (projectId, taskKeys) => outdateReaders(services, projectId, taskKeys),
      tested(projectId) {
        store.changed('outputs', projectId)
        restate(store, projectId)
      },
      archive: (projectId, agentId) => releaseTasks(services, projectId, agentId),
    },
  }
}
