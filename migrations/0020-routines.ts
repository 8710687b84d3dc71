import { statements } from './statements.ts'

export const routines = statements(
  `create table routines (
    id text primary key,
    name text not null,
    projectId text references projects,
    generator text,
    schedule text,
    dueAt integer,
    watch text,
    seen text,
    settling text,
    budgetUsd real not null,
    monthlyBudgetUsd real not null,
    out text,
    notify integer not null,
    paused integer not null default 0,
    failures integer not null default 0,
    retryAt integer,
    news text,
    holder text
  ) strict`,
  `create table routineRuns (
    id integer primary key,
    routineId text not null references routines on delete cascade,
    runId text unique references projects on delete set null,
    startedAt integer not null,
    costUsd real not null default 0,
    woundUpAt integer,
    cutOff integer not null default 0,
    crashes integer not null default 0
  ) strict`,
  `create index routineRunsByRoutine on routineRuns (routineId)`,
)
