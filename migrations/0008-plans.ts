import { statements } from './statements.ts'

export const plans = statements(
  `create table tasks (
    projectId text not null references projects,
    key text not null,
    position integer not null,
    status text not null default 'pending',
    unmet integer not null default 0,
    rank integer not null default 0,
    fileName text,
    agentId text references agents,
    personId text references people,
    pinned integer not null default 0,
    jobId integer references jobs,
    startedJobId integer,
    attempts integer not null default 0,
    failures integer not null default 0,
    reworks integer not null default 0,
    revision integer not null default 0,
    decision text,
    delivered integer not null default 0,
    stale integer not null default 0,
    due text,
    startedAt integer,
    finishedAt integer,
    error text,
    title text not null,
    role text not null,
    skills text not null,
    outputName text,
    checks text,
    gate text,
    instructions text not null,
    template text,
    request text,
    approvalNote text,
    output text,
    unique (projectId, key)
  ) strict`,
  `create index dueTasks on tasks (due) where due is not null`,
  `create table dependencies (
    projectId text not null,
    taskKey text not null,
    position integer not null,
    dependsOn text not null,
    primary key (projectId, taskKey, position),
    foreign key (projectId, taskKey) references tasks (projectId, key) on delete cascade,
    foreign key (projectId, dependsOn) references tasks (projectId, key) on delete cascade
  ) strict, without rowid`,
  `create index dependenciesByTarget on dependencies (projectId, dependsOn)`,
  `create trigger taskAdded after insert on tasks begin
    update projects set tasksTotal = tasksTotal + 1, tasksDone = tasksDone + (new.status = 'done')
    where id = new.projectId;
  end`,
  `create trigger taskRemoved after delete on tasks begin
    update projects set tasksTotal = tasksTotal - 1, tasksDone = tasksDone - (old.status = 'done')
    where id = old.projectId;
  end`,
  `create trigger taskDone after update of status on tasks when (old.status = 'done') != (new.status = 'done') begin
    update projects set tasksDone = tasksDone + iif(new.status = 'done', 1, -1) where id = new.projectId;
  end`,
  `create table stages (
    projectId text primary key references projects,
    jobId integer not null references jobs
  ) strict, without rowid`,
  `create table outputs (
    projectId text not null references projects,
    path text not null,
    taskKey text not null,
    retired integer not null,
    verdict text,
    reasons text not null,
    checks text not null,
    note text,
    unique (projectId, path)
  ) strict`,
  `create index outputsByTask on outputs (projectId, taskKey)`,
)
