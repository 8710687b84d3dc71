import { statements } from './statements.ts'

export const presets = statements(
  `create table presets (id text primary key, preset text not null) strict`,
  `create table generators (id text primary key, generator text not null) strict`,
  `create table drafts (
    id text primary key,
    projectId text not null references projects,
    jobId integer not null references jobs,
    preset text,
    dismissed integer not null default 0
  ) strict`,
)
