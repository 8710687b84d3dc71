import { statements } from './statements.ts'

export const rights = statements(
  // A message keeps the rights with which it was sent. An older one has those of its reply, or else of its chat.
  `alter table messages add column mode text not null default 'ask'`,
  `alter table messages add column policy text not null default 'changes'`,
  `update messages set (mode, policy) = (
    select coalesce(jobs.input ->> 'mode', chats.mode), coalesce(jobs.input ->> 'policy', chats.policy)
    from chats left join jobs on jobs.id = messages.jobId where chats.id = messages.chatId
  )`,
  `delete from grants where key like 'mcp:%'
    and not exists (select 1 from mcpServers where instr(grants.key, configRef || ':') = 1)`,

  `alter table savedAgents add column removed integer not null default 0`,
  `alter table seats add column removed integer not null default 0`,
  `alter table generators add column removed integer not null default 0`,
  `alter table agents add column formerRoles text not null default '[]'`,
  `update agents set formerRoles = (
    select json_group_array(distinct role) from placements
    where projectId = agents.projectId and holderId = agents.id and role != agents.role
  )`,

  `alter table projects add column workingTitle text`,
  `update projects set workingTitle = title where mode = 'chat' and title = 'New chat'`,
)
