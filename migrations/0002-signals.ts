import { statements } from './statements.ts'

export const signals = statements(
  `create table signals (
    id text primary key,
    projectId text not null references projects,
    kind text not null,
    status text not null,
    question text not null,
    detail text not null,
    taskKey text,
    agentId text,
    jobId integer,
    ref text,
    answer text,
    createdAt integer not null
  ) strict`,
  `create index openSignals on signals (projectId, kind, taskKey) where status = 'open'`,
  `create index signalsByJob on signals (jobId, ref) where jobId is not null`,
  `create table grants (
    projectId text not null references projects,
    key text not null,
    label text not null,
    primary key (projectId, key)
  ) strict, without rowid`,
)
