import { statements } from './statements.ts'

export const directions = statements(
  `create table directions (
    id integer primary key autoincrement,
    projectId text not null references projects,
    at integer not null,
    kind text not null,
    about text not null,
    text text not null,
    unrouted integer not null default 0
  ) strict`,
  `create index directionsByProject on directions (projectId)`,
  // What the user said before this migration is in their answers to Signals, and in the trace of their requests.
  `insert into directions (projectId, at, kind, about, text)
    select signals.projectId, createdAt,
      case when kind = 'question' then 'answer' when answer ->> 'action' = 'changes' then 'change' else 'note' end,
      iif(kind = 'question', question, 'the task "' || coalesce(title, taskKey) || '"'),
      answer ->> 'note'
    from signals left join tasks on tasks.projectId = signals.projectId and tasks.key = signals.taskKey
    where kind in ('decision', 'question') and trim(answer ->> 'note') != ''
    union all
    select projectId, at, 'change',
      substr(text, 26, instr(text, '.' || char(10, 10)) - 26), substr(text, instr(text, '.' || char(10, 10)) + 3)
    from trace
    where type = 'message' and agentId is null and text glob 'You asked for changes to [^"]*.' || char(10, 10) || '*'
    order by 2`,
  `alter table tasks drop column approvalNote`,
  `alter table projects add column failedRevision text`,
  `create table removals (
    projectId text not null references projects,
    key text not null,
    undo text not null,
    primary key (projectId, key)
  ) strict`,
)
