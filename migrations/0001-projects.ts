import { statements } from './statements.ts'

export const projects = statements(
  `create table settings (key text primary key, value text not null) strict, without rowid`,
  `create table changes (seq integer primary key, body text not null) strict`,
  `create table projects (
    id text primary key,
    title text not null,
    mode text not null default 'chat',
    status text not null default 'draft',
    hold text,
    paused integer not null default 0,
    problem text,
    verdict text,
    model text,
    budgetUsd real not null,
    tokenCap integer not null,
    concurrency integer not null,
    autoStart integer not null default 0,
    review integer not null default 1,
    localOnly integer not null default 0,
    allowAgentManagement integer not null default 0,
    hidden integer not null default 0,
    due text,
    tasksTotal integer not null default 0,
    tasksDone integer not null default 0,
    spentUsd real not null default 0,
    ceilingUsd real not null default 0,
    tokens integer not null default 0,
    unpricedCalls integer not null default 0,
    estimatedCalls integer not null default 0,
    createdAt integer not null,
    startedAt integer,
    finishedAt integer,
    trashedAt integer
  ) strict`,
  // Apart from the project's row, which is rewritten with every call.
  `create table briefs (
    projectId text primary key references projects,
    brief text not null,
    instructions text not null
  ) strict`,
  `create table trace (
    seq integer primary key,
    projectId text not null references projects,
    at integer not null,
    type text not null,
    taskKey text,
    agentId text,
    callKey text,
    failed integer not null,
    text text not null,
    detail text
  ) strict`,
  `create index traceByProject on trace (projectId)`,
)
