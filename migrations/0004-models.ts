import { statements } from './statements.ts'

export const models = statements(
  `create table connections (
    id text primary key,
    kind text not null,
    name text not null,
    baseUrl text not null,
    keyRef text,
    free integer not null
  ) strict`,
  `create table modelFiles (path text primary key) strict`,
  `create table ledger (
    id integer primary key,
    projectId text not null references projects,
    jobId integer not null,
    taskKey text,
    agentId text,
    connectionId text not null,
    model text not null,
    price text,
    state text not null,
    inputTokens integer not null,
    cachedTokens integer not null,
    outputTokens integer not null,
    costUsd real,
    ceilingUsd real not null,
    ceilingTokens integer not null,
    at integer not null
  ) strict`,
  `create index ledgerByTask on ledger (projectId, taskKey)`,
  `create index reservedCalls on ledger (projectId) where state = 'reserved'`,
)
