import { statements } from './statements.ts'

export const steering = statements(
  `create table calculations (
    projectId text not null references projects,
    number integer not null,
    language text not null,
    code text not null,
    inputs text not null,
    result text not null,
    primary key (projectId, number)
  ) strict`,
  `alter table directions add column taskKey text`,
  `alter table tasks add column addedBy text`,
  `create table additions (
    projectId text not null references projects,
    callKey text not null,
    keys text not null,
    primary key (projectId, callKey)
  ) strict`,
)
