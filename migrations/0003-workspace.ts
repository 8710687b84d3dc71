import { statements } from './statements.ts'

export const workspace = statements(
  `create table attachments (
    projectId text not null references projects,
    path text not null,
    original text not null,
    primary key (projectId, path)
  ) strict`,
  // The large columns come last, so that reading the others never walks through them.
  `create table versions (
    id integer primary key,
    projectId text not null references projects,
    path text not null,
    at integer not null,
    jobId integer,
    taskKey text,
    once text,
    hash text,
    bytes integer not null,
    source text,
    content blob
  ) strict`,
  `create index versionsByPath on versions (projectId, path)`,
  `create index versionsByTask on versions (projectId, taskKey, path)`,
  `create table reads (
    projectId text not null references projects,
    source text not null,
    jobId integer not null,
    taskKey text,
    stamp text,
    cause text,
    primary key (projectId, source, jobId)
  ) strict, without rowid`,
)
