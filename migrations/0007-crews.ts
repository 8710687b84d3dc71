import { statements } from './statements.ts'

export const crews = statements(
  `create table people (id text primary key, name text not null, removed integer not null default 0) strict`,
  `insert into people (id, name) values ('me', 'Me')`,
  `create table savedAgents (
    id text primary key,
    name text not null,
    role text not null,
    skills text not null,
    color text not null,
    systemPrompt text not null
  ) strict`,
  `create table groups (id text primary key, name text not null, parentId text references groups, membership text) strict`,
  `create table seats (
    id text primary key,
    groupId text not null references groups on delete cascade,
    role text not null,
    savedAgentId text references savedAgents on delete cascade,
    personId text references people,
    check ((savedAgentId is null) != (personId is null))
  ) strict`,
  `create table bindings (
    projectId text primary key references projects,
    groupId text not null references groups on delete cascade,
    includeDescendants integer not null,
    createdAt integer not null
  ) strict`,
  `create table agents (
    id text primary key,
    projectId text not null references projects,
    name text not null,
    role text not null,
    skills text not null,
    color text not null,
    supervisorId text,
    origin text not null,
    savedAgentId text references savedAgents on delete set null,
    pinned integer not null,
    lead integer not null default 0,
    archived integer not null default 0,
    systemPrompt text not null
  ) strict`,
  `create index agentsByProject on agents (projectId)`,
  `create table chats (
    id text primary key,
    projectId text not null references projects,
    agentId text references agents,
    title text,
    model text,
    mode text not null,
    policy text not null,
    deleted integer not null
  ) strict`,
  `create index chatsByProject on chats (projectId)`,
  `create table placements (
    projectId text not null references projects,
    seatId text not null,
    holderId text not null,
    crewId text not null,
    groupId text not null,
    role text not null,
    name text not null,
    primary key (projectId, seatId, holderId)
  ) strict`,
)
