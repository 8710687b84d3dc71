import { statements } from './statements.ts'

export const delivery = statements(
  `alter table reads add column extent text`,
  `create index readsByTask on reads (projectId, taskKey)`,
  `alter table attachments add column leftOut text`,
  `alter table tasks add column handover text`,
  `alter table outputs add column unchanged text`,
  `alter table outputs add column hash text`,
  `alter table outputs add column stamp text`,
  `alter table outputs add column edited integer not null default 0`,
  // An output that was checked before this migration was checked in the last version that its own task wrote.
  `update outputs set hash = coalesce((
    select versions.hash from versions join jobs on jobs.id = versions.jobId
    where versions.projectId = outputs.projectId and versions.path = outputs.path and jobs.taskKey = outputs.taskKey
    order by versions.id desc limit 1
  ), '') where checks != '[]'`,
  `create index outputsToCheck on outputs (projectId) where retired = 0 and hash is null`,
  `create index outputsToJudge on outputs (projectId) where retired = 0 and verdict is null`,
)
