import { statements } from './statements.ts'

export const jobs = statements(
  `create table jobs (
    id integer primary key,
    projectId text not null references projects,
    kind text not null,
    lane text not null,
    status text not null,
    priority integer not null,
    taskKey text,
    agentId text,
    chatId text,
    parentId integer references jobs,
    input text not null,
    error text,
    createdAt integer not null,
    startedAt integer,
    finishedAt integer
  ) strict`,
  `create index jobsByStatus on jobs (projectId, status, lane, priority desc)`,
  `create index jobsByChat on jobs (chatId) where chatId is not null`,
  `create table journal (
    id integer primary key,
    jobId integer not null references jobs,
    chatId text,
    entry text not null
  ) strict`,
  `create index journalByJob on journal (jobId)`,
  `create index journalByChat on journal (chatId) where chatId is not null`,
  `create table claims (
    projectId text primary key references projects,
    holder text not null,
    pid integer not null,
    renewedAt real not null
  ) strict, without rowid`,
)
