import { statements } from './statements.ts'

export const memory = statements(
  `create table notes (id text primary key, text text not null, crewId text references groups on delete cascade) strict`,
  `create table answeredOffers (
    projectId text not null references projects,
    offerId text not null,
    primary key (projectId, offerId)
  ) strict`,
  `create table playbooks (
    name text primary key,
    description text not null,
    hash text not null,
    instructions text not null
  ) strict`,
  `create table playbookFiles (
    playbook text not null references playbooks on delete cascade,
    path text not null,
    content blob not null,
    primary key (playbook, path)
  ) strict`,
  `create table memoryUsed (
    projectId text not null references projects,
    taskKey text not null,
    kind text not null,
    text text not null,
    crew text,
    primary key (projectId, taskKey, kind, text)
  ) strict`,
)
